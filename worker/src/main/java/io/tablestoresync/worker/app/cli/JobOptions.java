package io.tablestoresync.worker.app.cli;

import io.tablestoresync.worker.app.manifest.Manifests;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** Options shared by the subcommands that operate on a SyncJob or SyncSchedule. */
final class JobOptions extends FileOptions {

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "Selects the job if the manifests contain several. Also accepts KIND/NAME or NAMESPACE/NAME.")
    @Nullable
    String name;

    Manifests.Job readJob() {
        return readManifests().resolveJob(name, System.getenv());
    }
}
