package io.tablestoresync.emulator.store;

import io.tablestoresync.emulator.point.Row;
import java.util.List;

/** A row count and the order-independent sum of the row hashes. */
public record RowDigest(long rowCount, long hashSum) {
    public static final RowDigest EMPTY = new RowDigest(0, 0);

    public static RowDigest of(List<Row> rows) {
        long hashSum = 0;
        for (Row row : rows) {
            hashSum += row.computeHash();
        }
        return new RowDigest(rows.size(), hashSum);
    }

    public RowDigest plus(RowDigest other) {
        return new RowDigest(rowCount + other.rowCount, hashSum + other.hashSum);
    }
}
