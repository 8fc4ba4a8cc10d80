package io.tablestoresync.worker.engine.connector;

import java.util.Arrays;

/** The rows of one page, of either kind of table. They are known by their numbers, and filled again for the next page. */
public interface RowBatch {
    int size();

    /** When the service wrote a stream record, in microseconds; 0 for a row of a scan. */
    long getWriteTimeMicros(int row);

    void clear();

    default int[] allIndexes() {
        int[] rows = new int[size()];
        Arrays.setAll(rows, row -> row);
        return rows;
    }
}
