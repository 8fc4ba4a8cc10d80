package io.tablestoresync.worker.app.cli;

import io.tablestoresync.worker.app.manifest.ManifestFiles;
import io.tablestoresync.worker.app.manifest.Manifests;
import java.util.List;
import picocli.CommandLine.Option;

/** Options shared by the subcommands that read manifests. */
class FileOptions {
    enum OutputFormat {
        TEXT,
        JSON
    }

    @Option(
            names = {"-f", "--filename"},
            required = true,
            paramLabel = "FILE",
            description = "Manifests, with their DataSources and Secrets: a file, a directory, or - for standard"
                    + " input. Repeatable.")
    List<String> files = List.of();

    @Option(
            names = {"-o", "--output"},
            paramLabel = "FORMAT",
            description = "Output format: text (default) or json.")
    OutputFormat output = OutputFormat.TEXT;

    boolean isJson() {
        return output == OutputFormat.JSON;
    }

    Manifests readManifests() {
        return new Manifests(ManifestFiles.read(files, System.in));
    }
}
