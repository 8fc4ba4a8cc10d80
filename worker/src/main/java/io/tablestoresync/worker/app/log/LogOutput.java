package io.tablestoresync.worker.app.log;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.slf4j.event.Level;

/** The process-wide log destination: standard error, filtered by level, and any listeners. */
public final class LogOutput {
    public static final String FORMAT_VARIABLE = "TABLESTORE_SYNC_LOG_FORMAT";

    private static final boolean JSON = "json".equalsIgnoreCase(System.getenv(FORMAT_VARIABLE));
    private static final List<Consumer<LogLine>> LISTENERS = new CopyOnWriteArrayList<>();

    private static volatile Level minLevel = Level.ERROR;

    private LogOutput() {}

    public static void setMinLevel(Level level) {
        minLevel = level;
    }

    /** {@code listener} receives the lines of every level. Returns the action that removes it. */
    public static Runnable addListener(Consumer<LogLine> listener) {
        LISTENERS.add(listener);
        return () -> LISTENERS.remove(listener);
    }

    static boolean isEnabled(Level level) {
        return isPrinted(level) || !LISTENERS.isEmpty();
    }

    static void write(LogLine line) {
        LISTENERS.forEach(listener -> listener.accept(line));
        if (isPrinted(line.level())) {
            Console.STANDARD_ERROR.printLine(JSON ? line.toJson() : line.toText());
        }
    }

    private static boolean isPrinted(Level level) {
        return level.toInt() >= minLevel.toInt();
    }
}
