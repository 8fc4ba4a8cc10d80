package io.tablestoresync.worker.engine.connector;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import com.google.common.base.Suppliers;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.function.Supplier;

/**
 * A service's clock, as one response reported it. Leases and expiry use it, so the workers' clocks do not matter. The
 * response was dated between {@code sentNanos} and {@code receivedNanos} on the local monotonic clock. All results have
 * millisecond precision, like stored times.
 */
public final class ServiceTime {
    private final Supplier<Instant> responseTime;
    private final long sentNanos;
    private final long receivedNanos;

    /** {@code date} is parsed lazily, because most responses are never asked for it. */
    public ServiceTime(String date, long sentNanos, long receivedNanos) {
        this.responseTime = Suppliers.memoize(() -> Instant.parse(date).truncatedTo(ChronoUnit.MILLIS));
        this.sentNanos = sentNanos;
        this.receivedNanos = receivedNanos;
    }

    public Instant getResponseTime() {
        return responseTime.get();
    }

    /** A lower bound of the service's current time. */
    public Instant now() {
        return getResponseTime().plusMillis(NANOSECONDS.toMillis(System.nanoTime() - receivedNanos));
    }

    /** A lower bound of the time at which the request was sent. The response reflects all earlier writes. */
    public Instant getRequestTime() {
        return getResponseTime().minusMillis(NANOSECONDS.toMillis(receivedNanos - sentNanos) + 1);
    }

    /** The earliest local time at which the service's clock can reach {@code time}. */
    public Deadline toDeadline(Instant time) {
        return new Deadline(
                sentNanos + Duration.between(getResponseTime(), time).toNanos());
    }
}
