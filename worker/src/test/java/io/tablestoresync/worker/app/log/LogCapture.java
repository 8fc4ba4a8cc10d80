package io.tablestoresync.worker.app.log;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Collects the log lines of all levels and threads until closed, including those of tests that run in parallel. */
public final class LogCapture implements AutoCloseable {
    private final Queue<LogLine> lines = new ConcurrentLinkedQueue<>();
    private final Runnable removeListener = LogOutput.addListener(lines::add);

    public List<LogLine> getLines() {
        return List.copyOf(lines);
    }

    /** Returns the lines whose field {@code key} has the same string form as {@code value}. */
    public List<LogLine> getLinesWith(String key, Object value) {
        return lines.stream()
                .filter(line -> String.valueOf(line.fields().get(key)).equals(value.toString()))
                .toList();
    }

    @Override
    public void close() {
        removeListener.run();
    }
}
