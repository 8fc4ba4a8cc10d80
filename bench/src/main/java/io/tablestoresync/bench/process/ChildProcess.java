package io.tablestoresync.bench.process;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A process whose output goes to a log file. Closing it terminates the process and its descendants. */
public record ChildProcess(Process process, Path log) implements AutoCloseable {
    private static final Duration RUN_TIMEOUT = Duration.ofHours(1);
    private static final Duration START_TIMEOUT = Duration.ofMinutes(2);

    public long getPid() {
        return process.pid();
    }

    void waitForSuccess() throws IOException, InterruptedException {
        if (!process.waitFor(RUN_TIMEOUT.toSeconds(), TimeUnit.SECONDS)) {
            throw new IOException("the process timed out after " + RUN_TIMEOUT.toMinutes() + " minutes; see " + log);
        }
        if (process.exitValue() != 0) {
            throw new IOException("exit code " + process.exitValue() + "; see " + log);
        }
    }

    /** Waits for {@code duration}, and fails if the process exits earlier. */
    public void keepRunningFor(Duration duration) throws IOException, InterruptedException {
        if (process.waitFor(duration.toMillis(), TimeUnit.MILLISECONDS)) {
            throw new IOException("the process exited early with code " + process.exitValue() + "; see " + log);
        }
    }

    /** User and system time so far, of the running process and its running descendants. */
    public Duration getCpuTime() {
        return Stream.concat(Stream.of(process.toHandle()), process.descendants())
                .flatMap(handle -> handle.info().totalCpuDuration().stream())
                .reduce(Duration.ZERO, Duration::plus);
    }

    /** Waits for the pattern to appear in the log, and returns its first group. */
    public String waitForOutput(Pattern pattern) throws IOException, InterruptedException {
        Instant deadline = Instant.now().plus(START_TIMEOUT);
        while (!process.waitFor(50, TimeUnit.MILLISECONDS) && Instant.now().isBefore(deadline)) {
            Matcher matcher = pattern.matcher(Files.readString(log));
            if (matcher.find()) {
                return matcher.group(1);
            }
        }
        close();
        throw new IOException("the server did not start; see " + log);
    }

    @Override
    public void close() {
        process.descendants().forEach(ProcessHandle::destroy);
        process.destroy();
    }
}
