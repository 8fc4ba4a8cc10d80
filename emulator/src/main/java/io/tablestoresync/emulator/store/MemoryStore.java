package io.tablestoresync.emulator.store;

import io.tablestoresync.emulator.point.KeySchema;
import io.tablestoresync.emulator.point.PointKey;
import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Stores a table's rows on the heap, with series ordered by a salted hash. */
public final class MemoryStore implements RowSource, RowSink {
    private final KeySchema schema;
    private final long salt;
    private final NavigableMap<Long, StoredSeries> seriesBySortKey = new ConcurrentSkipListMap<>();

    public MemoryStore(KeySchema schema, long salt) {
        this.schema = schema;
        this.salt = salt;
    }

    @Override
    public Iterable<? extends SeriesData> scanSeries(long sortKey) {
        return seriesBySortKey.tailMap(sortKey, true).values();
    }

    @Override
    public Optional<SeriesData> findSeries(Series series) {
        return Optional.ofNullable(seriesBySortKey.get(series.getSortKey(salt)));
    }

    @Override
    public List<Row> putRows(List<Row> rows, long nowMicros) {
        List<Row> storedRows = new ArrayList<>(rows.size());
        StoredSeries stored = null;
        for (Row row : rows) {
            if (stored == null || stored.series.getHash() != row.series().getHash()) {
                stored = findOrAdd(row.series());
            }
            Row detached = row.detach(stored.series);
            stored.rows.put(schema.buildPointKey(row), detached);
            storedRows.add(detached);
        }
        return storedRows;
    }

    @Override
    public synchronized void updateMeta(Series series, UnaryOperator<@Nullable SeriesMeta> change) {
        StoredSeries stored = findOrAdd(series);
        stored.meta = change.apply(stored.meta);
    }

    private StoredSeries findOrAdd(Series series) {
        return seriesBySortKey.computeIfAbsent(series.getSortKey(salt), sortKey -> new StoredSeries(sortKey, series));
    }

    private static final class StoredSeries implements SeriesData {
        private final long sortKey;
        private final Series series;
        private final NavigableMap<PointKey, Row> rows = new ConcurrentSkipListMap<>();
        private volatile @Nullable SeriesMeta meta;

        StoredSeries(long sortKey, Series series) {
            this.sortKey = sortKey;
            this.series = series;
        }

        @Override
        public long getSortKey() {
            return sortKey;
        }

        @Override
        public Series getSeries() {
            return series;
        }

        @Override
        public @Nullable SeriesMeta getMeta() {
            return meta;
        }

        @Override
        public Iterator<Row> scanRows(long begin, long end, boolean backward) {
            var range = rows.subMap(PointKey.minAtTime(begin), true, PointKey.minAtTime(Math.max(begin, end)), false);
            return (backward ? range.descendingMap() : range).values().iterator();
        }
    }
}
