package io.tablestoresync.worker.app.cli;

import picocli.AutoComplete;
import picocli.CommandLine.Command;

@Command(
        name = "completion",
        description = "Prints the completion script for bash and zsh.",
        footerHeading = "%nExample:%n",
        footer = "  source <(tablestore-sync completion)")
final class CompletionCommand extends Subcommand {

    @Override
    public Integer call() {
        getOut().println(AutoComplete.bash(command.root().name(), command.root().commandLine()));
        return 0;
    }
}
