package io.tablestoresync.worker.app.cli;

import io.tablestoresync.worker.app.manifest.ValidationResult;
import io.tablestoresync.worker.engine.state.Json;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "validate",
        description = "Validates manifests offline with the same rules as the cluster.",
        footerHeading = "%nExamples:%n",
        footer = {
            "  tablestore-sync validate -f manifests/",
            "  kustomize build overlays/prod | tablestore-sync validate -f -"
        })
final class ValidateCommand extends Subcommand {
    @Mixin
    FileOptions input = new FileOptions();

    @Override
    public Integer call() {
        ValidationResult result = ValidationResult.of(input.files, System.in);
        if (input.isJson()) {
            getOut().println(Json.write(result));
        } else {
            result.valid().forEach(resource -> getOut().println(resource + " is valid"));
        }
        result.errors().forEach(error -> ErrorHandler.printError(command.commandLine(), error));
        return result.errors().isEmpty() ? 0 : Main.EXIT_BAD_INPUT;
    }
}
