package io.tablestoresync.worker.engine.state;

import static com.google.common.collect.Comparators.max;

import com.fasterxml.jackson.annotation.JsonProperty;
import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The lease and checkpoint of one {@link WorkUnit}.
 *
 * @param holder the worker that leases it, or null
 * @param leaseUntil when the lease ends, or ended
 * @param epoch that of the step when this was written
 * @param lateWriteDeadline a timed-out write of this unit may be committed until then
 */
public record UnitRecord(
        @JsonProperty("holder") @Nullable String holder,
        @JsonProperty("leaseUntil") Instant leaseUntil,
        @JsonProperty("claims") int claimCount,
        @JsonProperty("epoch") int epoch,
        @JsonProperty("checkpoint") Checkpoint checkpoint,
        @JsonProperty("attempts") Attempts attempts,
        @JsonProperty("lateWritesUntil") Instant lateWriteDeadline) {
    /** The failed attempts since the unit last exceeded {@code maxProgress}, which survives starting over. */
    public record Attempts(
            @JsonProperty("failed") int failedCount,
            @JsonProperty("furthest") long maxProgress,
            @JsonProperty("notBefore") Instant notBefore,
            @JsonProperty("lastError") @Nullable String lastError) {
        static final Attempts NONE = new Attempts(0, 0, Instant.EPOCH, null);

        Attempts afterCheckpoint(Checkpoint checkpoint) {
            return checkpoint.progress() > maxProgress || checkpoint.done()
                    ? new Attempts(0, checkpoint.progress(), Instant.EPOCH, null)
                    : this;
        }
    }

    static final UnitRecord UNCLAIMED =
            new UnitRecord(null, Instant.EPOCH, 0, 0, Checkpoint.START, Attempts.NONE, Instant.EPOCH);

    public boolean isLeasedAt(Instant now) {
        return holder != null && now.isBefore(leaseUntil);
    }

    public UnitRecord claim(String workerId, Instant until, Duration lateWriteWindow) {
        Instant deadline = computeLateWriteDeadline(lateWriteWindow);
        return new UnitRecord(workerId, until, claimCount + 1, epoch, checkpoint, attempts, deadline);
    }

    /** With a null {@code nextHolder}, this releases the unit at {@code until}. */
    public UnitRecord withCheckpoint(@Nullable String nextHolder, Instant until, Checkpoint next, Instant lateWrites) {
        Instant deadline = max(lateWriteDeadline, lateWrites);
        return new UnitRecord(nextHolder, until, claimCount, epoch, next, attempts.afterCheckpoint(next), deadline);
    }

    public UnitRecord withFailure(String error, Instant notBefore) {
        return with(
                epoch, checkpoint, new Attempts(attempts.failedCount() + 1, attempts.maxProgress(), notBefore, error));
    }

    public UnitRecord restart() {
        return with(epoch, Checkpoint.START, attempts);
    }

    /** A holder that did not release the unit may have had writes in flight. */
    Instant computeLateWriteDeadline(Duration lateWriteWindow) {
        return holder == null ? lateWriteDeadline : max(lateWriteDeadline, leaseUntil.plus(lateWriteWindow));
    }

    /** Resuming a failed run resets the attempts, and may restart a unit that rejected rows. */
    UnitRecord applyEpoch(RunRecord.Step step) {
        if (epoch == step.epoch()) {
            return this;
        }
        boolean restarts =
                epoch < step.retryRejectsFrom() && checkpoint.counters().rows().rejected() > 0;
        return with(step.epoch(), restarts ? Checkpoint.START : checkpoint, Attempts.NONE);
    }

    private UnitRecord with(int nextEpoch, Checkpoint nextCheckpoint, Attempts nextAttempts) {
        return new UnitRecord(
                holder, leaseUntil, claimCount, nextEpoch, nextCheckpoint, nextAttempts, lateWriteDeadline);
    }
}
