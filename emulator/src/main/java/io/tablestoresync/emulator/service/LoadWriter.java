package io.tablestoresync.emulator.service;

/** Writes the changes of a live load to one table. */
@FunctionalInterface
public interface LoadWriter {
    /** Applies a prefix of the changes numbered {@code [first, end)} as one write, and returns its length. */
    long writeChanges(long first, long end, RequestContext context);
}
