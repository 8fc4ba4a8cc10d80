package io.tablestoresync.worker.engine.connector;

import java.util.List;

/**
 * Source rows after transformation. They keep their indexes in the page.
 *
 * @param selected the indexes of the rows to write to the target, in order
 * @param rejected the rows that cannot be transformed
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record TransformResult<R extends RowBatch>(
        R rows, int[] selected, int filteredCount, List<RejectedRow> rejected) {
    public static <R extends RowBatch> TransformResult<R> unchanged(R rows, int[] selected) {
        return new TransformResult<>(rows, selected, 0, List.of());
    }
}
