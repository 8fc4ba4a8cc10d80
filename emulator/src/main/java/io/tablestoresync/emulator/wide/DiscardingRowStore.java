package io.tablestoresync.emulator.wide;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Counts and digests every write, including duplicates, and stores none. A delete counts as a row without columns. */
public final class DiscardingRowStore implements RowStore {
    private final RowStore readable;
    private WideRowDigest digest = WideRowDigest.EMPTY;

    /** Reads are served from {@code readable}, regardless of writes. */
    public DiscardingRowStore(RowStore readable) {
        this.readable = readable;
    }

    @Override
    public Optional<WideRow> get(RowKey key) {
        return readable.get(key);
    }

    @Override
    public Iterator<WideRow> scanRange(RowKey start, RowKey end, boolean backward) {
        return readable.scanRange(start, end, backward);
    }

    @Override
    public synchronized void put(WideRow row) {
        digest = digest.plus(row);
    }

    @Override
    public void remove(RowKey key) {
        put(new WideRow(key, Columns.NONE));
    }

    @Override
    public List<RowKey> computeSplitPoints(long bytes, int limit) {
        return readable.computeSplitPoints(bytes, limit);
    }

    @Override
    public synchronized WideRowDigest computeDigest(Function<WideRow, Optional<WideRow>> visible) {
        return digest;
    }

    synchronized void reset() {
        digest = WideRowDigest.EMPTY;
    }
}
