package io.tablestoresync.worker.engine.history;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.TargetLease.Conflict;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state of a pair of tables, from the state tables of both instances.
 *
 * @param opposite the link from the target to the source, if a run has copied in that direction
 * @param upstream the other tables from which the source is copied, directly or not
 * @param oppositeLease the job that is copying from the target to the source
 */
public record PairState(
        TargetHistory history,
        @Nullable SourceLink opposite,
        Set<String> upstream,
        @Nullable Conflict oppositeLease) {
    /** For a target that does not exist. */
    public static final PairState NONE = new PairState(TargetHistory.NONE, null, Set.of(), null);

    /** Whether a run has copied between the two tables, so that the target may have orphan rows. */
    public boolean wasCopied() {
        return history.link() != null || opposite != null;
    }

    /** How far earlier runs have copied the rows of {@code copy}. Empty if the direction has been reversed. */
    public Optional<SourceLink.Offset> findOffset(CopyConfig copy, String streamId) {
        return Optional.ofNullable(history.link())
                .filter(link -> !isOppositeLatest())
                .flatMap(link -> link.findOffset(Fingerprints.hashContent(copy), streamId));
    }

    /** For a copy that has no offset of its own: when the last run between the two tables ended. */
    public Optional<SourceTime> findLatestOffset(String streamId, Clocks clocks) {
        Stream<SourceTime> times = isOppositeLatest()
                ? requireNonNull(opposite).cutovers().stream()
                        .map(cutover -> clocks.toEarliestSourceTime(cutover.time()))
                : Stream.ofNullable(history.link())
                        .flatMap(link -> link.offsets().stream())
                        .filter(offset -> offset.streamId().equals(streamId))
                        .map(SourceLink.Offset::resumeTime);
        return times.max(Comparator.naturalOrder());
    }

    /** Release 0.1.0 allowed both directions, which gives equal epochs. Then both need {@code OverwritePrimary}. */
    boolean isOppositeLatest() {
        SourceLink link = history.link();
        return opposite != null
                && opposite.epoch() != SourceLink.NO_DIRECTION
                && (link == null || opposite.epoch() >= link.epoch());
    }
}
