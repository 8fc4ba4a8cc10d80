package io.tablestoresync.emulator.store;

import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import java.util.Iterator;
import java.util.Optional;

/** The read side of a time series table. */
public interface RowSource {
    /** Returns the series whose sort key is at least {@code sortKey}, in ascending order. */
    Iterable<? extends SeriesData> scanSeries(long sortKey);

    Optional<SeriesData> findSeries(Series series);

    /** Counts and digests the rows whose time is at least {@code begin}. */
    default RowDigest computeDigest(long begin) {
        long rowCount = 0;
        long digest = 0;
        for (SeriesData series : scanSeries(0)) {
            for (Iterator<Row> points = series.scanRows(begin, Long.MAX_VALUE, false); points.hasNext(); rowCount++) {
                digest += points.next().computeHash();
            }
        }
        return new RowDigest(rowCount, digest);
    }
}
