package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Schema operations and preflight checks for one source table and its target. */
public interface TableAdmin {
    TableDescriptor source();

    /** The descriptor for a target that does not exist yet. */
    TableDescriptor deriveTarget();

    /** Notes on features of the source that {@link #deriveTarget} omits. */
    List<String> listUncopiedFeatures(CancellationToken cancellation);

    /** Rejects a target whose schema would lose data, unless {@code target.allow} accepts that loss. */
    void checkTarget(TableDescriptor target);

    /** Rejects mappings that do not fit a sample of the source's rows. */
    default void checkMappings(CancellationToken cancellation) {}

    /**
     * Like {@link #checkTarget}, for losses that depend on the rows.
     *
     * @param since the write time of the oldest change to replicate; null if the run takes a snapshot
     */
    void checkRows(TableDescriptor target, @Nullable SourceTime since, CancellationToken cancellation);

    /** For a dry run: losses and errors that no check can confirm without a write. */
    default List<String> getWriteWarnings(TableDescriptor target) {
        return List.of();
    }

    /** What to do about a source that has no stream. */
    default String getNoStreamAdvice() {
        return "Use mode: Full.";
    }

    /** Idempotent: returns the existing table if an earlier attempt or another worker created it. */
    TableDescriptor createTarget(TableDescriptor expected, CancellationToken cancellation);

    /** Applies the options of {@code expected} that would have obstructed the copy. */
    void finalizeTarget(TableDescriptor expected, TableDescriptor created, CancellationToken cancellation);

    /** {@code target} with each retention option raised to the source's, unless {@code target.create} sets it. */
    TableDescriptor raiseRetention(TableDescriptor target);

    void updateRetention(TableDescriptor current, TableDescriptor raised, CancellationToken cancellation);

    /** The input of {@link #parseDefinition}. Rejects a table that could not be recreated from it. */
    String serializeDefinition(TableDescriptor target, CancellationToken cancellation);

    TableDescriptor parseDefinition(String serialized);

    /** A single attempt. A table that does not exist is not an error. */
    void dropTarget(CancellationToken cancellation);

    RowPipeline<?> createPipeline(TableDescriptor target);
}
