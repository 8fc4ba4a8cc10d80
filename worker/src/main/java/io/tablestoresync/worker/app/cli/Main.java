package io.tablestoresync.worker.app.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.google.common.collect.Iterables;
import io.tablestoresync.worker.app.log.LogOutput;
import io.tablestoresync.worker.engine.concurrent.Threads;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.Json;
import java.io.PrintWriter;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "tablestore-sync",
        description = "Copies Alibaba Cloud Tablestore tables between instances.",
        mixinStandardHelpOptions = true,
        scope = CommandLine.ScopeType.INHERIT,
        versionProvider = Version.class,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Success",
            "1:The run or the check failed",
            "2:Invalid manifests, script or options",
            "130, 143:Stopped by a signal, after a checkpoint"
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tablestore-sync import full.json > cpu.yaml",
            "  tablestore-sync validate -f cpu.yaml",
            "  tablestore-sync run -f cpu.yaml -f keys.yaml",
            "  tablestore-sync rejects -f cpu.yaml -f keys.yaml"
        },
        subcommands = {
            RunCommand.class,
            ValidateCommand.class,
            PlanCommand.class,
            RejectsCommand.class,
            SelftestCommand.class,
            ImportCommand.class,
            CompletionCommand.class,
            PodCommand.class
        })
public final class Main {
    static final int EXIT_FAILED = 1;
    static final int EXIT_BAD_INPUT = 2;

    static final String LOG_LEVEL_VARIABLE = "TABLESTORE_SYNC_LOG_LEVEL";

    @Option(
            names = "--log-level",
            paramLabel = "LEVEL",
            scope = CommandLine.ScopeType.INHERIT,
            description = "debug, info, warn or error. Default: " + LOG_LEVEL_VARIABLE
                    + ", or else warn (info for selftest).")
    @Nullable
    String logLevel;

    private Main() {}

    public static void main(String[] args) {
        Threads.createFactory("preload").newThread(Main::preloadClasses).start();
        System.exit(createCommandLine(System.getenv(), LogOutput::setMinLevel).execute(args));
    }

    /** Class loading dominates a short run, so the slowest classes are loaded in parallel with input parsing. */
    private static void preloadClasses() {
        OtsInternalApi.getDescriptor();
        Timeseries.getDescriptor();
        Json.read(Json.write(Checkpoint.START), Checkpoint.class);
    }

    static CommandLine createCommandLine(Map<String, String> environment, Consumer<Level> logLevelSetter) {
        Main main = new Main();
        return new CommandLine(main)
                .setCaseInsensitiveEnumValuesAllowed(true)
                // Otherwise --schedule @daily could be expanded as an argument file.
                .setExpandAtFiles(false)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .setErr(new PrintWriter(System.err, true, UTF_8))
                .setExecutionStrategy(parseResult -> {
                    logLevelSetter.accept(main.resolveLogLevel(parseResult, environment));
                    return execute(parseResult);
                })
                .setParameterExceptionHandler(ErrorHandler::handleUsageError)
                .setExecutionExceptionHandler(ErrorHandler::handleExecutionError);
    }

    /** Detects two failures that the JVM ignores: arguments that the locale cannot decode, and output write errors. */
    private static int execute(CommandLine.ParseResult parseResult) {
        CommandLine command = parseResult.commandSpec().commandLine();
        if (parseResult.originalArgs().stream().anyMatch(argument -> argument.contains("\ufffd"))) {
            ErrorHandler.printError(command, "an argument cannot be decoded in the current locale; set LC_ALL=C.UTF-8");
            return EXIT_BAD_INPUT;
        }
        int exitCode = new CommandLine.RunLast().execute(parseResult);
        if (exitCode == 0 && command.getOut().checkError()) {
            ErrorHandler.printError(command, "standard output was closed or could not be written");
            return EXIT_FAILED;
        }
        return exitCode;
    }

    private Level resolveLogLevel(CommandLine.ParseResult parseResult, Map<String, String> environment) {
        String name = logLevel != null ? logLevel : environment.getOrDefault(LOG_LEVEL_VARIABLE, "");
        if (logLevel == null && name.isEmpty()) {
            Object subcommand = requireNonNull(Iterables.getLast(parseResult.asCommandLineList()))
                    .getCommand();
            // The selftest takes minutes, and its log is its only progress output.
            return subcommand instanceof PodCommand || subcommand instanceof SelftestCommand ? Level.INFO : Level.WARN;
        }
        return Stream.of(Level.DEBUG, Level.INFO, Level.WARN, Level.ERROR)
                .filter(level -> level.name().equalsIgnoreCase(name))
                .findAny()
                .orElseThrow(() -> new CommandLine.ParameterException(
                        parseResult.commandSpec().commandLine(),
                        "%s must be debug, info, warn or error, not '%s'"
                                .formatted(logLevel != null ? "--log-level" : LOG_LEVEL_VARIABLE, name)));
    }
}
