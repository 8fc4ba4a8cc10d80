package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads a table's change stream. Iterators are opaque to the engine, which stores them as offsets. */
public interface ChangeSource<R extends RowBatch> {
    /** Changes to a key are ordered within a shard, and follow all those in its parents. */
    record ListedShard(String id, List<String> parents) {}

    record StreamDescription(Duration retention, List<ListedShard> shards) {}

    /**
     * One page of a shard. Its token is the next iterator, or null at the end of a closed shard.
     *
     * @param tailTime set if the shard is open and had no further changes at that time
     */
    record ChangePage<R extends RowBatch>(
            Page<R> page, @Nullable SourceTime tailTime) {}

    StreamDescription describeStream(CancellationToken cancellation);

    /**
     * An iterator at or before {@code time}, or at the oldest change if that is null. Empty if the shard is closed and
     * has no such change.
     */
    Optional<String> seek(String shardId, @Nullable SourceTime time, CancellationToken cancellation);

    ChangePage<R> readChanges(String iterator, long maxCount, CancellationToken cancellation);
}
