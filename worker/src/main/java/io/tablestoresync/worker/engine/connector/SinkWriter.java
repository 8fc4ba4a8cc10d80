package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/**
 * Writes to the target. A future completes once no request uses the rows any more, and normally only if every given row
 * is accounted for.
 */
public interface SinkWriter<R extends RowBatch> {
    CompletableFuture<RowCounts> write(R rows, int[] indexes, WriteListener listener, CancellationToken cancellation);

    /** Deletes this source's data from rows read from the target. Called only if the source {@code hasDeletes}. */
    default CompletableFuture<RowCounts> delete(
            R targetRows, List<Integer> indexes, WriteListener listener, CancellationToken cancellation) {
        throw new UnsupportedOperationException("the source has no deletes");
    }
}
