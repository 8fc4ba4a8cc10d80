package io.tablestoresync.operator.observe;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.Optional;
import java.util.stream.Stream;

/** Merges the progress reports of an unfinished Job's pods. */
public record ProgressMerger(ObservedJob job, Instant now) {
    public static final StatusReason PROGRESS_UNAVAILABLE = new StatusReason(
            Reason.ProgressUnavailable,
            "The pods are running but do not respond on port %d; a NetworkPolicy may block it. The result is still reported."
                    .formatted(PodContract.PORT));

    private static final Duration RESPONSE_TIMEOUT = Duration.ofSeconds(30);
    private static final Comparator<Report> BY_PROGRESS = Comparator.comparing(
                    (Report report) -> report.phase() == Phase.RUNNING)
            .thenComparing(
                    report -> requireNonNullElse(report.rows(), RowCounts.NONE).read())
            .thenComparing(
                    report -> report.progress() == null ? 0 : report.progress().value());

    public static StatusReason createStartingReason(String jobName) {
        return new StatusReason(Reason.Starting, "Waiting for the pods of Job %s.".formatted(jobName));
    }

    /** Keeps the counts of {@code previous} if {@code latest} has none, as before a pod has joined the run. */
    public static Report mergeReports(Report previous, Report latest) {
        boolean ended = latest.phase().isDone() || latest.phase() == Phase.FAILED;
        // A dry run's report has tables but no counts.
        boolean hasDetails = latest.rows() != null || (ended && latest.tables() != null);
        return hasDetails ? latest : previous.withState(latest.phase(), latest.reason(), latest.message());
    }

    /** A worker whose requests are failing reports Running too, but makes no progress. */
    public boolean hasWorkingPod() {
        return streamReports()
                .anyMatch(report -> report.phase() == Phase.RUNNING && report.reason() != Reason.Retrying);
    }

    /** One pod's error replaces the reason and the message, and preserves the throughput of the others. */
    public Report updateReport(Report previous) {
        Report merged = mergeReports(
                previous, streamReports().max(BY_PROGRESS).orElseGet(() -> inferReportWithoutResponse(previous)));
        Stream<Report> retrying = streamReports().filter(report -> report.reason() == Reason.Retrying);
        return job.findError()
                .or(() -> retrying.findFirst().map(StatusReason::of))
                .map(cause -> merged.withReason(cause.reason(), cause.message()))
                .orElse(merged);
    }

    private Stream<Report> streamReports() {
        return job.pods().stream()
                .flatMap(pod -> pod.liveReport().stream())
                .filter(report -> report.phase() == Phase.PENDING || report.phase() == Phase.RUNNING);
    }

    private Report inferReportWithoutResponse(Report previous) {
        Optional<Instant> runningSince = job.pods().stream()
                .flatMap(pod -> pod.findRunningSince().stream())
                .min(Comparator.naturalOrder());
        if (runningSince.isPresent() && previous.phase() == Phase.RUNNING) {
            return StatusReason.of(previous).toReport(Phase.RUNNING);
        }
        return runningSince.isPresent() && !now.isBefore(runningSince.get().plus(RESPONSE_TIMEOUT))
                ? PROGRESS_UNAVAILABLE.toReport(Phase.RUNNING)
                : createStartingReason(job.getName()).toReport(Phase.PENDING);
    }
}
