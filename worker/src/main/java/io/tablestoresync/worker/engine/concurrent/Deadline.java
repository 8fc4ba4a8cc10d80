package io.tablestoresync.worker.engine.concurrent;

import java.time.Duration;

/** A point in time on this process's monotonic clock. */
public record Deadline(long nanos) {
    public static Deadline after(Duration duration) {
        return new Deadline(System.nanoTime() + duration.toNanos());
    }

    public static Deadline now() {
        return after(Duration.ZERO);
    }

    public boolean hasPassed() {
        return System.nanoTime() - nanos >= 0;
    }

    /** Zero once the deadline has passed. */
    public Duration getRemaining() {
        return Duration.ofNanos(Math.max(0, nanos - System.nanoTime()));
    }

    public Deadline minus(Duration duration) {
        return new Deadline(nanos - duration.toNanos());
    }

    public Deadline min(Deadline other) {
        return other.nanos - nanos < 0 ? other : this;
    }
}
