package io.tablestoresync.worker.app.cli;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.app.dataworks.ScriptException;
import io.tablestoresync.worker.app.manifest.ManifestException;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.run.FailurePolicy;
import io.tablestoresync.worker.engine.state.Json;
import picocli.CommandLine;

/** Prints the error that aborted a subcommand and maps it to an exit code. */
final class ErrorHandler {
    private ErrorHandler() {}

    static int handleUsageError(CommandLine.ParameterException error, String[] arguments) {
        CommandLine command = error.getCommandLine();
        if (command.getParseResult().originalArgs().isEmpty()) {
            command.usage(command.getErr());
        } else {
            printError(command, String.valueOf(error.getMessage()));
            CommandLine.UnmatchedArgumentException.printSuggestions(error, command.getErr());
            command.getErr()
                    .printf("See '%s --help'.%n", command.getCommandSpec().qualifiedName());
        }
        return Main.EXIT_BAD_INPUT;
    }

    static int handleExecutionError(Exception error, CommandLine command, CommandLine.ParseResult parseResult) {
        if (error instanceof ManifestException || error instanceof ScriptException) {
            printFailure(command, Reason.InvalidSpec, String.valueOf(error.getMessage()));
            return Main.EXIT_BAD_INPUT;
        }
        RunFailure failure = FailurePolicy.toFailure(error);
        printFailure(command, failure.getReason(), String.valueOf(failure.getMessage()));
        return Main.EXIT_FAILED;
    }

    /** With {@code -o json}, also prints the error to standard output as a failed {@link Report}. */
    static void printFailure(CommandLine command, Reason reason, String message) {
        if (command.getParseResult().matchedOptionValue("-o", FileOptions.OutputFormat.TEXT)
                == FileOptions.OutputFormat.JSON) {
            command.getOut().println(Json.write(Report.create(Phase.FAILED, reason, message)));
        }
        message.lines().forEach(line -> printError(command, line));
    }

    static void printError(CommandLine command, String error) {
        command.getErr().println("Error: " + PlanFormatter.stripControlCharacters(error));
    }
}
