package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import org.jspecify.annotations.Nullable;

/**
 * The point up to which a unit's work is complete.
 *
 * @param token of the next page of a split; null at its start and at its end
 * @param shard for the unit of a shard, once it has started
 * @param progress grows whenever the unit advances, in a measure that depends on the unit
 */
public record Checkpoint(
        @JsonProperty("position") @Nullable String token,
        @JsonProperty("shard") @Nullable ShardState shard,
        @JsonProperty("done") boolean done,
        @JsonProperty("tally") UnitCounters counters,
        @JsonProperty("progress") long progress) {
    public static final Checkpoint START = new Checkpoint(null, null, false, UnitCounters.NONE, 0);

    /** {@code nextToken} is null after the last page of the split. */
    public Checkpoint afterPage(UnitCounters page, @Nullable String nextToken) {
        UnitCounters sum = counters.plus(page);
        return new Checkpoint(nextToken, null, nextToken == null, sum, sum.countProcessed());
    }

    public Checkpoint afterChanges(UnitCounters changes, ShardState state) {
        return new Checkpoint(
                null, state, false, counters.plus(changes), state.readThrough().micros() + state.countedOrdinal());
    }

    /** The heartbeat of a unit that reads no rows. */
    public Checkpoint withProgress(long next) {
        return new Checkpoint(token, shard, done, counters, next);
    }

    public Checkpoint markDone() {
        return new Checkpoint(token, shard, true, counters, progress);
    }

    /** The ordinal, within the unit, of the first row that has not been counted. */
    public long getNextOrdinal() {
        return shard != null ? shard.countedOrdinal() : counters.countProcessed();
    }
}
