package io.tablestoresync.emulator.wide;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.function.Function;

/** Stores rows on the heap. */
final class MemoryRowStore implements RowStore {
    private final NavigableMap<RowKey, WideRow> rows = new ConcurrentSkipListMap<>();

    @Override
    public Optional<WideRow> get(RowKey key) {
        return Optional.ofNullable(rows.get(key));
    }

    @Override
    public Iterator<WideRow> scanRange(RowKey start, RowKey end, boolean backward) {
        return (backward ? rows.descendingMap() : rows)
                .subMap(start, true, end, false)
                .values()
                .iterator();
    }

    @Override
    public void put(WideRow row) {
        rows.put(row.key(), row);
    }

    @Override
    public void remove(RowKey key) {
        rows.remove(key);
    }

    @Override
    public List<RowKey> computeSplitPoints(long bytes, int limit) {
        List<RowKey> points = new ArrayList<>();
        RowKey last = null;
        long splitBytes = 0;
        for (WideRow row : rows.values()) {
            if (last != null && splitBytes >= bytes && points.size() < limit) {
                points.add(SplitPoints.findSeparator(last, row.key()));
                splitBytes = 0;
            }
            splitBytes += row.getDataSize();
            last = row.key();
        }
        return points;
    }

    @Override
    public WideRowDigest computeDigest(Function<WideRow, Optional<WideRow>> visible) {
        return WideRowDigest.of(
                rows.values().stream().map(visible).flatMap(Optional::stream).iterator());
    }
}
