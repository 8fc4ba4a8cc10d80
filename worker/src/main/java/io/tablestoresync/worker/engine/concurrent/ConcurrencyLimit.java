package io.tablestoresync.worker.engine.concurrent;

import java.util.function.IntConsumer;

/**
 * The adaptive limit on concurrent requests to one instance. It halves on throttling and grows while latency stays near
 * the baseline measured under light load. A distant instance therefore gets the concurrency that its latency requires,
 * and a nearby one no more than is useful.
 */
public final class ConcurrencyLimit {
    static final int INITIAL_LIMIT = 8;
    public static final int MAX_LIMIT = 256;
    private static final double MAX_LATENCY_RATIO = 1.5;

    /** Exceeds the rate that a worker's CPUs can sustain. Multiplied by the latency, it bounds useful concurrency. */
    private static final long MAX_REQUESTS_PER_SECOND =
            4000L * Runtime.getRuntime().availableProcessors();

    private final IntConsumer onChange;
    private volatile int limit = INITIAL_LIMIT;
    private long generation;
    private boolean throttledBefore;
    private int sampleCount;
    private long totalLatencyNanos;
    private long minLatencyNanos = Long.MAX_VALUE;
    private long baselineLatencyNanos = Long.MAX_VALUE;

    public ConcurrencyLimit(IntConsumer onChange) {
        this.onChange = onChange;
        onChange.accept(limit);
    }

    /** Identifies the limit under which a request is sent, so that one burst of throttling halves it only once. */
    public synchronized long getGeneration() {
        return generation;
    }

    public synchronized void recordThrottled(long requestGeneration) {
        if (requestGeneration == generation) {
            generation++;
            throttledBefore = true;
            setLimit(Math.max(1, limit / 2));
        }
    }

    public synchronized void recordSuccess(long latencyNanos) {
        totalLatencyNanos += latencyNanos;
        minLatencyNanos = Math.min(minLatencyNanos, latencyNanos);
        if (++sampleCount < limit) {
            return;
        }
        long meanLatencyNanos = totalLatencyNanos / sampleCount;
        // Reset the baseline under light load, in case the instance has become permanently slower.
        baselineLatencyNanos =
                limit <= INITIAL_LIMIT ? meanLatencyNanos : Math.min(baselineLatencyNanos, meanLatencyNanos);
        boolean saturated = limit >= Math.max(INITIAL_LIMIT, MAX_REQUESTS_PER_SECOND * minLatencyNanos / 1_000_000_000);
        if (saturated || (double) meanLatencyNanos > MAX_LATENCY_RATIO * (double) baselineLatencyNanos) {
            setLimit(Math.max(INITIAL_LIMIT, limit - limit / 8));
        } else {
            setLimit(Math.min(MAX_LIMIT, limit + 1 + limit / (throttledBefore ? 8 : 2)));
        }
    }

    private void setLimit(int newLimit) {
        sampleCount = 0;
        totalLatencyNanos = 0;
        minLatencyNanos = Long.MAX_VALUE;
        limit = newLimit;
        onChange.accept(newLimit);
    }

    public int getLimit() {
        return limit;
    }
}
