package io.tablestoresync.emulator.point;

/**
 * A row's key within its series.
 *
 * @param fieldKeys the field primary keys, in an order-preserving text encoding
 */
public record PointKey(long time, String fieldKeys) implements Comparable<PointKey> {
    public static PointKey minAtTime(long time) {
        return new PointKey(time, "");
    }

    @Override
    public int compareTo(PointKey other) {
        return time != other.time ? Long.compare(time, other.time) : fieldKeys.compareTo(other.fieldKeys);
    }
}
