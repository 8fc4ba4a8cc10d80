package io.tablestoresync.worker.app.cli;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.app.manifest.Manifests;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.engine.state.RowIssueStore;
import io.tablestoresync.worker.tablestore.TablestoreConnections;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "rejects",
        description = "Lists the keys of the rejected rows and of the verification differences of the latest run.",
        footerHeading = "%nExample:%n",
        footer = "  tablestore-sync rejects -f cpu.yaml -f keys.yaml -o json")
final class RejectsCommand extends Subcommand {
    @Mixin
    JobOptions options = new JobOptions();

    private long issueCount;

    @Override
    public Integer call() {
        Manifests.Job job = options.readJob();
        RunRequest request = job.request();
        ResolvedJob resolved = Resolver.resolve(request);
        try (var connections = TablestoreConnections.open(request, resolved, job.secrets(), TimingConfig.DEFAULT)) {
            if (!new RowIssueStore(connections.context().state()).list(this::printIssue, new CancellationToken())) {
                String message = "%s contains no run of %s/%s. Check metadata.namespace and spec.state."
                        .formatted(resolved.state(), request.namespace(), request.name());
                ErrorHandler.printFailure(command.commandLine(), Reason.NoRun, message);
                return Main.EXIT_FAILED;
            }
        }
        if (options.isJson()) {
            getOut().println(issueCount == 0 ? "[]" : "]");
        } else if (issueCount == 0) {
            getErr().println("No rejected rows and no differences.");
        }
        return 0;
    }

    /** Streams the output, because the issues may not fit in memory. */
    private void printIssue(RowIssue issue) {
        if (options.isJson()) {
            getOut().println((issueCount == 0 ? "[" : ",") + Json.write(issue));
        } else {
            if (issueCount == 0) {
                getOut().println("ID\tKIND\tTABLE\tKEY\tREASON");
            }
            String key = Json.write(issue.key());
            String reason = requireNonNullElse(issue.reason(), "");
            getOut().println(String.join("\t", issue.id(), issue.kind().name(), issue.table(), key, reason));
        }
        issueCount++;
    }
}
