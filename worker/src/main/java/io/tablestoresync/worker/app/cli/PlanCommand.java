package io.tablestoresync.worker.app.cli;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Window;
import io.tablestoresync.worker.app.dryrun.DryRun;
import io.tablestoresync.worker.app.dryrun.DryRunResult;
import io.tablestoresync.worker.app.manifest.Manifests;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.run.FailurePolicy;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.tablestore.TablestoreConnections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "plan",
        description = {
            "Shows the tables that a run would create, the mapping with types, and the first 30 rows after the filter.",
            "Runs the preflight checks against the real tables, without writing."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tablestore-sync plan -f cpu.yaml -f keys.yaml",
            "  tablestore-sync plan -f manifests/ --name all -o json"
        })
final class PlanCommand extends Subcommand {
    @Mixin
    JobOptions options = new JobOptions();

    record Output(
            Phase phase,
            Reason reason,
            String message,
            @Nullable Map<String, String> parameters,
            @Nullable Window window,
            List<DryRunResult.Table> tables) {}

    @Override
    public Integer call() {
        DryRunResult result = runDryRun(options.readJob());
        Report report = result.report();
        if (options.isJson()) {
            Window window = Window.of(report.stream());
            var output = new Output(
                    report.phase(), report.reason(), report.message(), report.parameters(), window, result.tables());
            getOut().println(Json.write(output));
        } else {
            PlanFormatter.formatPlan(result).forEach(getOut()::println);
        }
        getErr().println(SummaryFormatter.formatOutcome(report));
        return report.phase() == Phase.PLANNED ? 0 : Main.EXIT_FAILED;
    }

    private static DryRunResult runDryRun(Manifests.Job job) {
        RunRequest request = job.request();
        try (var connections =
                TablestoreConnections.open(request, Resolver.resolve(request), job.secrets(), TimingConfig.DEFAULT)) {
            return new DryRun(request, connections.context()).preview(true, new CancellationToken());
        } catch (RuntimeException e) {
            return new DryRunResult(FailurePolicy.toFailure(e).toReport(), List.of());
        }
    }
}
