package io.tablestoresync.worker.engine.connector;

/** Operations on rows that need no I/O. Only the two transform methods take rows in the source's schema. */
public interface RowFormat<R extends RowBatch> {
    /** The result is valid until the page of {@code rows} is closed. */
    TransformResult<R> transform(R rows);

    /** Changes outside the selection count as filtered. */
    TransformResult<R> transformChanges(R changes, int[] indexes);

    /** Returns indexes of which, for each key, the last has the effect of all the given changes to that key. */
    int[] compact(R changes, int[] indexes);

    /** The rows of a page of the target that can have come from this source's selection. */
    int[] selectOwnedRows(R targetRows);

    long hashKey(R rows, int index);

    boolean hasSameKey(R rows, int index, int otherIndex);

    DecodedRow decode(R rows, int index);

    /** Omits data older than {@code horizonMicros}, which may expire before the other table is read. */
    void addToDigest(R rows, int[] indexes, long horizonMicros, Digest.Builder digest);
}
