package io.tablestoresync.worker.engine.task;

import com.carrotsearch.hppc.LongLongHashMap;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowFormat;
import java.util.Arrays;
import java.util.BitSet;
import java.util.stream.IntStream;

/**
 * Keeps the changes to each key of a shard in order while different keys are written in parallel. Of several compacted
 * changes in one page only the last is sent.
 */
public final class KeySequencer<R extends RowBatch> {
    private static final long NO_ORDINAL = -1;

    /**
     * The rows of a page, by when they may be written.
     *
     * @param deferred their keys are in a page that is still being written
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Schedule(int[] immediate, int[] deferred) {}

    private final RowFormat<R> format;

    /** The ordinal of the latest change by key hash. The older map is cleared once all its changes are written. */
    private LongLongHashMap latest = new LongLongHashMap();

    private LongLongHashMap older = new LongLongHashMap();
    private long olderEnd;
    private long lastScheduled = NO_ORDINAL;

    public KeySequencer(RowFormat<R> format) {
        this.format = format;
    }

    /**
     * Orders these rows of the next page.
     *
     * @param firstOrdinal the ordinal of the page's row 0
     * @param writtenBefore all changes with a lower ordinal have been acknowledged
     */
    public synchronized Schedule schedule(R changes, int[] rows, long firstOrdinal, long writtenBefore) {
        if (rows.length == 0) {
            return new Schedule(rows, rows);
        }
        long pageStart = firstOrdinal + rows[0];
        evictWritten(pageStart, writtenBefore);
        latest.ensureCapacity(rows.length);
        lastScheduled = firstOrdinal + rows[rows.length - 1];
        BitSet deferred = new BitSet();
        BitSet superseded = new BitSet();
        for (int row : rows) {
            long previous = putOrdinal(format.hashKey(changes, row), firstOrdinal + row);
            if (previous >= pageStart) {
                int earlier = (int) (previous - firstOrdinal);
                // Two keys can share a hash. Then both are written.
                superseded.set(earlier, format.hasSameKey(changes, earlier, row));
                deferred.set(row, deferred.get(earlier));
            } else if (previous >= writtenBefore) {
                deferred.set(row);
            }
        }
        if (deferred.isEmpty() && superseded.isEmpty()) {
            return new Schedule(rows, new int[0]);
        }
        deferred.andNot(superseded);
        IntStream immediate = Arrays.stream(rows).filter(row -> !deferred.get(row) && !superseded.get(row));
        return new Schedule(immediate.toArray(), deferred.stream().toArray());
    }

    /** Frees the maps if nothing is being written, because a worker may have thousands of idle shards. */
    public synchronized void markWritten(long endOrdinal) {
        if (lastScheduled < endOrdinal && !latest.isEmpty()) {
            latest.release();
            older.release();
        }
    }

    private long putOrdinal(long key, long ordinal) {
        int slot = latest.indexOf(key);
        if (latest.indexExists(slot)) {
            return latest.indexReplace(slot, ordinal);
        }
        latest.indexInsert(slot, key, ordinal);
        return older.getOrDefault(key, NO_ORDINAL);
    }

    private void evictWritten(long pageStart, long writtenBefore) {
        if (olderEnd <= writtenBefore) {
            LongLongHashMap emptied = older;
            emptied.clear();
            older = latest;
            olderEnd = pageStart;
            latest = emptied;
        }
    }
}
