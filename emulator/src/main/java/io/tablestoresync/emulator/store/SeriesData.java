package io.tablestoresync.emulator.store;

import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import java.util.Iterator;
import org.jspecify.annotations.Nullable;

/** One series of a table: its points, its metadata, or both. */
public interface SeriesData {
    /** Returns its sort key in the table, from 0 to {@link Long#MAX_VALUE}. Splits are ranges of sort keys. */
    long getSortKey();

    Series getSeries();

    @Nullable
    SeriesMeta getMeta();

    /** Returns the rows with a time in {@code [begin, end)}, ordered by time and then field keys. */
    Iterator<Row> scanRows(long begin, long end, boolean backward);
}
