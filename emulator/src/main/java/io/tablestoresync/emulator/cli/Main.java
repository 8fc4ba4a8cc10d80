package io.tablestoresync.emulator.cli;

import io.tablestoresync.emulator.control.Durations;
import io.tablestoresync.emulator.service.TablePath;
import java.time.Duration;
import java.util.function.Function;
import picocli.CommandLine;

/** The entry point of {@code tablestore-emulator.jar}. */
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        // The SDK logs every failure that it also throws.
        System.getProperties().putIfAbsent("org.slf4j.simpleLogger.log.com.alicloud", "off");
        System.exit(createCommandLine().execute(args));
    }

    static CommandLine createCommandLine() {
        return new CommandLine(new ServeCommand())
                .registerConverter(Duration.class, createConverter(Durations::parse))
                .registerConverter(AccessKey.class, createConverter(AccessKey::parse))
                .registerConverter(TablePath.class, createConverter(TablePath::parse))
                .registerConverter(TableSpec.class, createConverter(TableSpec::parse))
                .setExecutionExceptionHandler((error, command, parsed) -> {
                    command.getErr().println("error: " + error.getMessage());
                    return 2;
                });
    }

    private static <T> CommandLine.ITypeConverter<T> createConverter(Function<String, T> parser) {
        return text -> {
            try {
                return parser.apply(text);
            } catch (IllegalArgumentException e) {
                throw new CommandLine.TypeConversionException(e.getMessage());
            }
        };
    }
}
