package io.tablestoresync.worker.engine.connector;

/** Orders the changes to a key, and tells them apart. {@code writeTime} is in microseconds. */
public record Sequence(int epoch, long writeTimeMicros, int rowIndex) {
    public static final Sequence NONE = new Sequence(0, 0, 0);
}
