package io.tablestoresync.worker.engine.run;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

/** Reports and logs the progress of a run, as one worker sees it. It may be called from any thread. */
final class ProgressReporter {
    private static final long RATE_WINDOW_NANOS = Duration.ofSeconds(10).toNanos();

    private record Sample(long step, long rowCount, long nanos) {}

    private final Deque<Sample> samples = new ArrayDeque<>();
    private final RunReportBuilder reports;
    private final WorkerContext context;
    private final TaskManager tasks;
    private final LeaseManager leases;

    ProgressReporter(ResolvedJob job, WorkerContext context, TaskManager tasks, LeaseManager leases) {
        this.reports = new RunReportBuilder(job);
        this.context = context;
        this.tasks = tasks;
        this.leases = leases;
    }

    Report getProgress(RunView view) {
        List<UnitView> units = tasks.listUnits(view);
        long rowsPerSecond = measureRate(
                view.run().step().number(), UnitView.sumCounters(units).rows().read());
        Report report = reports.buildRunning(view, units, rowsPerSecond, context.readClocks());
        return leases.findConflict()
                .map(conflict ->
                        report.withState(Phase.PENDING, Reason.TargetBusy, RunReportBuilder.describeConflict(conflict)))
                .orElse(report);
    }

    TableActivity getActivity(RunView view) {
        if (view.run().stage().isSetup() || leases.findConflict().isPresent()) {
            return TableActivity.STARTING;
        }
        if (reports.findWaitEnd(view, tasks.listUnits(view), context.readClocks())
                .isPresent()) {
            return TableActivity.SETTLING;
        }
        return view.run().stage() == Stage.REPLICATE ? TableActivity.REPLICATING : TableActivity.SCANNING;
    }

    void logTransition(RunView previous, RunView next) {
        RunRecord.Step step = next.run().step();
        if (step.number() != previous.run().step().number()) {
            context.log()
                    .atInfo("stage")
                    .addKeyValue("stage", step.stage())
                    .addKeyValue("step", step.number())
                    .addKeyValue("units", next.units().size())
                    .log("Entered the next stage.");
        }
    }

    /** Rows per second over the last few seconds of {@code step}. */
    private synchronized long measureRate(long step, long rowCount) {
        long nanos = System.nanoTime();
        samples.removeIf(sample -> sample.step() != step || nanos - sample.nanos() > RATE_WINDOW_NANOS);
        samples.add(new Sample(step, rowCount, nanos));
        Sample oldest = samples.element();
        long elapsedMillis = Duration.ofNanos(nanos - oldest.nanos()).toMillis();
        return Math.max(0, rowCount - oldest.rowCount()) * 1000 / Math.max(1000, elapsedMillis);
    }
}
