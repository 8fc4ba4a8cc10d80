package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.resolve.InvalidSpecException;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.RunSettings;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.state.UnitRecord;
import io.tablestoresync.worker.engine.task.RetentionCheck;
import io.tablestoresync.worker.engine.task.TokenRejectedException;
import java.time.Duration;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides when an unfinished run has failed, and words the failure. */
public final class FailurePolicy {
    private static final Logger LOG = LoggerFactory.getLogger(FailurePolicy.class);
    private static final long MIN_PERCENT_SAMPLE_ROWS = 10_000;

    private FailurePolicy() {}

    /** {@code counters} are those of the current step, with the rows rejected beyond the checkpoints. */
    static Optional<RunFailure> evaluate(ResolvedJob job, RunView view, UnitCounters counters, Clocks clocks) {
        RunSettings settings = job.settings();
        RunRecord run = view.run();
        UnitCounters total =
                run.stage() == Stage.REPAIR ? counters : run.totals().copy().plus(counters);
        RowCounts rows = total.rows();
        // An unbounded run cannot postpone a percentage limit until its end.
        boolean unbounded = job.copy().mode() == Mode.CONTINUOUS && run.stage() == Stage.REPLICATE;
        if (unbounded
                ? settings.errorLimit().isExceededBy(rows.rejected(), Math.max(rows.read(), MIN_PERCENT_SAMPLE_ROWS))
                : settings.errorLimit().isExceededBy(rows.rejected())) {
            return Optional.of(rowsRejected(job.copy(), total));
        }

        StreamWindow window = run.window();
        SourceTime sourceNow = clocks.toLatestSourceTime(clocks.now());
        if (window != null && run.stage().isSnapshot() && window.from().isBefore(window.getOldestRetained(sourceNow))) {
            return Optional.of(RetentionCheck.retentionExceeded(job.copy().source(), window, window.from(), sourceNow));
        }

        // A job of many tables has one elapsed time for all of them.
        boolean timed = run.owner().jobRunId() == null && !view.isStepDone();
        Duration elapsed = Duration.between(run.times().startedAt(), clocks.now())
                .minus(run.times().idleTime());
        return checkTimeout(settings, timed ? elapsed : Duration.ZERO)
                .or(() -> view.records()
                        .map(UnitRecord::attempts)
                        .filter(attempts -> attempts.failedCount() >= settings.attempts())
                        .findFirst()
                        .map(attempts -> noProgress(attempts.failedCount(), attempts.lastError())));
    }

    public static Optional<RunFailure> checkTimeout(RunSettings settings, Duration elapsed) {
        return Optional.ofNullable(settings.timeout())
                .filter(timeout -> elapsed.compareTo(timeout) > 0)
                .map(timeout -> new RunFailure(
                        Reason.Timeout,
                        ("The run did not finish within its timeout of %s. Raise the timeout, or set a new rerun value, to"
                                        + " resume from the checkpoint.")
                                .formatted(Durations.format(timeout))));
    }

    public static RunFailure superseded() {
        return new RunFailure(Reason.Superseded, "A later generation of this resource has taken over the run.");
    }

    /** {@code summary} says how many rows were rejected. */
    public static RunFailure errorLimitExceeded(String summary) {
        return new RunFailure(
                Reason.RowsRejected,
                summary + ", which is over errorLimit. tablestore-sync rejects lists the keys. Remove the cause"
                        + " and set a new rerun value, or raise errorLimit.");
    }

    public static RunFailure toFailure(Throwable error) {
        if (error instanceof RunFailure failure) {
            return failure;
        }
        if (error instanceof ServiceException service) {
            return service.toFailure();
        }
        if (error instanceof InvalidSpecException) {
            return new RunFailure(Reason.InvalidSpec, requireNonNull(error.getMessage()));
        }
        // The message of a library's exception could quote a row.
        String type = error.getClass().getName();
        LOG.error("{} at {}", type, Arrays.toString(error.getStackTrace()));
        return new RunFailure(
                Reason.InternalError,
                "The worker failed with %s. The checkpoint is intact, and the log has the stack trace."
                        .formatted(type));
    }

    public static String formatCount(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }

    static RunFailure noProgress(int attemptCount, @Nullable String lastError) {
        return new RunFailure(
                Reason.NoProgress,
                "No progress in %s. %s Set a new rerun value to resume from the checkpoint."
                        .formatted(formatCount(attemptCount, "attempt"), lastError));
    }

    static RunFailure rowsRejected(CopyConfig copy, UnitCounters counters) {
        return errorLimitExceeded("%s rejected %s (%s)"
                .formatted(copy.target(), formatCount(counters.rows().rejected(), "row"), counters.firstReject()));
    }

    static RunFailure orphansRemain(CopyConfig copy, long rowCount) {
        return new RunFailure(
                Reason.DeletedRowsRemain,
                ("%s has %s that %s lacks, which may have been deleted while no run was replicating."
                                + " tablestore-sync rejects lists the keys. To delete them, set verify: true, repair: true"
                                + " and a new rerun value. To keep them, set target.allow: [ExtraRows].")
                        .formatted(copy.target(), formatCount(rowCount, "row"), copy.source()));
    }

    static RunFailure orphansUndetectable(CopyConfig copy) {
        return new RunFailure(
                Reason.DeletedRowsRemain,
                ("%s may have rows that were deleted from %s while no run was replicating, and its key does"
                                + " not identify them. Copy to a new table, use writeMode: Replace, or keep them with"
                                + " target.allow: [ExtraRows].")
                        .formatted(copy.target(), copy.source()));
    }

    /** For a step that has read all its rows. */
    static boolean exceedsErrorLimit(ResolvedJob job, RowCounts rows) {
        return job.settings().errorLimit().isExceededBy(rows.rejected(), rows.read());
    }

    /** Whether another attempt at the unit could succeed. */
    static boolean isRetryable(Throwable error) {
        return error instanceof TokenRejectedException
                || (error instanceof ServiceException service
                        && service.getKind().isRetryable());
    }
}
