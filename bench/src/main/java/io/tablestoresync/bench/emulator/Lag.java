package io.tablestoresync.bench.emulator;

/** The replication lag of {@code count} rows, from the source write to the target write. */
public record Lag(long count, double p50Millis, double p99Millis, double maxMillis) {}
