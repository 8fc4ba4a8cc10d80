package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.run.ResumePolicy.Action;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.Owner;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.task.TableIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;

/** Applies the scheduled action to a stored run of the same copy, given the tables as they are now. */
record RunResumer(
        ResolvedJob job, ScheduledRun scheduled, RunView view, RunFactory factory, TimingConfig timing, Clocks clocks) {
    static boolean isEndMoved(ResolvedJob job, RunRecord run) {
        return job.copy().mode() == Mode.CONTINUOUS
                && !Objects.equals(
                        requireNonNull(run.window()).requestedEnd(),
                        SourceTime.ofNullable(job.settings().stopAtMicros()));
    }

    Transition resume() {
        RunRecord run = view.run();
        InspectedTables tables = factory.tables();
        boolean sameSource = TableIdentity.matches(run.tables().source(), tables.source());
        if (!sameSource || !TableIdentity.matches(run.tables().target(), tables.target())) {
            return handleChangedTables(run, sameSource);
        }
        if (run.result() == null) {
            return join(run);
        }

        // The timeout restarts.
        Instant now = clocks.now();
        Instant startedAt = run.times().startedAt();
        RunRecord reopened = run.with(scheduled.owner())
                .withResult(null)
                .with(new RunRecord.Times(startedAt, now, now, Duration.between(startedAt, now)));
        return run.isComplete() ? resumeComplete(run, reopened) : resumeFailed(run, reopened);
    }

    private Transition handleChangedTables(RunRecord run, boolean sameSource) {
        Owner requester = scheduled.owner();
        boolean schedule = requester.invocation() != null;
        // Each invocation of a schedule with Replace recreates a shared target.
        boolean replacedByOtherTable =
                sameSource && schedule && job.copy().sink().shared();
        boolean continues = run.window() != null
                ? !run.isComplete()
                : run.result() == null && requester.isSameResource(run.owner()) && !replacedByOtherTable;
        if (!scheduled.hasPeers() && !(continues && requester.hasSameRerun(run.owner()))) {
            return factory.create(run, !run.isComplete() && (!sameSource || schedule));
        }

        RunFailure failure = sameSource
                ? TableIdentity.targetChanged(job.copy().target())
                : TableIdentity.sourceChanged(job.copy().source(), run);
        RowCounts rows = new RunReportBuilder(job).countStoredRows(run, view);
        return new Transition(
                run.with(requester).withUpdatedAt(clocks.now()).withFailure(failure, rows), view.parsePlan());
    }

    private Transition join(RunRecord run) {
        RunRecord joined = run.with(run.owner().afterJoinOf(scheduled.owner()));
        if (scheduled.hasPeers()) {
            return new Transition(joined, view.parsePlan());
        }
        Instant now = clocks.now();
        Duration gap = Comparators.max(Duration.ZERO, Duration.between(view.getLastActiveTime(), now));
        var times = new RunRecord.Times(
                run.times().startedAt(), now, now, run.times().idleTime().plus(gap));
        return applyEnd(joined.with(times), view.parsePlan());
    }

    private Transition resumeComplete(RunRecord run, RunRecord reopened) {
        if (scheduled.action() == Action.START) {
            return factory.create(run, false);
        }
        if (isEndMoved(job, run) && (scheduled.owner().jobRunId() != null || !run.hasSucceeded())) {
            return applyEnd(reopened, view.parsePlan());
        }
        RunRecord unverified = reopened.with(run.totals().withoutVerification());
        return Transition.to(Stage.CHECK, unverified, view.parsePlan().withoutSplits());
    }

    private Transition resumeFailed(RunRecord run, RunRecord reopened) {
        boolean tableChanged = run.hasFailedWith(Reason.TableChanged);
        if (tableChanged || run.hasLostChanges() || run.hasFailedWith(Reason.PlanExpired)) {
            return factory.create(run, !tableChanged || scheduled.owner().invocation() != null);
        }

        boolean rejectedRows = run.hasFailedWith(Reason.RowsRejected);
        Optional<Transition> rewound = rejectedRows
                ? new RunRewinder(job, view, reopened, timing, clocks).rewindToFirstReject()
                : Optional.empty();
        if (rewound.isPresent()) {
            return applyEnd(rewound.get().run(), rewound.get().plan());
        }

        boolean retryRejects = rejectedRows
                && run.stage() != Stage.REPLICATE
                && FailurePolicy.exceedsErrorLimit(job, view.sumCounters().rows());
        return applyEnd(reopened.with(run.step().resume(retryRejects)), view.parsePlan());
    }

    /** Gives a run without workers the {@code stopAt} that its spec now has. */
    private Transition applyEnd(RunRecord run, SplitPlan plan) {
        if (!isEndMoved(job, run)) {
            return new Transition(run, plan);
        }
        StreamWindow window = requireNonNull(run.window());
        SourceTime stopAt = SourceTime.ofNullable(job.settings().stopAtMicros());
        StreamWindow moved = window.withEnd(stopAt, stopAt);
        // The last workers may have written beyond their checkpoints, up to this time.
        SourceTime lastActive = clocks.toLatestSourceTime(view.getLastActiveTime());
        if (run.stage().precedesReplication()) {
            boolean wasRewound =
                    !window.hasSnapshot() && run.totals().copy().rows().read() > 0;
            return new Transition(run.with(wasRewound ? moved.extendTo(lastActive) : moved), plan);
        }
        if (run.stage() != Stage.REPLICATE) {
            // It had reached the old end, and continues from the offsets that it stored there.
            RunRecord reopened = run.with(moved.extendTo(window.getReachedEnd()).reopen())
                    .with(run.totals().withoutVerification());
            return new Transition(reopened.advanceTo(Stage.PREPARE, 0, 0), plan.withoutSplits());
        }
        StreamWindow next = moved.extendTo(lastActive.min(window.end()))
                .withWatermark(window.computeWatermark(view.listShardCheckpoints()), null);
        SplitPlan offsets = view.carryOverOffsets(plan, timing.stream().lateWriteWindow(), clocks.now());
        return Transition.toReplication(run.addCopied(view.sumCounters()), next, offsets);
    }
}
