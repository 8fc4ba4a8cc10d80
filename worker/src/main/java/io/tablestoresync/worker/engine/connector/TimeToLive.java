package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.api.resolve.Durations;
import java.time.Duration;

/** A time to live. Age is taken to run from a point's own time. */
public record TimeToLive(long seconds) {
    public static final TimeToLive FOREVER = new TimeToLive(Long.MAX_VALUE);

    /** The service writes -1 for no limit. */
    public static TimeToLive ofSeconds(int timeToLive) {
        return timeToLive <= 0 ? FOREVER : new TimeToLive(timeToLive);
    }

    public boolean isFinite() {
        return !equals(FOREVER);
    }

    public TimeToLive min(TimeToLive other) {
        return other.seconds < seconds ? other : this;
    }

    /** The time of the oldest point that is still visible at this moment. */
    public long computeHorizonMicros(long atMillis) {
        return isFinite() ? Math.max(0, (atMillis - seconds * 1000) * 1000) : 0;
    }

    @Override
    public String toString() {
        return isFinite() ? Durations.format(Duration.ofSeconds(seconds)) : "unlimited";
    }
}
