package io.tablestoresync.worker.engine.state;

import static com.google.common.collect.Comparators.max;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.connector.SourceTime;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * How far a shard has been replicated.
 *
 * @param closed whether {@code offset} is the end of a closed shard
 * @param countedOrdinal the greatest ordinal reached; earlier changes are replays, and are not counted again
 * @param readThrough the latest write time reached
 * @param caughtUp whether it has ever reached the present
 * @param resumeAt the first change beyond the window, where the next window starts
 * @param replays what must be written again, in case a timed-out request is committed over a newer write
 * @param lateWritesCovered such requests that can be committed before this time have a replay
 */
public record ShardState(
        @JsonProperty("at") ShardOffset offset,
        @JsonProperty("closed") boolean closed,
        @JsonProperty("counted") long countedOrdinal,
        @JsonProperty("readThroughMicros") SourceTime readThrough,
        @JsonProperty("caughtUp") boolean caughtUp,
        @JsonProperty("resumeAt") @Nullable ShardOffset resumeAt,
        @JsonProperty("replays") List<Replay> replays,
        @JsonProperty("lateWritesCovered") Instant lateWritesCovered) {
    public record Replay(
            @JsonProperty("from") ShardOffset from,
            @JsonProperty("dueMillis") Instant dueAt) {}

    /** {@code iterator} is empty for a closed shard with nothing to read. */
    public static ShardState create(Optional<String> iterator, SourceTime time) {
        ShardOffset start = new ShardOffset(iterator.orElse(""), 0, false, time);
        return new ShardState(start, iterator.isEmpty(), 0, time, false, null, List.of(), Instant.EPOCH);
    }

    /** A shard continues its parents. If one of them passed the end of the window, the next window rereads this too. */
    public ShardState inheritFrom(List<ShardState> parents) {
        SourceTime parentTime = parents.stream().map(ShardState::readThrough).reduce(SourceTime.EPOCH, SourceTime::max);
        ShardOffset start = offset;
        for (ShardState parent : parents) {
            start = start.inheritFrom(parent.offset, parentTime);
        }
        boolean beyondWindow = resumeAt == null && parents.stream().anyMatch(parent -> parent.resumeAt != null);
        boolean parentsCaughtUp = !parents.isEmpty() && parents.stream().allMatch(ShardState::caughtUp);
        SourceTime through = readThrough.max(parentTime);
        ShardOffset resume = beyondWindow ? start : resumeAt;
        return new ShardState(
                start,
                closed,
                countedOrdinal,
                through,
                caughtUp || parentsCaughtUp,
                resume,
                replays,
                lateWritesCovered);
    }

    public ShardState advanceTo(
            ShardOffset next, boolean atEnd, boolean atPresent, @Nullable ShardOffset firstSkipped) {
        long counted = Math.max(countedOrdinal, next.ordinal());
        SourceTime through = readThrough.max(next.time());
        ShardOffset resume = resumeAt != null ? resumeAt : firstSkipped;
        return new ShardState(next, atEnd, counted, through, caughtUp || atPresent, resume, replays, lateWritesCovered);
    }

    /** Schedules a replay from {@link #offset}, for a write that may be committed until {@code deadline}. */
    public ShardState coverLateWrites(Instant deadline) {
        return deadline.isAfter(lateWritesCovered) ? addReplay(offset, deadline) : this;
    }

    /**
     * For the late writes of a previous lease holder, which may also have begun a replay. Once they can no longer be
     * committed, reading from the checkpoint covers them.
     */
    public ShardState coverPredecessor(Instant deadline, Instant now) {
        ShardOffset earliest = replays.stream().map(Replay::from).reduce(offset, ShardOffset::min);
        return deadline.isAfter(max(now, lateWritesCovered))
                        && !earliest.iterator().isEmpty()
                ? addReplay(earliest, deadline)
                : with(offset, closed, replays, max(lateWritesCovered, deadline));
    }

    /** Whether nothing of it will be written again, so that its children may start. */
    public boolean isFinished() {
        return closed && replays.isEmpty();
    }

    public boolean isReplayDue(Instant now) {
        return !replays.isEmpty() && !replays.get(0).dueAt().isAfter(now);
    }

    public ShardState startReplay() {
        return with(replays.get(0).from().min(offset), false, replays.subList(1, replays.size()), lateWritesCovered);
    }

    /** Where the next window, or the next run of a schedule, starts. */
    public ShardState toNextStart() {
        if (resumeAt == null) {
            return this;
        }
        ShardOffset start = resumeAt.min(offset);
        List<Replay> pending = replays.stream()
                .map(replay -> new Replay(replay.from().min(resumeAt), replay.dueAt()))
                .toList();
        boolean atEnd = start.iterator().isEmpty();
        long counted = Math.min(countedOrdinal, resumeAt.ordinal());
        return new ShardState(start, atEnd, counted, resumeAt.time(), false, null, pending, lateWritesCovered);
    }

    /** The first replay keeps its time, or recurring errors would postpone it indefinitely. Later ones are merged. */
    private ShardState addReplay(ShardOffset from, Instant dueAt) {
        Replay added = new Replay(from.min(replays.size() > 1 ? replays.get(1).from() : null), dueAt);
        return with(offset, closed, replays.isEmpty() ? List.of(added) : List.of(replays.get(0), added), dueAt);
    }

    private ShardState with(ShardOffset next, boolean atEnd, List<Replay> pending, Instant covered) {
        return new ShardState(next, atEnd, countedOrdinal, readThrough, caughtUp, resumeAt, pending, covered);
    }
}
