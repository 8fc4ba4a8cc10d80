package io.tablestoresync.worker.app.cli;

import io.tablestoresync.worker.app.selftest.Selftest;
import io.tablestoresync.worker.app.selftest.SelftestReport;
import io.tablestoresync.worker.app.selftest.SelftestTimeouts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.state.Json;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "selftest",
        description = "Checks the worker's assumptions about the service on each DataSource, using temporary tables.",
        footerHeading = "%nExample:%n",
        footer = "  tablestore-sync selftest -f datasources.yaml -f keys.yaml")
final class SelftestCommand extends Subcommand {
    @Mixin
    FileOptions input = new FileOptions();

    @Option(names = "--name", paramLabel = "NAME", description = "Tests only this DataSource.")
    @Nullable
    String name;

    @Override
    public Integer call() {
        // All are constructed first, so that a read-only DataSource is rejected before any other is written to.
        List<Selftest> selftests = input.readManifests().resolveDataSources(name, System.getenv()).stream()
                .map(source -> new Selftest(source.name(), source.spec(), source.secrets(), SelftestTimeouts.DEFAULT))
                .toList();
        CancellationToken cancellation = new CancellationToken();
        Stream<SelftestReport> reports = selftests.stream().map(selftest -> selftest.run(cancellation));
        return ShutdownHook.runWithHook(cancellation::cancel, () -> printReports(reports.toList()));
    }

    private int printReports(List<SelftestReport> reports) {
        if (input.isJson()) {
            getOut().println(Json.write(reports));
        } else {
            reports.forEach(report -> report.formatLines().forEach(getOut()::println));
        }
        return reports.stream().allMatch(SelftestReport::isSuccessful) ? 0 : Main.EXIT_FAILED;
    }
}
