package io.tablestoresync.worker.engine.state;

import io.tablestoresync.worker.engine.connector.SourceTime;
import java.time.Duration;
import java.time.Instant;

/**
 * Simultaneous readings of the state store's clock and the source's. Each is an estimate from the latest response and
 * may be stale, so a conversion gives a bound.
 */
public record Clocks(Instant now, SourceTime sourceNow) {
    /** A smaller difference may only be the error of the estimates. */
    private static final Duration MIN_SKEW = Duration.ofSeconds(1);

    /** A source time that is not before {@code stateTime}. */
    public SourceTime toLatestSourceTime(Instant stateTime) {
        return SourceTime.from(stateTime).max(applySkew(stateTime));
    }

    /** A source time that is not after {@code stateTime}. */
    public SourceTime toEarliestSourceTime(Instant stateTime) {
        return SourceTime.from(stateTime).min(applySkew(stateTime));
    }

    private SourceTime applySkew(Instant stateTime) {
        Duration skew = sourceNow.since(SourceTime.from(now));
        return SourceTime.from(skew.abs().compareTo(MIN_SKEW) < 0 ? stateTime : stateTime.plus(skew));
    }
}
