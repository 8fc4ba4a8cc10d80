package io.tablestoresync.worker.tablestore.codec;

import org.jspecify.annotations.Nullable;

/**
 * Caches decoded series. A stream interleaves series, so every record would otherwise be fully decoded. Threads share
 * it without locking: entries are immutable, and a lost entry is only decoded again.
 */
public final class SeriesCache {
    /** For scans, which never revisit a series. */
    public static final SeriesCache NONE = new SeriesCache(0);

    private record Entry(long hash, SeriesReader.RowPrefix prefix) {}

    private final @Nullable Entry[] entries;

    /** {@code slotCount} must be a power of two. Each series has two candidate slots. */
    public SeriesCache(int slotCount) {
        entries = new Entry[slotCount];
    }

    SeriesReader.@Nullable RowPrefix get(long hash) {
        for (int choice = 0; choice < 2 && entries.length > 0; choice++) {
            Entry entry = entries[getSlotIndex(hash, choice)];
            if (entry != null && entry.hash() == hash) {
                return entry.prefix();
            }
        }
        return null;
    }

    void put(long hash, SeriesReader.RowPrefix prefix) {
        if (entries.length > 0) {
            entries[getSlotIndex(hash, entries[getSlotIndex(hash, 0)] == null ? 0 : 1)] = new Entry(hash, prefix);
        }
    }

    private int getSlotIndex(long hash, int choice) {
        return (int) (hash >>> (32 * choice)) & (entries.length - 1);
    }
}
