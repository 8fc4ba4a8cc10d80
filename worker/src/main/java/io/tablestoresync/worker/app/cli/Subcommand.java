package io.tablestoresync.worker.app.cli;

import java.io.PrintWriter;
import java.util.concurrent.Callable;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Spec;

/** A subcommand that prints its result and returns an exit code. */
@SuppressWarnings("NullAway.Init") // picocli injects the field.
abstract class Subcommand implements Callable<Integer> {
    @Spec
    CommandSpec command;

    PrintWriter getOut() {
        return command.commandLine().getOut();
    }

    PrintWriter getErr() {
        return command.commandLine().getErr();
    }
}
