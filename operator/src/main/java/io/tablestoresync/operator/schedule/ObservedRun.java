package io.tablestoresync.operator.schedule;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.resource.ScheduledRun;
import io.tablestoresync.api.status.Percent;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.Window;
import io.tablestoresync.operator.observe.ContainerExit;
import io.tablestoresync.operator.observe.ObservedJob;
import io.tablestoresync.operator.observe.ProgressMerger;
import io.tablestoresync.operator.resources.ChildMetadata;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The run of one Job of a schedule.
 *
 * @param copyHash the copy hash; null if the Job has been deleted
 * @param endTime null until the run has finished
 */
record ObservedRun(
        String jobName,
        @Nullable String copyHash,
        String startTime,
        Report report,
        @Nullable Instant endTime) {

    static ObservedRun fromJob(ObservedJob job, Optional<ScheduledRun> recorded, Duration startTimeout, Instant now) {
        Report previous = recorded.map(ObservedRun::toReport)
                .orElse(ProgressMerger.createStartingReason(job.getName()).toReport(Phase.PENDING));
        String copyHash = ChildMetadata.getCopyHash(job.job());
        String startTime = job.getCreationTime().toString();
        Optional<Report> outcome = job.findOutcome()
                .or(() -> Optional.of(ContainerExit.SUCCESS_WITHOUT_REPORT).filter(lost -> job.isFinished()));
        Optional<Report> result = outcome.or(() ->
                job.findStartTimeout(startTimeout, now).map(cause -> createStartFailure(job, cause, startTimeout)));
        if (result.isEmpty()) {
            Report progress = new ProgressMerger(job, now).updateReport(previous);
            return new ObservedRun(job.getName(), copyHash, startTime, progress, null);
        }
        Report report = ProgressMerger.mergeReports(previous, result.get());
        Instant endTime = outcome.isPresent() ? job.findEndTime().orElse(now) : now;
        return new ObservedRun(job.getName(), copyHash, startTime, report, endTime);
    }

    static ObservedRun fromDeletedJob(ScheduledRun run, Instant now) {
        String message = "Job %s was deleted before it finished. The next run resumes from its checkpoint."
                .formatted(run.jobName());
        Report report = toReport(run).withState(Phase.FAILED, Reason.JobFailed, message);
        return new ObservedRun(run.jobName(), null, run.startTime(), report, now);
    }

    ScheduledRun toScheduledRun() {
        return new ScheduledRun(
                jobName,
                report.phase(),
                report.reason().name(),
                report.message(),
                startTime,
                endTime == null ? null : endTime.toString(),
                report.rows(),
                Objects.toString(report.progress(), null),
                report.verification(),
                Window.of(report.stream()),
                report.parameters(),
                report.tables(),
                report.tableCounts());
    }

    private static Report createStartFailure(ObservedJob job, StatusReason cause, Duration startTimeout) {
        String message = "Job %s did not start within %s, and is deleted so that later runs can start. %s"
                .formatted(job.getName(), Durations.format(startTimeout), cause.message());
        return new StatusReason(cause.reason(), message).toReport(Phase.FAILED);
    }

    private static Report toReport(ScheduledRun run) {
        StatusReason cause = StatusReason.parse(run.reason(), run.message());
        Window window = run.window();
        StreamStatus stream = window == null
                ? null
                : new StreamStatus(window.from(), window.to(), window.requestedTo(), null, null, null, 0);
        return new Report(
                run.phase(),
                cause.reason(),
                cause.message(),
                run.rows(),
                run.progress() == null ? null : Percent.parse(run.progress()),
                null,
                run.verification(),
                run.tables(),
                null,
                null,
                run.parameters(),
                stream,
                run.tableCounts());
    }
}
