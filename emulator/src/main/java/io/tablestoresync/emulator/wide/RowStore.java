package io.tablestoresync.emulator.wide;

import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The storage of a wide table. The table serializes writes; reads run concurrently. */
public interface RowStore {
    Optional<WideRow> get(RowKey key);

    /** Returns the rows in {@code [start, end)}. */
    Iterator<WideRow> scanRange(RowKey start, RowKey end, boolean backward);

    void put(WideRow row);

    void remove(RowKey key);

    /** Returns at most {@code limit} ascending key prefixes, about {@code bytes} of data apart. */
    List<RowKey> computeSplitPoints(long bytes, int limit);

    /** Digests the discarded rows of a discarding store, and otherwise the visible rows. */
    WideRowDigest computeDigest(Function<WideRow, Optional<WideRow>> visible);
}
