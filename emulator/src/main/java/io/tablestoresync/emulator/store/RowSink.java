package io.tablestoresync.emulator.store;

import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import java.util.List;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** The write side of a time series table. */
public interface RowSink {
    /** Upserts {@code rows} in order and returns the stored copies. */
    List<Row> putRows(List<Row> rows, long nowMicros);

    /** Replaces a series' metadata; null means no metadata. */
    void updateMeta(Series series, UnaryOperator<@Nullable SeriesMeta> change);
}
