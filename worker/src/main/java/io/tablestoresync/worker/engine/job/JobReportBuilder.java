package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Ascii;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.run.FailurePolicy;
import io.tablestoresync.worker.engine.run.ResultEvaluator;
import io.tablestoresync.worker.engine.run.RunReportBuilder;
import io.tablestoresync.worker.engine.state.JobRecord;
import io.tablestoresync.worker.engine.state.TimeFormat;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Derives the {@link Report} and the result of a job from those of its tables. */
public record JobReportBuilder(ResolvedJob job, JobRecord record, ReportAggregator aggregator) {
    /** The job has the first of these reasons that any table has. */
    private static final List<Reason> ACTIVITIES = List.of(
            Reason.Retrying,
            Reason.Copying,
            Reason.Repairing,
            Reason.Verifying,
            Reason.Preparing,
            Reason.CatchingUp,
            Reason.TargetBusy,
            Reason.Settling,
            Reason.CaughtUp);

    private static final int MAX_NAMES_LENGTH = 200;

    /** Has the reason of the failed tables if they all have the same, or else {@code TableFailed}. */
    public Optional<RunFailure> findTableFailure() {
        List<TableReport> failed =
                aggregator.tables().stream().filter(TableReport::hasFailed).toList();
        if (failed.isEmpty()) {
            return Optional.empty();
        }
        TableReport first = failed.get(0);
        Reason reason = first.report().reason();
        boolean sameReason = failed.stream().allMatch(table -> table.report().reason() == reason);
        String names = failed.stream().map(TableReport::source).collect(Collectors.joining(", "));
        String list = failed.size() == 1 ? "" : " (" + Ascii.truncate(names, MAX_NAMES_LENGTH, "...") + ")";
        String total = formatTableCount(aggregator.tables().size());
        String cause = first.source() + ": " + first.report().message();
        String message = "%d of %s failed%s. %s".formatted(failed.size(), total, list, cause);
        return Optional.of(new RunFailure(sameReason ? reason : Reason.TableFailed, message));
    }

    /** What the job has left out, with a space before each sentence. */
    public String formatNotes() {
        int droppedCount = aggregator.countTables().dropped();
        String note = record.tableSet().note();
        return (droppedCount == 0 ? "" : " The source no longer has %s.".formatted(formatTableCount(droppedCount)))
                + (note == null ? "" : " " + note);
    }

    Report buildRunning() {
        TableCounts counts = aggregator.countTables();
        Optional<String> busy = streamMessages(Reason.TargetBusy).findFirst();
        if (counts.running() == 0 && busy.isPresent()) {
            return aggregator.buildReport(Phase.PENDING, Reason.TargetBusy, busy.get(), getStartTime(), null);
        }

        boolean continuous = job.copy().mode() == Mode.CONTINUOUS;
        Set<Reason> reasons = aggregator
                .streamReports()
                .map(report -> report.phase() == Phase.PENDING && report.reason() != Reason.TargetBusy
                        ? Reason.Preparing
                        : report.reason())
                .collect(Collectors.toSet());
        Reason activity = ACTIVITIES.stream()
                .filter(reasons::contains)
                .findFirst()
                .orElse(continuous ? Reason.CaughtUp : Reason.Copying);
        // A table's message has the error, or the time at which its wait ends.
        Optional<String> waitMessage = activity == Reason.Retrying || activity == Reason.Settling
                ? streamMessages(activity).max(Comparator.naturalOrder())
                : Optional.empty();
        Optional<String> detail = findTableFailure().map(RunFailure::getMessage).or(() -> waitMessage);
        String tables = formatTableCount(counts.total() - counts.dropped());
        String done = counts.succeeded() == 0 ? "" : ", " + counts.succeeded() + " done";
        String summary = "%s: %s from %s to %s%s."
                .formatted(continuous ? "Replicating" : activity, tables, getSource(), getTarget(), done);
        Reason reason = continuous && counts.failed() > 0 ? Reason.TableFailed : activity;
        return buildReport(
                Phase.RUNNING, reason, summary + detail.map(" "::concat).orElse(""), null);
    }

    /** For a job whose tables have all ended. {@code noFieldKept} is the outcome of that check on their total. */
    JobRecord.JobResult buildResult(Optional<RunFailure> noFieldKept, @Nullable Long snapshotRowCount, Instant now) {
        Optional<RunFailure> tableFailure = findTableFailure();
        if (tableFailure.isPresent()) {
            // A comparison is valid for one point in time, so a rerun compares every table again.
            return new JobRecord.JobResult(
                    buildFailed(tableFailure.get(), now), job.copy().mode() == Mode.VERIFY);
        }
        Optional<RunFailure> failure = noFieldKept.or(this::checkErrorLimit);
        return new JobRecord.JobResult(
                failure.isPresent() ? buildFailed(failure.get(), now) : buildDone(snapshotRowCount, now), true);
    }

    Report buildFailed(RunFailure failure, Instant now) {
        return buildReport(
                Phase.FAILED, failure.getReason(), requireNonNull(failure.getMessage()), TimeFormat.format(now));
    }

    Optional<RunFailure> checkErrorLimit() {
        return Optional.of(aggregator.countRejectsOfHealthyTables())
                .filter(job.settings().errorLimit()::isExceededBy)
                .map(count -> FailurePolicy.errorLimitExceeded("The targets rejected %d rows in all".formatted(count)));
    }

    private Report buildDone(@Nullable Long snapshotRowCount, Instant now) {
        TableCounts counts = aggregator.countTables();
        Report skipped =
                counts.succeeded() == 0 ? aggregator.streamReports().findFirst().orElse(null) : null;
        if (skipped != null) {
            String completionTime = aggregator.findLastCompletionTime().orElse(null);
            Report report = buildReport(Phase.SKIPPED, skipped.reason(), skipped.message(), completionTime);
            return report.reason() == Reason.AlreadyDone ? RunReportBuilder.markAlreadyDone(report) : report;
        }
        String source = formatTableCount(counts.succeeded() + counts.skipped()) + " of " + getSource();
        String summary =
                ResultEvaluator.summarize(job.copy(), aggregator.sumRows(), snapshotRowCount, source, getTarget());
        String verified = aggregator
                .sumVerification()
                .map(differences -> " Verified: %s.".formatted(differences.formatCounts()))
                .orElse("");
        return buildReport(Phase.SUCCEEDED, Reason.Completed, summary + verified, TimeFormat.format(now));
    }

    private Report buildReport(Phase phase, Reason reason, String message, @Nullable String completionTime) {
        return aggregator.buildReport(phase, reason, message + formatNotes(), getStartTime(), completionTime);
    }

    private Stream<String> streamMessages(Reason reason) {
        return aggregator
                .streamReports()
                .filter(report -> report.reason() == reason)
                .map(Report::message);
    }

    private String getStartTime() {
        return TimeFormat.format(record.times().startedAt());
    }

    private String getSource() {
        return job.copy().source().dataSource();
    }

    private String getTarget() {
        return job.copy().target().dataSource();
    }

    private static String formatTableCount(int count) {
        return FailurePolicy.formatCount(count, "table");
    }
}
