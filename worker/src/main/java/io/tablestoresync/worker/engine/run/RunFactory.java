package io.tablestoresync.worker.engine.run;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RetentionOptions;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunTotals;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.TableBinding;
import io.tablestoresync.worker.engine.task.OffsetInitializer;
import io.tablestoresync.worker.engine.task.TableIdentity;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Creates the record of a new run. */
record RunFactory(
        ResolvedJob job,
        ScheduledRun scheduled,
        TableRequest.@Nullable JobMembership membership,
        InspectedTables tables,
        StartPolicy startPolicy,
        Clocks clocks) {
    /** Whether both write the same rows to the same table, so that one can continue the other. */
    static boolean writeSameRows(CopyConfig first, CopyConfig second) {
        return first.source().toId().equals(second.source().toId())
                && first.target().toId().equals(second.target().toId())
                && first.selection().equals(second.selection())
                && first.transform().equals(second.transform());
    }

    /** The target of {@code copy}, if an earlier run dropped it for Replace and may not have recreated it. */
    static TableBinding.@Nullable Replaced findDroppedTarget(
            @Nullable TableBinding earlier, CopyConfig copy, TableKind kind) {
        TableBinding.Replaced replaced =
                earlier == null || earlier.target() != null || earlier.kind() != kind ? null : earlier.findReplaced();
        return replaced != null && replaced.table().equals(copy.target().toId()) ? replaced : null;
    }

    /** With {@code forceSnapshot}, a run that reads the stream takes a snapshot first, whatever its spec says. */
    Transition create(@Nullable RunRecord previous, boolean forceSnapshot) {
        CopyConfig copy = job.copy();
        // The tables of a job start from the same time, however long each is queued.
        SourceTime start = membership == null ? clocks.sourceNow() : membership.startTime();
        StreamWindow window = copy.readsStream()
                ? createWindow(forceSnapshot || copy.initialCopy() || hasMissedStart(start), start)
                : null;
        return createRecord(previous, window, SplitPlan.NONE);
    }

    /** The next run of a schedule. {@code previousCopy} is what the stored run copied. */
    Transition createSuccessor(RunView view, CopyConfig previousCopy) {
        RunRecord previous = view.run();
        StreamWindow last = previous.window();
        if (last == null) {
            return create(previous, false);
        }
        CopyConfig copy = job.copy();
        boolean sameSource = copy.source().toId().equals(previousCopy.source().toId());
        boolean sourceChanged =
                sameSource && !TableIdentity.matches(previous.tables().source(), tables.source());
        boolean targetChanged =
                copy.target().toId().equals(previousCopy.target().toId())
                        && !TableIdentity.matches(previous.tables().target(), tables.target());
        if (sourceChanged || targetChanged) {
            if (!previous.owner().hasSameRerun(scheduled.owner())) {
                return create(previous, true);
            }
            throw sourceChanged
                    ? TableIdentity.sourceChanged(copy.source(), previous)
                    : TableIdentity.targetChanged(copy.target());
        }

        // Starting at the previous end closes any gap. An overlap is read again only for other rows.
        boolean overlaps = copy.fromMicros() != null
                && copy.fromMicros() < last.getReachedEnd().micros();
        if (!sameSource || (overlaps && !writeSameRows(copy, previousCopy))) {
            boolean hasSnapshot = copy.initialCopy() && copy.toMicros() == null;
            return createRecord(previous, createWindow(hasSnapshot, clocks.sourceNow()), SplitPlan.NONE);
        }
        SourceTime end = SourceTime.ofNullable(copy.toMicros());
        SourceTime from = last.getReachedEnd();
        var window = new StreamWindow(
                tables.streamRetention(), false, last.keepFrom(), from, end, end, last.watermark(), null);
        return createRecord(previous, window.extendTo(from), view.parsePlan().withoutSplits());
    }

    /** Whether the table was discovered later, or could not start until its stream had dropped {@code start}. */
    private boolean hasMissedStart(SourceTime start) {
        return membership != null
                && (membership.absentAt() != null
                        || (job.copy().fromMicros() == null
                                && start.isBefore(clocks.sourceNow().minus(tables.streamRetention()))));
    }

    private StreamWindow createWindow(boolean hasSnapshot, SourceTime defaultStart) {
        CopyConfig copy = job.copy();
        SourceTime from = hasSnapshot ? startPolicy.chooseStartWithSnapshot() : startPolicy.chooseStart(defaultStart);
        SourceTime oldestRetained = clocks.sourceNow().minus(tables.streamRetention());
        if (from.isBefore(oldestRetained)) {
            throw new RunFailure(
                    Reason.OutsideRetention,
                    ("Changes to %s are needed from %s, but its stream keeps only %s, back to %s. Start later with"
                                    + " window.from, or make a full copy.")
                            .formatted(
                                    copy.source(), from, Durations.format(tables.streamRetention()), oldestRetained));
        }
        SourceTime enabledAt = new SourceTime(tables.source().streamSinceMicros());
        if (!hasSnapshot && from.isBefore(enabledAt)) {
            throw new RunFailure(
                    Reason.OutsideRetention,
                    ("Changes to %s are needed from %s, but its stream was enabled only at %s. Start later, or make"
                                    + " a full copy.")
                            .formatted(copy.source(), from, enabledAt));
        }

        SourceTime keepFrom = hasSnapshot ? from.minus(OffsetInitializer.getLookback(job.settings())) : from;
        SourceTime end = SourceTime.ofNullable(
                copy.mode() == Mode.CONTINUOUS ? job.settings().stopAtMicros() : copy.toMicros());
        var watermark = new StreamWindow.LowWatermark(from.min(clocks.sourceNow()), false);
        return new StreamWindow(tables.streamRetention(), hasSnapshot, keepFrom, from, end, end, watermark, null);
    }

    private Transition createRecord(@Nullable RunRecord previous, @Nullable StreamWindow window, SplitPlan plan) {
        long id = previous == null ? 1 : previous.step().number() + 1;
        var identity = new RunRecord.RunIdentity(id, job.hash(), scheduled.scheduledAt());
        var step = new RunRecord.Step(id, getFirstStage(), 0, 0, 0, 0, null);
        var times = new RunRecord.Times(clocks.now(), clocks.now(), clocks.now(), Duration.ZERO);
        TableBinding binding = bindTables(previous, window);
        var run = new RunRecord(identity, scheduled.owner(), step, binding, window, RunTotals.NONE, times, null);
        return new Transition(run, plan);
    }

    private Stage getFirstStage() {
        if (job.copy().mode() == Mode.VERIFY) {
            return Stage.CHECK;
        }
        return job.copy().sink().mode() == WriteMode.REPLACE && tables.target() != null
                ? Stage.SAVE_DEFINITION
                : Stage.PREPARE;
    }

    private TableBinding bindTables(@Nullable RunRecord previous, @Nullable StreamWindow window) {
        CopyConfig copy = job.copy();
        TableDescriptor source = tables.source();
        String target = tables.target() == null ? null : tables.target().identity();
        TableBinding earlier = previous == null ? null : previous.tables();
        RunRecord sameTargetRun =
                earlier != null && target != null && target.equals(earlier.target()) ? previous : null;
        TableBinding.Creation creation = null;
        List<String> notes = List.of();
        if (target == null) {
            creation = new TableBinding.Creation(Instant.EPOCH, findDroppedTarget(earlier, copy, source.kind()));
        } else if (sameTargetRun != null
                && copy.mode() != Mode.VERIFY
                && sameTargetRun.tables().isCreatedByRun()
                && sameTargetRun.stage().precedesCheck()) {
            // A table that an abandoned run created has yet to be finalized.
            creation = sameTargetRun.tables().creation();
            notes = sameTargetRun.tables().notes();
        }

        boolean mayHaveOrphans = source.hasDeletes()
                && window != null
                && window.hasSnapshot()
                && copy.sink().mode() != WriteMode.REPLACE
                && !copy.allows(DataLoss.EXTRA_ROWS)
                && (startPolicy.missesDeletes() || (sameTargetRun != null && mayHaveLeftOrphans(sameTargetRun)));
        return new TableBinding(
                source.kind(),
                window == null ? source.identity() : source.streamId(),
                target,
                creation,
                tables.pipeline().lookup().isReversible(),
                mayHaveOrphans,
                notes,
                RetentionOptions.ofBoth(source, tables.expectedTarget()),
                null,
                null);
    }

    /** A run that was stopped while its stream or offset disappeared has not recorded that yet. */
    private boolean mayHaveLeftOrphans(RunRecord previous) {
        StreamWindow window = previous.window();
        return previous.tables().mayHaveOrphans()
                || previous.hasLostChanges()
                || (window != null
                        && previous.identity().hash().equals(job.hash())
                        && (!previous.tables().source().equals(tables.source().streamId())
                                || window.watermark().time().isBefore(window.getOldestRetained(clocks.sourceNow()))));
    }
}
