package io.tablestoresync.emulator.synthetic;

import com.google.common.math.LongMath;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.stream.KeyRange;
import io.tablestoresync.emulator.timeseries.PointLog;
import org.jspecify.annotations.Nullable;

/** The backlogs of a generated time series table, interleaved by time across its series. */
final class PointBacklogFactory {
    private static final int CACHE_SIZE = 1 << 16;

    private record CacheEntry(long seriesIndex, Series series) {}

    private final GeneratedSource source;
    private final PointLog log;

    // Consecutive records belong to different series, and building a series costs more than encoding a row.
    // The entries are immutable, so threads share them without a lock.
    private final @Nullable CacheEntry[] cache = new CacheEntry[CACHE_SIZE];

    PointBacklogFactory(GeneratedSource source, PointLog log) {
        this.source = source;
        this.log = log;
    }

    Backlog createBacklog(KeyRange keys) {
        long endSortKey = LongMath.saturatedAdd(keys.last(), 1);
        var rows = new Interleaving(source, source.findFirstIndex(keys.first()), source.findFirstIndex(endSortKey));
        return new Backlog(rows.size(), index -> {
            Interleaving.Slot slot = rows.getSlot(index);
            return log.createPut(
                    source.getGenerator().createRow(getSeriesAt(slot.seriesIndex()), slot.pointIndex()),
                    source.getSortKeyAt(slot.seriesIndex()));
        });
    }

    private Series getSeriesAt(long seriesIndex) {
        int index = (int) (seriesIndex % CACHE_SIZE);
        CacheEntry cached = cache[index];
        if (cached == null || cached.seriesIndex() != seriesIndex) {
            cached = new CacheEntry(seriesIndex, source.getSeriesAt(seriesIndex));
            cache[index] = cached;
        }
        return cached.series();
    }
}
