package io.tablestoresync.worker.engine.concurrent;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.resolve.RunSettings;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** This worker's share of {@code spec.limits}. */
public final class JobLimits {
    /** A page holds at most this many seconds of the rate limit, for an even rate and frequent checkpoints. */
    private static final double MAX_PAGE_SECONDS = 0.2;

    /** The maximum idle time that can be compensated by a burst. */
    private static final long MAX_BURST_NANOS = Duration.ofMillis(100).toNanos();

    private final double rowsPerSecond;
    private final double bytesPerSecond;
    private final int requestsInFlight;
    private final ResizableSemaphore requestPermits = new ResizableSemaphore(1);
    private final ResizableSemaphore rateLock = new ResizableSemaphore(1);
    private final AtomicLong reservedUntilNanos = new AtomicLong(System.nanoTime());
    private volatile int workerCount;

    public JobLimits(RunSettings settings) {
        rowsPerSecond = toRate(settings.rowsPerSecond());
        bytesPerSecond = toRate(settings.bytesPerSecond());
        requestsInFlight = requireNonNullElse(settings.requestsInFlight(), Integer.MAX_VALUE);
        setWorkerCount(settings.workers());
    }

    public void setWorkerCount(int workerCount) {
        this.workerCount = workerCount;
        requestPermits.resize(Math.max(1, requestsInFlight / workerCount));
    }

    public ResizableSemaphore getRequestPermits() {
        return requestPermits;
    }

    public double computeMaxPageRows(double bytesPerRow) {
        return MAX_PAGE_SECONDS / computeCostSeconds(1, bytesPerRow);
    }

    /** Blocks until the rate limits allow {@code rowCount} rows and {@code byteCount} bytes. */
    public void acquire(int rowCount, int byteCount, CancellationToken cancellation) {
        if (computeCostSeconds(rowCount, byteCount) == 0) {
            return;
        }
        // One waiter at a time, so that a changed share applies to the next page rather than after a queue.
        rateLock.acquire(1, cancellation);
        try {
            long nowNanos = System.nanoTime();
            long delayNanos = Math.max(reservedUntilNanos.get() - nowNanos, -MAX_BURST_NANOS)
                    + (long) (computeCostSeconds(rowCount, byteCount) * 1e9);
            reservedUntilNanos.set(nowNanos + delayNanos);
            cancellation.sleep(Duration.ofNanos(delayNanos));
        } finally {
            rateLock.release(1);
        }
    }

    private double computeCostSeconds(int rowCount, double byteCount) {
        return workerCount * Math.max(rowCount / rowsPerSecond, byteCount / bytesPerSecond);
    }

    private static double toRate(@Nullable Long limit) {
        return limit == null ? Double.POSITIVE_INFINITY : limit.doubleValue();
    }
}
