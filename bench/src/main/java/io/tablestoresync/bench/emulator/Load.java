package io.tablestoresync.bench.emulator;

import java.time.Duration;

/**
 * Constant-rate writes to a source table during replication.
 *
 * @param rowsPerSecond 0 for an idle table
 * @param seconds the measurement duration, excluding any warm-up
 */
public record Load(int rowsPerSecond, long seconds) {
    public Duration getDuration() {
        return Duration.ofSeconds(seconds);
    }

    public Duration getWarmUpDuration() {
        return getDuration().dividedBy(4);
    }
}
