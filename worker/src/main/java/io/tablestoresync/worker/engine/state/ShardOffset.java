package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.connector.SourceTime;
import org.jspecify.annotations.Nullable;

/**
 * A position in a shard.
 *
 * @param ordinal the number of changes since the position at which the shard was first read
 * @param insideWindow whether a change of the window has been read. All later ones are then replicated, even with an
 *     earlier write time, which only means that a clock stepped back
 * @param time the write time up to which the shard has been read
 */
public record ShardOffset(
        @JsonProperty("iterator") String iterator,
        @JsonProperty("ordinal") long ordinal,
        @JsonProperty("inside") boolean insideWindow,
        @JsonProperty("micros") SourceTime time) {
    public ShardOffset min(@Nullable ShardOffset other) {
        return other != null && other.ordinal < ordinal ? other : this;
    }

    ShardOffset inheritFrom(ShardOffset parent, SourceTime parentTime) {
        return new ShardOffset(iterator, ordinal, insideWindow || parent.insideWindow, time.max(parentTime));
    }
}
