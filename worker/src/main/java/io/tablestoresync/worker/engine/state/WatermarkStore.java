package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.StateStore.Range;
import java.util.Collection;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The latest source time that any run has copied between two tables, in one row for each job name. Replaying an earlier
 * part of the stream and stopping there would overwrite new data with old, so a window is extended to this time.
 */
public record WatermarkStore(JobStateStore state, CopyConfig copy) {
    public static final String SCOPE_PREFIX = "pair/";

    /**
     * What one job name has copied.
     *
     * @param target the identity of the target; the watermark is void for a later table of the same name
     * @param open whether the run has no end, so that it may have copied any change up to now
     * @param completeThrough the last completed run copied all of its selection that was written before this time
     * @param linked true if the pair has a {@link SourceLink}; null if release 0.1.0 stored the watermark
     */
    public record Watermark(
            @JsonProperty("target") String target,
            @JsonProperty("through") SourceTime through,
            @JsonProperty("open") boolean open,
            @JsonProperty("completeThrough") SourceTime completeThrough,
            @JsonProperty("linked") @Nullable Boolean linked) {}

    /** Call before the first write. {@code end} is null for a run that copies whatever the source has. */
    public void recordStart(String target, @Nullable SourceTime end, SourceTime now, CancellationToken cancellation) {
        update(target, cancellation, own -> {
            SourceTime through = own.open() ? now : own.through();
            return new Watermark(target, through.max(end), end == null, own.completeThrough(), true);
        });
    }

    public void recordCompletion(
            String target, SourceTime completeThrough, SourceTime now, CancellationToken cancellation) {
        update(target, cancellation, own -> {
            SourceTime through = own.open() ? now : own.through();
            return new Watermark(target, through, false, own.completeThrough().max(completeThrough), own.linked());
        });
    }

    /** The open watermark of another job counts as {@code openThrough}. */
    public SourceTime readLatest(String target, SourceTime openThrough, CancellationToken cancellation) {
        return readAll(target, cancellation).entrySet().stream()
                .map(entry -> entry.getValue().open() && !entry.getKey().equals(state.scope())
                        ? openThrough
                        : entry.getValue().through())
                .reduce(SourceTime.EPOCH, SourceTime::max);
    }

    /** Empty if no run has completed, or one is still writing. */
    public Optional<SourceTime> readCompleteThrough(String target, CancellationToken cancellation) {
        Collection<Watermark> watermarks = readAll(target, cancellation).values();
        return watermarks.stream().anyMatch(Watermark::open)
                ? Optional.empty()
                : watermarks.stream()
                        .map(Watermark::completeThrough)
                        .filter(SourceTime.EPOCH::isBefore)
                        .reduce(SourceTime::max);
    }

    /** By the scope of the job. */
    public static Map<String, Watermark> list(
            StateStore store, String sourceId, String targetId, String targetIdentity, CancellationToken cancellation) {
        return store.readAll(Range.ofPrefix(formatScope(sourceId, targetId), ""), Watermark.class, cancellation)
                .filter(row -> row.value().target().equals(targetIdentity))
                .collect(Collectors.toMap(StateRow::entry, StateRow::value));
    }

    private void update(String target, CancellationToken cancellation, UnaryOperator<Watermark> change) {
        String scope = formatScope(copy.source().toId(), copy.target().toId());
        var initial = new Watermark(target, SourceTime.EPOCH, false, SourceTime.EPOCH, true);
        boolean saved = false;
        while (!saved) {
            var row = state.store()
                    .read(scope, state.scope(), Watermark.class, cancellation)
                    .orElse(null);
            Watermark own = row == null ? null : row.value();
            Watermark next = change.apply(own != null && own.target().equals(target) ? own : initial);
            saved = next.equals(own) || state.store().replace(scope, state.scope(), row, next, cancellation);
        }
    }

    private Map<String, Watermark> readAll(String target, CancellationToken cancellation) {
        return list(state.store(), copy.source().toId(), copy.target().toId(), target, cancellation);
    }

    private static String formatScope(String sourceId, String targetId) {
        return SCOPE_PREFIX + sourceId + "/" + targetId;
    }
}
