package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.connector.RetentionOptions;
import io.tablestoresync.worker.engine.connector.TableKind;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a run has recorded about its two tables.
 *
 * @param source its identity or, if the run reads its stream, that of the stream
 * @param target its identity; null until a missing target has been created
 * @param creation set before the target is created, so that the run finalizes it even after a crash
 * @param reversible whether the key of a target row determines the key of its source row
 * @param mayHaveOrphans whether the target may have rows whose deletion the stream will not deliver
 * @param retention what both tables kept while the run wrote; null if release 0.1.0 stored the run
 * @param exclusive whether every row of the target comes from this source; null until the run has checked
 * @param orphansListedBy the {@code repair} and {@code rerun} with which an orphan scan failed, or null
 */
public record TableBinding(
        @JsonProperty("kind") TableKind kind,
        @JsonProperty("source") String source,
        @JsonProperty("target") @Nullable String target,
        @JsonProperty("creation") @Nullable Creation creation,
        @JsonProperty("reversible") boolean reversible,
        @JsonProperty("sweep") boolean mayHaveOrphans,
        @JsonProperty("notes") List<String> notes,
        @JsonProperty("retention") @Nullable RetentionOptions retention,
        @JsonProperty("exclusive") @Nullable Boolean exclusive,
        @JsonProperty("sweepListedBy") @Nullable String orphansListedBy) {
    /** {@code time} is the epoch until the table exists. */
    public record Creation(
            @JsonProperty("millis") Instant time,
            @JsonProperty("replaced") @Nullable Replaced replaced) {}

    /** The table that Replace drops, with all that is needed to recreate it. */
    public record Replaced(
            @JsonProperty("table") String table,
            @JsonProperty("identity") String identity,
            @JsonProperty("definition") String definition) {}

    public boolean isCreatedByRun() {
        return creation != null;
    }

    public @Nullable Replaced findReplaced() {
        return creation == null ? null : creation.replaced();
    }

    public TableBinding withReplaced(Replaced old) {
        return withTarget(null, new Creation(Instant.EPOCH, old), notes);
    }

    public TableBinding withCreatedTarget(String identity, Instant time, List<String> uncopiedFeatures) {
        return withTarget(identity, new Creation(time, findReplaced()), uncopiedFeatures);
    }

    public TableBinding withoutOrphans() {
        return withTarget(target, creation, notes);
    }

    public TableBinding withRetention(RetentionOptions next) {
        return with(next, exclusive, orphansListedBy);
    }

    public TableBinding withExclusive(boolean next) {
        return with(retention, next, orphansListedBy);
    }

    public TableBinding withOrphansListedBy(String next) {
        return with(retention, exclusive, next);
    }

    private TableBinding withTarget(@Nullable String identity, @Nullable Creation created, List<String> nextNotes) {
        return new TableBinding(
                kind, source, identity, created, reversible, false, nextNotes, retention, exclusive, orphansListedBy);
    }

    private TableBinding with(
            @Nullable RetentionOptions options, @Nullable Boolean isExclusive, @Nullable String listedBy) {
        return new TableBinding(
                kind, source, target, creation, reversible, mayHaveOrphans, notes, options, isExclusive, listedBy);
    }
}
