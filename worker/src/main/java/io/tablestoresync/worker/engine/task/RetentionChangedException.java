package io.tablestoresync.worker.engine.task;

/** A table's retention differs from what this worker found at its start, so it must inspect both tables again. */
public final class RetentionChangedException extends RuntimeException {
    public RetentionChangedException() {
        super("The time to live or maxVersions of a table has changed.");
    }
}
