package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Looks up the rows of one table in the other, for verification and repair. */
public interface RowLookup<R extends RowBatch> {
    /** Compares transformed source rows with the target, according to the write mode. */
    CompletableFuture<RowDiff> compare(R rows, int[] indexes, DigestDiff candidates, CancellationToken cancellation);

    /** Whether the key of a target row determines the key of its source row. */
    boolean isReversible();

    /** The target rows that the source would not produce. Requires {@link #isReversible}. */
    CompletableFuture<List<Integer>> findExtraRows(
            R targetRows, int[] indexes, DigestDiff candidates, CancellationToken cancellation);
}
