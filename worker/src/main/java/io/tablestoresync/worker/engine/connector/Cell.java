package io.tablestoresync.worker.engine.connector;

import org.jspecify.annotations.Nullable;

/**
 * One version of a column, or its deletion. Key columns and the fields of a point have no version.
 *
 * @param value a Long, Double, Boolean, String or ByteString; null for a deletion
 * @param version in milliseconds, or {@link #NO_VERSION}, which in a deletion means all versions
 */
public record Cell(String name, @Nullable Object value, long version) {
    public static final long NO_VERSION = Long.MIN_VALUE;

    public static Cell of(String name, Object value) {
        return new Cell(name, value, NO_VERSION);
    }

    public static Cell deleteAllVersions(String name) {
        return new Cell(name, null, NO_VERSION);
    }

    public Cell withoutVersion() {
        return new Cell(name, value, NO_VERSION);
    }

    public boolean isDelete() {
        return value == null;
    }
}
