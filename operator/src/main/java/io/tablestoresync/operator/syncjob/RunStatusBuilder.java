package io.tablestoresync.operator.syncjob;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.RunRecord;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Percent;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Retention;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.Window;
import io.tablestoresync.operator.observe.ProgressMerger;
import io.tablestoresync.operator.status.StatusBuilder;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An immutable builder of a SyncJob's status. */
record RunStatusBuilder(
        SyncJobSpec spec,
        Report report,
        @Nullable String jobName,
        @Nullable RunRecord run) implements StatusBuilder<SyncJobStatus> {
    private static final Report INITIAL_REPORT = Report.create(Phase.PENDING, Reason.Starting, "");

    static RunStatusBuilder of(SyncJob syncJob) {
        SyncJobStatus status = syncJob.getStatus();
        StatusReason cause = status.reason() == null
                ? StatusReason.of(INITIAL_REPORT)
                : StatusReason.parse(status.reason(), requireNonNullElse(status.message(), ""));
        Report report = new Report(
                requireNonNullElse(status.phase(), INITIAL_REPORT.phase()),
                cause.reason(),
                cause.message(),
                status.rows(),
                status.progress() == null ? null : Percent.parse(status.progress()),
                status.rowsPerSecond(),
                status.verification(),
                status.tables(),
                status.startTime(),
                null,
                status.parameters(),
                toStreamStatus(status),
                status.tableCounts());
        RunStatusBuilder builder = new RunStatusBuilder(syncJob.getSpec(), report, status.jobName(), status.run());
        // A null lag means that the last poll failed. After a second failure the run's state is unknown.
        return builder.isSteady() && status.lag() == null
                ? builder.withState(Phase.RUNNING, ProgressMerger.PROGRESS_UNAVAILABLE)
                : builder;
    }

    /** Omits the lag, which is valid only in a fresh report. */
    private static StreamStatus toStreamStatus(SyncJobStatus status) {
        Window window = requireNonNullElse(status.window(), new Window(null, null, null));
        Retention retention = status.retention();
        String readThrough = retention == null ? null : retention.readThrough();
        long seconds = retention == null ? 0 : retention.seconds();
        return new StreamStatus(
                window.from(), window.to(), window.requestedTo(), null, readThrough, status.syncedThrough(), seconds);
    }

    boolean isContinuous() {
        return spec.mode() == Mode.CONTINUOUS;
    }

    boolean isFinished() {
        return run != null && run.outcome() != null;
    }

    boolean hasOutcome(Phase phase) {
        return run != null && run.outcome() != null && run.outcome().phase() == phase;
    }

    boolean isSameRun(RunRecord.RunSpec runSpec) {
        return run != null && RunSpecs.isSameRun(run.order(), runSpec);
    }

    /** Whether the state may last for months, or every poll would time out. */
    boolean allowsSlowPolling() {
        return isSteady()
                || (isContinuous() && report.reason() == Reason.TableFailed)
                || report.reason() == Reason.ProgressUnavailable;
    }

    @Override
    public RunStatusBuilder withState(Phase phase, StatusReason cause) {
        return new RunStatusBuilder(spec, report.withState(phase, cause.reason(), cause.message()), jobName, run);
    }

    /** Resets the outage timer, so that each Job gets the full timeout. */
    RunStatusBuilder withJob(@Nullable String name) {
        RunRecord resetRun = run == null ? null : new RunRecord(run.order(), run.started(), null, run.outcome());
        return new RunStatusBuilder(spec, report, name, resetRun);
    }

    /** Preserves the counts if {@code runSpec} continues the same run. */
    RunStatusBuilder withRunSpec(RunRecord.RunSpec runSpec) {
        if (run == null || !isSameRun(runSpec)) {
            return new RunStatusBuilder(spec, INITIAL_REPORT, jobName, new RunRecord(runSpec, false, null, null));
        }
        return run.order().equals(runSpec) ? this : withRun(new RunRecord(runSpec, run.started(), null, null));
    }

    RunStatusBuilder withReport(Report next) {
        return new RunStatusBuilder(spec, next, jobName, run);
    }

    /** Records that a worker is making progress, which also ends an outage. */
    RunStatusBuilder withStarted() {
        return withRun(new RunRecord(requireNonNull(run).order(), true, null, null));
    }

    RunStatusBuilder withUnreachableSince(Instant since) {
        RunRecord current = requireNonNull(run);
        return withRun(new RunRecord(current.order(), current.started(), since.toString(), null));
    }

    RunStatusBuilder withResult(Report reported, Instant now) {
        RunRecord current = requireNonNull(run);
        // The exit code does not distinguish a dry run from a copy.
        Report result = current.order().dryRun() && reported.phase() == Phase.SUCCEEDED
                ? reported.withState(Phase.PLANNED, Reason.Planned, reported.message())
                : reported;
        String time = requireNonNullElse(result.completionTime(), now.toString());
        var outcome = new RunRecord.Outcome(result.phase(), result.reason().name(), result.message(), time);
        return withReport(ProgressMerger.mergeReports(report, result))
                .withFinishedRun(new RunRecord(current.order(), current.started(), null, outcome));
    }

    RunStatusBuilder withFinishedRun(RunRecord finished) {
        RunRecord.Outcome outcome = requireNonNull(finished.outcome());
        return withRun(finished).withState(outcome.phase(), StatusReason.parse(outcome.reason(), outcome.message()));
    }

    @Override
    public boolean runsToCompletion() {
        return true;
    }

    @Override
    public boolean isSteady() {
        return isContinuous() && report.reason() == Reason.CaughtUp;
    }

    @Override
    public Optional<Retention> findRetention() {
        return report.phase().isDone() ? Optional.empty() : Optional.ofNullable(Retention.of(report.stream()));
    }

    @Override
    public SyncJobStatus toStatus(long generation, List<Condition> conditions) {
        RunRecord.Outcome outcome = run == null ? null : run.outcome();
        return new SyncJobStatus(
                generation,
                report.phase(),
                report.reason().name(),
                report.message(),
                report.rows(),
                Objects.toString(report.progress(), null),
                report.rowsPerSecond(),
                PrinterColumns.formatLag(report),
                Window.of(report.stream()),
                report.parameters(),
                report.stream() == null ? null : report.stream().syncedThrough(),
                findRetention().orElse(null),
                report.verification(),
                report.tables(),
                report.tableCounts(),
                report.startTime(),
                outcome != null && outcome.phase() == report.phase() ? outcome.time() : null,
                jobName,
                PrinterColumns.buildSummary(spec, report, run),
                run,
                conditions);
    }

    private RunStatusBuilder withRun(RunRecord next) {
        return new RunStatusBuilder(spec, report, jobName, next);
    }
}
