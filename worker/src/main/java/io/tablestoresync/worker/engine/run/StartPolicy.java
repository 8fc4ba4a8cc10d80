package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.history.PairState;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Decides where in the stream a run without stored offsets starts, so that an edit or a new name loses no change since
 * the run before it.
 *
 * @param previous the stored run of the same name
 */
record StartPolicy(
        ResolvedJob job,
        ScheduledRun scheduled,
        InspectedTables tables,
        Supplier<PairState> pair,
        @Nullable RunView previous,
        Clocks clocks) {
    /** A snapshot has every earlier change except deletes. */
    SourceTime chooseStartWithSnapshot() {
        return findReplayableDeletes().orElse(clocks.sourceNow());
    }

    /** Whether the target may have rows that the source deleted before {@link #chooseStartWithSnapshot}. */
    boolean missesDeletes() {
        return replicatesDeletes()
                && pair.get().wasCopied()
                && findReplayableDeletes().isEmpty();
    }

    /** For a run without a snapshot. {@code defaultStart} is what "now" means to it. */
    SourceTime chooseStart(SourceTime defaultStart) {
        SourceTime requested = SourceTime.ofNullable(job.copy().fromMicros());
        if (requested == null) {
            return defaultStart.min(findOffset()
                    .map(SourceLink.Offset::resumeTime)
                    .or(this::findPreviousOffset)
                    .or(() -> pair.get().findLatestOffset(tables.source().streamId(), clocks))
                    .orElse(null));
        }
        // A slot's window leaves no gap after the previous run, unless a new rerun value accepts one.
        boolean closesGap = scheduled.owner().invocation() != null
                && job.hasTimeExpressions()
                && previous != null
                && previous.run().owner().hasSameRerun(scheduled.owner());
        return closesGap ? requested.min(findPreviousOffset().orElse(null)) : requested;
    }

    /** Half of the stream's retention is left for the snapshot. */
    private Optional<SourceTime> findReplayableDeletes() {
        SourceTime oldest = clocks.sourceNow().minus(tables.streamRetention().dividedBy(2));
        Optional<SourceLink.Offset> offset = replicatesDeletes() ? findOffset() : Optional.empty();
        return offset.map(SourceLink.Offset::deletesThrough)
                .filter(time -> !time.isBefore(oldest))
                .map(clocks.sourceNow()::min);
    }

    private Optional<SourceLink.Offset> findOffset() {
        return pair.get().findOffset(job.copy(), tables.source().streamId());
    }

    private boolean replicatesDeletes() {
        return tables.source().hasDeletes() && job.copy().sink().mode() != WriteMode.REPLACE;
    }

    private Optional<SourceTime> findPreviousOffset() {
        if (previous == null || tables.target() == null) {
            return Optional.empty();
        }
        RunRecord run = previous.run();
        StreamWindow window = run.window();
        if (window == null
                || !run.tables().source().equals(tables.source().streamId())
                || !tables.target().identity().equals(run.tables().target())) {
            return Optional.empty();
        }
        StreamWindow.LowWatermark watermark = run.stage() == Stage.REPLICATE
                ? window.computeWatermark(previous.listShardCheckpoints())
                : window.watermark();
        SourceTime settledThrough = watermark.time().minus(job.settings().settleTime());
        return Optional.of(window.keepFrom().max(requireNonNullElse(window.syncedThrough(), settledThrough)));
    }
}
