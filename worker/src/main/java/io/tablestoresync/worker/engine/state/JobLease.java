package io.tablestoresync.worker.engine.state;

import static com.google.common.collect.Comparators.max;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;

/**
 * The heartbeat of an attempt at a {@link JobRecord}, which all of its workers renew.
 *
 * @param elapsed time during which a worker was present, which counts towards the timeout
 * @param heldUntil a worker may be present until this time
 */
public record JobLease(
        @JsonProperty("attempt") long attempt,
        @JsonProperty("spentMillis") Duration elapsed,
        @JsonProperty("seenAt") Instant renewedAt,
        @JsonProperty("heldUntil") Instant heldUntil) {
    public static JobLease create(long attempt) {
        return new JobLease(attempt, Duration.ZERO, Instant.EPOCH, Instant.EPOCH);
    }

    /** For a worker that has been present since {@code joinedAt}. */
    public JobLease renew(Instant joinedAt, Instant now, Instant until) {
        Duration added = max(Duration.ZERO, Duration.between(max(renewedAt, joinedAt), now));
        return new JobLease(attempt, elapsed.plus(added), max(renewedAt, now), until);
    }
}
