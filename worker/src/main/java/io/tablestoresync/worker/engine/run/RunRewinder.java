package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RetentionOptions;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunTotals;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.task.OffsetInitializer;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/**
 * Moves an unfinished run back to an earlier time of the stream. Replicating from any earlier time gives the same
 * target, provided that the run does not end before the changes that it has already written.
 *
 * @param view as it was stored; {@code run} includes its counters only if it has advanced to another step
 */
record RunRewinder(ResolvedJob job, RunView view, RunRecord run, TimingConfig timing, Clocks clocks) {
    /** Empty unless the rejected changes that the checkpoints have passed exceed {@code errorLimit}. */
    Optional<Transition> rewindToFirstReject() {
        StreamWindow window = run.window();
        if (window == null || (run.stage() != Stage.REPLICATE && run.stage() != Stage.COPY_ATTRIBUTES)) {
            return Optional.empty();
        }
        UnitCounters all = addReplicated().totals().copy();
        // Release 0.1.0 stored neither the number nor the time of the rejected changes.
        long assumedCount = window.hasSnapshot() ? 0 : all.rows().rejected();
        var rejects =
                requireNonNullElse(all.streamRejects(), new UnitCounters.StreamRejects(assumedCount, window.from()));
        if (rejects.rowCount() == 0 || !FailurePolicy.exceedsErrorLimit(job, all.rows())) {
            return Optional.empty();
        }

        if (job.copy().mode() == Mode.INCREMENTAL && !window.hasSnapshot()) {
            return Optional.of(seek(run.with(RunTotals.NONE), window.from().min(rejects.firstTime())));
        }
        UnitCounters rest = all.withoutStreamRejects(rejects.rowCount());
        // Only the snapshot, which came first, can have rejected the other rows.
        List<Long> rejectSteps = run.totals().rejectSteps().stream()
                .limit(rest.rows().rejected() > 0 ? 1 : 0)
                .toList();
        return Optional.of(
                seek(run.with(run.totals().withoutVerification().withCopy(rest, rejectSteps)), rejects.firstTime()));
    }

    /** For a stored run that is joined or resumed. Records the tables' retention, and rewinds if it has been raised. */
    Transition applyRetention(SplitPlan plan, InspectedTables tables) {
        if (run.result() != null) {
            return new Transition(run, plan);
        }
        RetentionOptions retention = RetentionOptions.ofBoth(tables.source(), tables.expectedTarget());
        RetentionOptions previous = run.tables().retention();
        Transition next = previous != null && retention.exceeds(previous) && wasWriting()
                ? rewindToLastTableCheck()
                : new Transition(run, plan);
        RunRecord.Step step = next.run().step();
        // A run that leaves its stored step must still wait for that step's late writes.
        RunRecord.Step nextStep = step.number() == view.run().step().number()
                ? step
                : view.inheritLateWrites(step, timing.stream().lateWriteWindow());
        return new Transition(
                next.run().with(run.tables().withRetention(retention)).with(nextStep), next.plan());
    }

    private boolean wasWriting() {
        Stage stage = view.run().stage();
        return job.copy().mode() != Mode.VERIFY
                && !stage.isSetup()
                && (stage.precedesCheck() || stage == Stage.CHECK)
                && !view.run().isComplete();
    }

    /** Since then the workers may have omitted cells or points, because they did not know of the raised retention. */
    private Transition rewindToLastTableCheck() {
        StreamWindow window = run.window();
        if (window == null || view.run().stage().precedesReplication()) {
            return Transition.to(
                    Stage.PREPARE, run.with(RunTotals.NONE), view.parsePlan().withoutSplits());
        }
        StreamWindow.LowWatermark watermark =
                isInStoredReplicationStep() ? window.computeWatermark(view.listShardCheckpoints()) : window.watermark();
        Duration maxCheckAge =
                timing.leaseDuration().plus(timing.tableCheckInterval()).plus(timing.retryTimeout());
        SourceTime lastCheck =
                clocks.toEarliestSourceTime(view.getLastActiveTime().minus(maxCheckAge));
        SourceTime from = watermark.time().min(lastCheck).minus(OffsetInitializer.getLookback(job.settings()));
        return seek(
                addReplicated(), from.max(requireNonNull(view.run().window()).keepFrom()));
    }

    private boolean isInStoredReplicationStep() {
        return run.stage() == Stage.REPLICATE
                && run.step().number() == view.run().step().number();
    }

    private RunRecord addReplicated() {
        return isInStoredReplicationStep() ? run.addCopied(view.sumCounters()) : run;
    }

    private Transition seek(RunRecord counted, SourceTime from) {
        return Transition.to(
                Stage.PREPARE, counted.with(requireNonNull(run.window()).rewindTo(from)), SplitPlan.NONE);
    }
}
