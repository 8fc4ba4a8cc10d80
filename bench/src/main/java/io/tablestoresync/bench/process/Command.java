package io.tablestoresync.bench.process;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

/** An immutable command line. */
public record Command(List<String> arguments) {
    public static Command of(Object... arguments) {
        return new Command(List.of()).with(arguments);
    }

    /** A tool of the JDK that runs the benchmark. */
    public static Command ofJdkTool(String name) {
        return of(Path.of(System.getProperty("java.home"), "bin", name));
    }

    public Command with(Object... extraArguments) {
        return withAll(List.of(extraArguments));
    }

    public Command withAll(List<?> extraArguments) {
        return new Command(
                Stream.concat(arguments.stream(), extraArguments.stream().map(Object::toString))
                        .toList());
    }

    public ChildProcess start(Path log) throws IOException {
        var builder = new ProcessBuilder(arguments).redirectErrorStream(true).redirectOutput(log.toFile());
        return new ChildProcess(builder.start(), log);
    }

    /** Runs the command, and fails unless it exits with code 0. */
    public void run(Path log) throws IOException, InterruptedException {
        try (ChildProcess child = start(log)) {
            child.waitForSuccess();
        }
    }
}
