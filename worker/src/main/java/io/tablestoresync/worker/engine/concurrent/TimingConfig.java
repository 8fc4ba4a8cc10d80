package io.tablestoresync.worker.engine.concurrent;

import java.time.Duration;

/**
 * The engine's timeouts and intervals. Tests shorten them.
 *
 * @param leaseDuration how long a renewal holds a unit or a target; the holder stops writing {@link #leaseMargin}
 *     earlier
 * @param checkpointInterval how often offsets are saved and leases are renewed
 * @param retryTimeout how long one request is retried before the attempt fails
 * @param connectTimeout the retry timeout for an endpoint that has never responded
 * @param creationGracePeriod how long a new table may be reported as missing
 * @param tableCheckInterval how often the identity of the tables is verified and their shards are listed
 */
public record TimingConfig(
        Duration leaseDuration,
        Duration checkpointInterval,
        Duration retryTimeout,
        Duration connectTimeout,
        Duration initialBackoff,
        Duration maxBackoff,
        Duration dataTimeout,
        Duration stateTimeout,
        Duration creationGracePeriod,
        Duration tableCheckInterval,
        Stream stream) {

    /**
     * The intervals of stream replication.
     *
     * @param pollInterval the maximum delay between reads of a shard that is caught up
     * @param lateWriteWindow how long after its timeout a request may still be committed
     * @param attributeRefreshInterval how often a continuous run copies series attributes, which are not in the stream
     */
    public record Stream(Duration pollInterval, Duration lateWriteWindow, Duration attributeRefreshInterval) {}

    public static final TimingConfig DEFAULT = new TimingConfig(
            Duration.ofSeconds(12),
            Duration.ofSeconds(2),
            Duration.ofMinutes(3),
            Duration.ofSeconds(8),
            Duration.ofMillis(50),
            Duration.ofSeconds(5),
            Duration.ofSeconds(30),
            Duration.ofSeconds(3),
            Duration.ofMinutes(2),
            Duration.ofSeconds(30),
            new Stream(Duration.ofMillis(800), Duration.ofMinutes(2), Duration.ofMinutes(15)));

    /**
     * Scales the intervals for one of {@code tableCount} concurrently replicated tables. Together they send the state
     * requests and empty reads of at most 100 tables, and stay well below an instance's limit of ten table operations
     * per second.
     */
    public TimingConfig scaleForTables(int tableCount, int workerCount) {
        int factor = (tableCount + 99) / 100;
        Duration pollInterval = stream.pollInterval().multipliedBy(factor);
        return new TimingConfig(
                leaseDuration.multipliedBy(factor),
                checkpointInterval.multipliedBy(factor),
                retryTimeout,
                connectTimeout,
                initialBackoff,
                maxBackoff,
                dataTimeout,
                stateTimeout,
                creationGracePeriod,
                tableCheckInterval.multipliedBy((tableCount * workerCount + 49) / 50),
                new Stream(pollInterval, stream.lateWriteWindow(), stream.attributeRefreshInterval()));
    }

    /** The final part of a lease, which the holder leaves unused to allow for in-flight writes and clock skew. */
    public Duration leaseMargin() {
        return leaseDuration.dividedBy(4);
    }
}
