package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import org.jspecify.annotations.Nullable;

/**
 * The components through which the rows of one source table reach its target.
 *
 * @param target reads the target, for verification
 * @param metadata null unless the tables have metadata that neither a snapshot nor the stream contains
 */
public record RowPipeline<R extends RowBatch>(
        SnapshotSource<R> source,
        ChangeSource<R> changes,
        RowFormat<R> format,
        SinkWriter<R> sink,
        SnapshotSource<R> target,
        RowLookup<R> lookup,
        @Nullable MetadataSync<?> metadata) {
    public boolean selectsAnyRow(CancellationToken cancellation) {
        return source.anyPageMatches(rows -> format.transform(rows).selected().length > 0, cancellation);
    }
}
