package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.resolve.RunSettings;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.UnitRecord;
import java.util.List;
import java.util.Optional;

/**
 * Fails a run that makes no progress. Attempts are counted in the state store, which may itself be what fails, so each
 * worker also limits a stall to the time that all attempts would have taken.
 */
final class StallDetector {
    private final int maxAttempts;
    private final long maxStallNanos;
    private final long maxPollNanos;
    private Object lastProgress = List.of();
    private long stalledNanos;
    private long lastCheckNanos;
    private String lastError = "";
    private int claimCount;
    private long lastClaimNanos;
    private boolean paused;

    StallDetector(RunSettings settings, TimingConfig timing, long nowNanos) {
        maxAttempts = settings.attempts();
        maxStallNanos = timing.retryTimeout()
                .plus(timing.dataTimeout())
                .plus(settings.retryInterval())
                .multipliedBy(maxAttempts)
                .toNanos();
        maxPollNanos = timing.leaseDuration().toNanos();
        lastCheckNanos = nowNanos;
    }

    /** Waiting for a conflicting job is not a stall. */
    void recordPoll(RunView view, boolean hasConflict) {
        RunRecord.Step step = view.run().step();
        Object progress =
                List.of(step, view.records().map(UnitRecord::checkpoint).toList());
        if (hasConflict || !progress.equals(lastProgress)) {
            lastProgress = progress;
            stalledNanos = 0;
            lastError = "";
        }
        int currentClaimCount = view.records().mapToInt(UnitRecord::claimCount).sum();
        if (currentClaimCount != claimCount) {
            claimCount = currentClaimCount;
            lastClaimNanos = lastCheckNanos;
        }
        // A task on a whole table has no checkpoints, and its calls have their own timeouts. It is stalled only
        // while it is not running, or restarts repeatedly.
        paused = step.sourceUnits() + step.targetUnits() == 0
                && !view.findLeaseHolders(view.time().getResponseTime()).isEmpty()
                && lastCheckNanos - lastClaimNanos > maxPollNanos;
    }

    void recordError(ServiceException error) {
        lastError = requireNonNull(error.getMessage());
        paused = false;
    }

    /** Time for which this process was suspended does not count, because other workers may have made progress. */
    Optional<RunFailure> check(long nowNanos) {
        stalledNanos += paused ? 0 : Math.min(nowNanos - lastCheckNanos, maxPollNanos);
        lastCheckNanos = nowNanos;
        return stalledNanos > maxStallNanos
                ? Optional.of(FailurePolicy.noProgress(maxAttempts, lastError))
                : Optional.empty();
    }
}
