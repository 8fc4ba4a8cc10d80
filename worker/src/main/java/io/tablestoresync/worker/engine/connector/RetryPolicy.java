package io.tablestoresync.worker.engine.connector;

import com.google.common.collect.Comparators;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.concurrent.EventLog;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/**
 * Exponential backoff with jitter, up to {@link TimingConfig#retryTimeout}. All retries of a worker go through it, so
 * it also logs them and detects persistent errors.
 */
public final class RetryPolicy {
    private static final Duration PERSISTENT_AFTER = Duration.ofSeconds(10);
    private static final Duration LOG_INTERVAL = Duration.ofSeconds(10);

    /** {@code expiry} is when the next attempt should have completed. A further failure replaces the record. */
    private record PersistentError(ServiceException error, Deadline expiry) {}

    private final TimingConfig timing;
    private final EventLog log = new EventLog();
    private final Map<String, Deadline> nextLogByCode = new ConcurrentHashMap<>();
    private final LongAdder retryCount = new LongAdder();
    private volatile @Nullable PersistentError persistentError;

    public RetryPolicy(TimingConfig timing) {
        this.timing = timing;
    }

    public <T> T call(CancellationToken cancellation, Supplier<T> attempt) {
        return call(cancellation, error -> false, attempt);
    }

    /** Retries errors of a retryable kind, and those that {@code alsoRetryable} accepts. */
    public <T> T call(CancellationToken cancellation, Predicate<ServiceException> alsoRetryable, Supplier<T> attempt) {
        Backoff backoff = createBackoff();
        while (true) {
            try {
                return attempt.get();
            } catch (ServiceException e) {
                if (!e.getKind().isRetryable() && !alsoRetryable.test(e)) {
                    throw e;
                }
                backoff.pause(e, cancellation);
            }
        }
    }

    public Backoff createBackoff() {
        return new Backoff();
    }

    /** A random delay in the upper half of a ceiling that doubles with each failure. */
    public static Duration computeBackoff(Duration initial, Duration max, int failureCount) {
        long ceiling = Math.min(max.toNanos(), initial.toNanos() << Math.min(failureCount, 20));
        return Duration.ofNanos(ThreadLocalRandom.current().nextLong(ceiling / 2, ceiling + 1));
    }

    public long getRetryCount() {
        return retryCount.sum();
    }

    /** The error of an operation that has failed repeatedly for some seconds, and is still being retried. */
    public Optional<ServiceException> findPersistentError() {
        return Optional.ofNullable(persistentError)
                .filter(latest -> !latest.expiry().hasPassed())
                .map(PersistentError::error);
    }

    private void logRetry(ServiceException error) {
        Deadline next = Deadline.after(LOG_INTERVAL);
        Deadline stored = nextLogByCode.merge(error.getCode(), next, (due, later) -> due.hasPassed() ? later : due);
        if (stored.equals(next)) {
            boolean throttled = error.getKind() == ErrorKind.THROTTLED;
            // Other kinds are retried only while a new table is not ready, which is expected.
            log.atLevel(error.getKind().isRetryable() ? Level.WARN : Level.DEBUG, throttled ? "throttled" : "retry")
                    .addKeyValue("code", error.getCode())
                    .addKeyValue("totalRetries", retryCount.sum())
                    .log("{}. {}", throttled ? "Throttled, reducing concurrency" : "Retrying", error.getMessage());
        }
    }

    /** The consecutive failures of one operation. */
    public final class Backoff {
        private int failureCount;
        private long firstFailureNanos;
        private long attemptStartNanos = System.nanoTime();

        private Backoff() {}

        /** Sleeps until the next attempt, or throws {@code error} once the retry timeout has passed. */
        public void pause(ServiceException error, CancellationToken cancellation) {
            boolean neverConnected = error.toFailure().getReason() == Reason.Unreachable;
            Duration delay = computeDelay(error, neverConnected ? timing.connectTimeout() : timing.retryTimeout());
            recordRetry(error, delay);
            cancellation.sleep(delay);
        }

        /** The same for a condition that may be temporary. */
        public void pause(RunFailure failure, CancellationToken cancellation) {
            Duration delay = computeDelay(failure, timing.retryTimeout());
            failureCount++;
            retryCount.increment();
            cancellation.sleep(delay);
        }

        /** For a caller that schedules the next attempt itself, and has its own timeout. Returns the delay. */
        public Duration recordFailure(ServiceException error, Duration maxDelay) {
            Duration delay = computeBackoff(timing.initialBackoff(), maxDelay, failureCount);
            recordRetry(error, delay);
            return delay;
        }

        private Duration computeDelay(RuntimeException error, Duration timeout) {
            Duration remaining = timeout.minus(measureFailingTime());
            if (remaining.isNegative() || remaining.isZero()) {
                throw error;
            }
            return Comparators.min(
                    remaining, computeBackoff(timing.initialBackoff(), timing.maxBackoff(), failureCount));
        }

        private Duration measureFailingTime() {
            if (failureCount == 0) {
                firstFailureNanos = System.nanoTime();
            }
            return Duration.ofNanos(System.nanoTime() - firstFailureNanos);
        }

        private void recordRetry(ServiceException error, Duration delay) {
            Duration threshold =
                    Comparators.min(PERSISTENT_AFTER, timing.retryTimeout().dividedBy(2));
            if (measureFailingTime().compareTo(threshold) >= 0
                    && error.getKind().isRetryable()) {
                Duration attempt = Duration.ofNanos(System.nanoTime() - attemptStartNanos);
                persistentError = new PersistentError(
                        error, Deadline.after(attempt.plus(timing.maxBackoff()).plus(timing.checkpointInterval())));
            }
            attemptStartNanos = System.nanoTime() + delay.toNanos();
            failureCount++;
            retryCount.increment();
            logRetry(error);
        }
    }
}
