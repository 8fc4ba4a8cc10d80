package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.connector.SourceTime;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The part of the source's stream that a run replicates.
 *
 * @param hasSnapshot whether a snapshot comes first
 * @param keepFrom changes before the first one at or after this time are skipped
 * @param from the start of this run's window, which in a schedule is the end of the previous one
 * @param requestedEnd {@code window.to} or {@code stopAt}
 * @param end {@code requestedEnd}, or later if stopping there would leave old data over new; null to continue until
 *     caught up, or indefinitely
 * @param watermark applies to shards that have not started
 * @param syncedThrough set when all shards are done: every earlier change is in the target
 */
public record StreamWindow(
        @JsonProperty("retentionMillis") Duration retention,
        @JsonProperty("initialCopy") boolean hasSnapshot,
        @JsonProperty("keepFrom") SourceTime keepFrom,
        @JsonProperty("from") SourceTime from,
        @JsonProperty("requestedEnd") @Nullable SourceTime requestedEnd,
        @JsonProperty("end") @Nullable SourceTime end,
        @JsonProperty("frontier") LowWatermark watermark,
        @JsonProperty("syncedThrough") @Nullable SourceTime syncedThrough) {
    /** The state of the shards that are furthest behind. */
    public record LowWatermark(
            @JsonProperty("micros") SourceTime time,
            @JsonProperty("caughtUp") boolean caughtUp) {}

    public StreamWindow withEnd(@Nullable SourceTime requested, @Nullable SourceTime actual) {
        return new StreamWindow(retention, hasSnapshot, keepFrom, from, requested, actual, watermark, syncedThrough);
    }

    /** A window without an end stays unbounded. */
    public StreamWindow extendTo(SourceTime time) {
        return end == null ? this : withEnd(requestedEnd, end.max(time));
    }

    public StreamWindow withWatermark(LowWatermark next, @Nullable SourceTime synced) {
        return new StreamWindow(retention, hasSnapshot, keepFrom, from, requestedEnd, end, next, synced);
    }

    /** To continue after all shards were done. */
    public StreamWindow reopen() {
        return new StreamWindow(retention, false, keepFrom, from, requestedEnd, end, watermark, null);
    }

    public StreamWindow rewindTo(SourceTime time) {
        return new StreamWindow(retention, false, time, time, requestedEnd, end, new LowWatermark(time, false), null);
    }

    public boolean isExtended() {
        return requestedEnd != null && !requestedEnd.equals(end);
    }

    /** Where the window ended, once all shards are done. */
    public SourceTime getReachedEnd() {
        return end != null ? end : watermark.time();
    }

    public SourceTime getOldestRetained(SourceTime now) {
        return now.minus(retention);
    }

    public LowWatermark computeWatermark(List<Checkpoint> shards) {
        return shards.stream()
                .filter(checkpoint -> !checkpoint.done()
                        || (checkpoint.shard() != null && !checkpoint.shard().closed()))
                .map(checkpoint -> checkpoint.shard() == null ? watermark : toWatermark(checkpoint.shard()))
                .reduce((a, b) -> new LowWatermark(a.time.min(b.time), a.caughtUp && b.caughtUp))
                // All shards are closed briefly, until their children are discovered.
                .or(() -> shards.stream()
                        .map(Checkpoint::shard)
                        .filter(Objects::nonNull)
                        .map(StreamWindow::toWatermark)
                        .max(Comparator.comparing(LowWatermark::time)))
                .orElse(watermark);
    }

    private static LowWatermark toWatermark(ShardState shard) {
        return new LowWatermark(shard.readThrough(), shard.caughtUp());
    }
}
