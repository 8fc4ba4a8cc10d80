package io.tablestoresync.emulator.server;

import com.google.common.base.Ticker;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;

/** Limits the written rows per second of each access key by computing a delay for each response. */
final class WriteRateLimiter {
    private final Ticker ticker;
    private final Map<String, Long> busyUntilNanos = new ConcurrentHashMap<>();

    WriteRateLimiter(Ticker ticker) {
        this.ticker = ticker;
    }

    Duration reserveRows(String accessKeyId, int rowCount, int rowsPerSecond) {
        if (rowCount == 0 || rowsPerSecond == 0) {
            return Duration.ZERO;
        }
        long nowNanos = ticker.read();
        long costNanos = TimeUnit.SECONDS.toNanos(rowCount) / rowsPerSecond;
        long endNanos = busyUntilNanos.merge(
                accessKeyId,
                nowNanos + costNanos,
                (previousEndNanos, idleEndNanos) -> Math.max(previousEndNanos + costNanos, idleEndNanos));
        return Duration.ofNanos(endNanos - nowNanos);
    }
}
