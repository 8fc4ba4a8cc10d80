package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.connector.Digest;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The input of a step's units. It is stored with the run, so that all workers and attempts use the same splits.
 *
 * @param horizonMicros older points and cells are about to expire, and are not verified
 * @param sourceDigest null until the whole source has been digested; likewise {@code targetDigest}
 * @param shards the offsets at which replication starts; after it, those at which a later run would
 */
public record SplitPlan(
        @JsonProperty("sourceSplits") List<String> sourceSplits,
        @JsonProperty("targetSplits") List<String> targetSplits,
        @JsonProperty("horizonMicros") long horizonMicros,
        @JsonProperty("sourceDigest") @Nullable Digest sourceDigest,
        @JsonProperty("targetDigest") @Nullable Digest targetDigest,
        @JsonProperty("shards") List<Shard> shards) {
    public static final SplitPlan NONE = new SplitPlan(List.of(), List.of(), 0, null, null, List.of());

    public SplitPlan withSplits(List<String> source, List<String> target, long horizon) {
        return new SplitPlan(source, target, horizon, null, null, shards);
    }

    public SplitPlan withDigests(@Nullable Digest source, @Nullable Digest target) {
        return new SplitPlan(sourceSplits, targetSplits, horizonMicros, source, target, shards);
    }

    public SplitPlan withShards(List<Shard> next) {
        return new SplitPlan(sourceSplits, targetSplits, horizonMicros, sourceDigest, targetDigest, next);
    }

    public SplitPlan withoutShards(Set<String> ids) {
        return withShards(
                shards.stream().filter(shard -> !ids.contains(shard.id())).toList());
    }

    public SplitPlan withoutSplits() {
        return NONE.withShards(shards);
    }

    /** Schedules replays for snapshot writes that may overwrite replicated changes until {@code deadline}. */
    public SplitPlan coverLateWrites(Instant deadline, Instant now) {
        return withShards(shards.stream()
                .map(shard -> shard.start() == null
                        ? shard
                        : shard.withStart(shard.start().coverPredecessor(deadline, now)))
                .toList());
    }
}
