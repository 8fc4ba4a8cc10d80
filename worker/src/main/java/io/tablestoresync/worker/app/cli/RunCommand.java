package io.tablestoresync.worker.app.cli;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.app.Worker;
import io.tablestoresync.worker.app.log.Console;
import io.tablestoresync.worker.app.manifest.Manifests;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.state.Json;
import java.io.IOException;
import java.time.Clock;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
        name = "run",
        description = {
            "Runs a SyncJob, or one invocation of a SyncSchedule, without a cluster.",
            "Resumes an unfinished run with the same name and spec; otherwise starts a new run. Ctrl-C stops"
                    + " at a checkpoint.",
            "If a Secret is not in the manifests, credentials are read from TABLESTORE_ACCESS_KEY_ID,"
                    + " TABLESTORE_ACCESS_KEY_SECRET and TABLESTORE_SESSION_TOKEN."
        },
        footerHeading = "%nExamples:%n",
        footer = {
            "  tablestore-sync run -f cpu.yaml -f keys.yaml",
            "  tablestore-sync run -f manifests/ --name cpu -o json"
        })
final class RunCommand extends Subcommand {
    @Mixin
    JobOptions options = new JobOptions();

    Clock clock = Clock.systemUTC();

    @Override
    public Integer call() throws IOException {
        Manifests.Job job = options.readJob();
        Version.logStart(job.request());
        SyncJobSpec spec = job.request().spec();
        if (Boolean.TRUE.equals(spec.skip())) {
            String message = "The job has skip: true, so it counts as completed without running.";
            return printResult(Report.create(Phase.SKIPPED, Reason.Skipped, message));
        }
        // Suspending a schedule only stops its timer. A manual invocation still runs, as it does with kubectl.
        if (Boolean.TRUE.equals(spec.suspend())) {
            return printResult(
                    Report.create(Phase.SUSPENDED, Reason.Suspended, "The job has suspend: true, so it was not run."));
        }
        try (var worker =
                new Worker(job.request(), UUID.randomUUID().toString(), job.secrets(), TimingConfig.DEFAULT)) {
            var retentionWarning = new RetentionWarning(job.request().schedule() != null);
            return ShutdownHook.runWithHook(worker::stop, () -> printResult(runWithProgress(worker, retentionWarning)));
        }
    }

    @SuppressWarnings("SystemConsoleNull") // Null without a terminal on Java 17, 21 and 25.
    private Report runWithProgress(Worker worker, RetentionWarning retentionWarning) {
        boolean terminal = System.console() != null;
        Console console = Console.STANDARD_ERROR;
        Consumer<String> warningOutput = terminal ? console::printLine : getErr()::println;
        UnaryOperator<Report> checkRetention = report -> {
            retentionWarning.check(report, clock.instant()).ifPresent(warningOutput);
            return report;
        };
        try (var display = new ProgressDisplay(terminal, terminal ? console::setStatus : console::printLine)) {
            display.start(() -> checkRetention.apply(worker.getProgress()));
            return checkRetention.apply(worker.run());
        }
    }

    private int printResult(Report report) {
        if (options.isJson()) {
            getOut().println(Json.write(report));
        }
        SummaryFormatter.formatSummary(report).forEach(getErr()::println);
        SummaryFormatter.formatTotals(report).ifPresent(getErr()::println);
        if (report.reason().equals(Reason.Stopped)) {
            getErr().println("To resume, run the same command again.");
        }
        return report.phase() == Phase.FAILED || report.phase() == Phase.SUSPENDED ? Main.EXIT_FAILED : 0;
    }
}
