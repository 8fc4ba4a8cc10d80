package io.tablestoresync.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A command line, to which more arguments can be added. */
record CommandLine(List<String> arguments) {
    private static final Duration TIMEOUT = Polling.TIMEOUT.plusMinutes(1);

    record Result(int exitCode, String stdout, String stderr) {}

    /** Runs through the wrapper that e2e/run provides, so it never uses the default kubeconfig. */
    static CommandLine inCluster(String... command) {
        String wrapper = requireNonNull(
                System.getProperty("e2e.inCluster"), "e2e.inCluster is not set; start the tests with e2e/run");
        return new CommandLine(List.of(wrapper)).with(command);
    }

    CommandLine with(String... extraArguments) {
        return new CommandLine(
                Stream.concat(arguments.stream(), Stream.of(extraArguments)).toList());
    }

    /** Returns stdout, and fails unless the exit code is 0. */
    String run(String input) {
        Result result = tryRun(input);
        assertThat(result.exitCode())
                .as("%s%n%s%s", String.join(" ", arguments), result.stdout(), result.stderr())
                .isZero();
        return result.stdout();
    }

    Result tryRun(String input) {
        try {
            return execute(input);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }

    /** The wrapper forks, so killing only {@code process} would leave the program running. */
    static void killProcessTree(Process process) {
        process.descendants().forEach(ProcessHandle::destroyForcibly);
        process.destroyForcibly();
    }

    private Result execute(String input) throws IOException, InterruptedException {
        // Redirects to files, because a full pipe would block the process.
        Path output = Files.createTempFile("e2e", ".out");
        Path errors = Files.createTempFile("e2e", ".err");
        Process process = new ProcessBuilder(arguments)
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile())
                .start();
        try {
            try (OutputStream stdin = process.getOutputStream()) {
                stdin.write(input.getBytes(UTF_8));
            }
            assertThat(process.waitFor(TIMEOUT.toSeconds(), TimeUnit.SECONDS))
                    .as("%s exits before the timeout", arguments)
                    .isTrue();
            return new Result(process.exitValue(), Files.readString(output), Files.readString(errors));
        } finally {
            killProcessTree(process);
            Files.delete(output);
            Files.delete(errors);
        }
    }
}
