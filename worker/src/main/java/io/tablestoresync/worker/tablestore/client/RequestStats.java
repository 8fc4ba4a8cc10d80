package io.tablestoresync.worker.tablestore.client;

import java.util.List;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/** Lock-free request counters of one client. */
public final class RequestStats {
    /** The upper bounds of the latency buckets, in seconds. */
    public static final List<Double> LATENCY_BOUNDS_SECONDS =
            List.of(0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1.0, 2.5, 10.0, Double.POSITIVE_INFINITY);

    private final List<LongAdder> buckets =
            Stream.generate(LongAdder::new).limit(LATENCY_BOUNDS_SECONDS.size()).toList();
    private final LongAdder totalLatencyNanos = new LongAdder();
    private final LongAdder sentBytes = new LongAdder();
    private final LongAdder receivedBytes = new LongAdder();
    private final LongAdder failures = new LongAdder();

    void recordRequest(long latencyNanos, int requestBytes, int responseBytes) {
        int bucket = 0;
        while ((double) latencyNanos / 1e9 > LATENCY_BOUNDS_SECONDS.get(bucket)) {
            bucket++;
        }
        buckets.get(bucket).increment();
        totalLatencyNanos.add(latencyNanos);
        sentBytes.add(requestBytes);
        receivedBytes.add(responseBytes);
    }

    void recordFailure() {
        failures.increment();
    }

    /** The non-cumulative request count for each bucket of {@link #LATENCY_BOUNDS_SECONDS}. Upper bounds are inclusive. */
    public List<Long> getBucketCounts() {
        return buckets.stream().map(LongAdder::sum).toList();
    }

    public double getTotalLatencySeconds() {
        return totalLatencyNanos.doubleValue() / 1e9;
    }

    public long getSentBytes() {
        return sentBytes.sum();
    }

    public long getReceivedBytes() {
        return receivedBytes.sum();
    }

    /** Counts requests that failed as a whole, excluding NOT_FOUND and ALREADY_EXISTS errors. */
    public long getFailureCount() {
        return failures.sum();
    }
}
