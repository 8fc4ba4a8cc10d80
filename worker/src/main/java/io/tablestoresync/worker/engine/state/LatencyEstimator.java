package io.tablestoresync.worker.engine.state;

import com.google.common.collect.Comparators;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;

/** A moving average of the time that the state table takes to respond. Leases have to outlast many such calls. */
public final class LatencyEstimator {
    /** Acquiring a target and then a unit takes up to 16 calls in sequence, and a quarter of a lease is left unused. */
    private static final int CALLS_PER_LEASE = 24;

    private static final int SMOOTHING = 8;

    private final AtomicLong averageNanos = new AtomicLong();

    public void record(long nanos) {
        // A slowdown counts sooner than a recovery, because a lease that is too short stops the work.
        averageNanos.updateAndGet(
                average -> average + (nanos - average) / (nanos > average ? SMOOTHING / 2 : SMOOTHING));
    }

    /** The configured lease, or a longer one if the responses are so slow that it would expire before its renewal. */
    public Duration computeLease(TimingConfig timing) {
        return Comparators.max(
                timing.leaseDuration(),
                timing.leaseDuration().dividedBy(2).plusNanos(averageNanos.get() * CALLS_PER_LEASE));
    }
}
