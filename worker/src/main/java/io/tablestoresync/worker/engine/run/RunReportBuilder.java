package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import com.google.common.collect.Lists;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Percent;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.Invocation;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunTotals;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.ShardState;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.TableBinding;
import io.tablestoresync.worker.engine.state.TargetLease;
import io.tablestoresync.worker.engine.state.TimeFormat;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.state.WorkUnit;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the {@link Report} of one table's run. */
public record RunReportBuilder(ResolvedJob job) {
    public static final Report NOT_DUE = Report.create(Phase.SKIPPED, Reason.NotDue, "No slot is due yet.");
    public static final Report TAKEN_OVER =
            Report.create(Phase.SKIPPED, Reason.TakenOver, "A later invocation has taken over this run.");

    /** With a greater lag, a run that has reached the present is catching up again. */
    private static final Duration MAX_CAUGHT_UP_LAG = Duration.ofSeconds(60);

    public static Report markAlreadyDone(Report result) {
        String message = "This copy was completed on %s. Set a new rerun value to copy again."
                .formatted(result.completionTime());
        return result.withState(Phase.SKIPPED, Reason.AlreadyDone, message);
    }

    public static Report buildWaiting(RunRequest request) {
        String message = "Waiting for the earlier run of %s/%s to stop.".formatted(request.namespace(), request.name());
        return Report.create(Phase.PENDING, Reason.TargetBusy, message);
    }

    static String describeConflict(TargetLease.Conflict conflict) {
        return conflict.lateWriteDeadline() == null
                ? "Waiting for %s, which is writing %s.".formatted(conflict.job(), conflict.table())
                : "Waiting until %s, because a write of %s had an unknown outcome and may still be committed."
                        .formatted(TimeFormat.format(conflict.lateWriteDeadline()), conflict.job());
    }

    /** {@code rows} of one run, plus those of the earlier runs of its invocation. */
    static RowCounts addEarlierRuns(RunRecord run, RowCounts rows) {
        Invocation invocation = run.owner().invocation();
        return invocation == null ? rows : invocation.earlierRows().plus(rows);
    }

    /** For a run that has a result. */
    Report buildFinal(RunRecord run) {
        RunRecord.RunResult result = requireNonNull(run.result());
        RunRecord.Times times = run.times();
        boolean succeeded = run.hasSucceeded();
        RunTotals totals = run.totals();
        StreamWindow window = run.window();
        long elapsedMillis =
                Duration.between(times.startedAt(), times.updatedAt()).toMillis();
        return new Report(
                succeeded ? Phase.SUCCEEDED : Phase.FAILED,
                requireNonNullElse(result.failure(), Reason.Completed),
                result.message(),
                addEarlierRuns(run, result.rows()),
                succeeded ? Percent.COMPLETE : null,
                succeeded ? result.rows().read() * 1000 / Math.max(1, elapsedMillis) : null,
                run.isComplete() && totals.comparison() != null ? totals.sumDifferences() : null,
                buildTableStatus(run.tables(), totals.copy()),
                TimeFormat.format(times.startedAt()),
                TimeFormat.format(times.updatedAt()),
                getParameters(),
                window == null ? null : buildStreamStatus(window, window.watermark(), null, run.isComplete()),
                null);
    }

    Report buildRunning(RunView view, List<UnitView> units, long rowsPerSecond, Clocks clocks) {
        RunRecord run = view.run();
        StreamWindow window = run.window();
        List<UnitView> shards = listShards(run, units);
        StreamWindow.LowWatermark watermark =
                window == null ? null : window.computeWatermark(Lists.transform(shards, UnitView::checkpoint));
        Duration lag = shards.isEmpty() ? null : computeLag(requireNonNull(window), shards, clocks);

        Optional<Instant> waitEnd = findWaitEnd(view, units, clocks);
        Reason activity = waitEnd.isPresent() ? Reason.Settling : getActivity(run, watermark, lag);
        String message = waitEnd.map(time -> describeWait(run, time)).orElseGet(() -> describeActivity(activity));
        Optional<String> lastError = view.records()
                .flatMap(record -> Stream.ofNullable(record.attempts().lastError()))
                .findFirst();
        Optional<Percent> progress = new ProgressEstimator(job, run, clocks).estimate(units, watermark);
        UnitCounters copied = run.stage() == Stage.SNAPSHOT
                ? UnitView.sumCounters(units)
                : run.totals().copy();
        return new Report(
                Phase.RUNNING,
                lastError.isPresent() ? Reason.Retrying : activity,
                lastError.map(error -> message + " Retrying: " + error).orElse(message),
                addEarlierRuns(run, countRows(run, units)),
                waitEnd.isPresent() ? null : progress.orElse(null),
                rowsPerSecond,
                null,
                buildTableStatus(run.tables(), copied),
                TimeFormat.format(run.times().startedAt()),
                null,
                getParameters(),
                window == null ? null : buildStreamStatus(window, requireNonNull(watermark), lag, false),
                null);
    }

    /** The run's counts, given the units of its current step. */
    RowCounts countRows(RunRecord run, List<UnitView> units) {
        List<UnitView> counted =
                units.stream().filter(view -> isCounted(run, view.unit())).toList();
        return run.totals().copy().plus(UnitView.sumCounters(counted)).rows();
    }

    RowCounts countStoredRows(RunRecord run, RunView view) {
        UnitCounters counted = view.sumCounters(unit -> isCounted(run, unit));
        return run.totals().copy().plus(counted).rows();
    }

    /** Empty unless the current step only waits for time to pass. */
    Optional<Instant> findWaitEnd(RunView view, List<UnitView> units, Clocks clocks) {
        RunRecord run = view.run();
        if (run.stage() != Stage.REPLICATE) {
            boolean waits = run.stage() == Stage.PREPARE || run.stage() == Stage.CHECK;
            return Optional.ofNullable(run.step().lateWriteDeadline())
                    .filter(deadline -> waits && deadline.isAfter(view.time().getResponseTime()));
        }
        StreamWindow window = requireNonNull(run.window());
        SourceTime end = window.end();
        List<Checkpoint> shards = Lists.transform(listShards(run, units), UnitView::checkpoint);
        SourceTime minWatermark =
                requireNonNullElse(end, clocks.toLatestSourceTime(run.times().updatedAt()));
        boolean unbounded = end == null && job.copy().mode() == Mode.CONTINUOUS;
        if (unbounded || window.computeWatermark(shards).time().isBefore(minWatermark)) {
            return Optional.empty();
        }
        Stream<Instant> replayTimes = shards.stream()
                .flatMap(checkpoint -> Stream.ofNullable(checkpoint.shard()))
                .flatMap(shard -> shard.replays().stream())
                .map(ShardState.Replay::dueAt);
        Instant settledAt =
                end == null ? null : end.plus(job.settings().settleTime()).toInstant();
        return Stream.concat(replayTimes, Stream.ofNullable(settledAt)).max(Comparator.naturalOrder());
    }

    private boolean isCounted(RunRecord run, WorkUnit unit) {
        boolean stepCounts = switch (run.stage()) {
            case SNAPSHOT, REPLICATE, COPY_ATTRIBUTES -> true;
            case DIGEST -> job.copy().mode() == Mode.VERIFY && run.totals().repair() == null;
            default -> false;
        };
        return stepCounts && unit.kind() != WorkUnit.Kind.TARGET;
    }

    private Reason getActivity(RunRecord run, StreamWindow.@Nullable LowWatermark watermark, @Nullable Duration lag) {
        return switch (run.stage()) {
            case SAVE_DEFINITION, PREPARE -> Reason.Preparing;
            case SNAPSHOT, COPY_ATTRIBUTES -> Reason.Copying;
            case SCAN_ORPHANS -> job.settings().repair() ? Reason.Repairing : Reason.Verifying;
            case REPLICATE ->
                requireNonNull(watermark).caughtUp() && lag != null && lag.toSeconds() <= MAX_CAUGHT_UP_LAG.toSeconds()
                        ? Reason.CaughtUp
                        : Reason.CatchingUp;
            case CHECK, CUTOVER -> job.settings().verify() ? Reason.Verifying : Reason.Copying;
            case DIGEST, COMPARE, FILTER_CHANGED -> Reason.Verifying;
            case REPAIR -> Reason.Repairing;
        };
    }

    private String describeActivity(Reason activity) {
        boolean replicates = activity == Reason.CaughtUp || activity == Reason.CatchingUp;
        CopyConfig copy = job.copy();
        return "%s: %s to %s.".formatted(replicates ? "Replicating" : activity, copy.source(), copy.target());
    }

    private static String describeWait(RunRecord run, Instant end) {
        String cause = run.stage() == Stage.REPLICATE
                ? "late changes and for replays"
                : "a write of unknown outcome, which may still be committed";
        return "Waiting until %s for %s.".formatted(TimeFormat.format(end), cause);
    }

    private static List<UnitView> listShards(RunRecord run, List<UnitView> units) {
        return units.stream()
                .filter(view -> run.stage() == Stage.REPLICATE && view.unit().hasRows())
                .toList();
    }

    /** Each shard is measured at the time that it was last observed, so that the age of a checkpoint is not lag. */
    private static Duration computeLag(StreamWindow window, List<UnitView> shards, Clocks clocks) {
        return shards.stream()
                .filter(view -> !view.checkpoint().done())
                .map(view -> clocks.toLatestSourceTime(view.observedAt())
                        .since(window.computeWatermark(List.of(view.checkpoint()))
                                .time()))
                .reduce(Duration.ZERO, Comparators::max);
    }

    private static StreamStatus buildStreamStatus(
            StreamWindow window, StreamWindow.LowWatermark watermark, @Nullable Duration lag, boolean complete) {
        return new StreamStatus(
                window.from().toString(),
                TimeFormat.formatNullable(complete ? window.getReachedEnd() : window.end()),
                window.isExtended() ? TimeFormat.formatNullable(window.requestedEnd()) : null,
                lag == null ? null : lag.toSeconds(),
                watermark.time().toString(),
                complete ? TimeFormat.formatNullable(window.syncedThrough()) : null,
                window.retention().toSeconds());
    }

    private List<TableStatus> buildTableStatus(TableBinding tables, UnitCounters copied) {
        boolean created = tables.isCreatedByRun() && tables.target() != null;
        boolean replaced = tables.findReplaced() != null;
        String source = job.copy().source().table();
        String target = job.copy().target().table();
        return List.of(TableStatus.of(
                source, target, created && !replaced, created && replaced, copied.series(), tables.notes()));
    }

    private @Nullable Map<String, String> getParameters() {
        return job.parameters().isEmpty() ? null : job.parameters();
    }
}
