package io.tablestoresync.operator.schedule;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.resource.ScheduledRun;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.observe.ObservedJob;
import io.tablestoresync.operator.resources.CronJobManifests;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The results of a schedule's runs, which outlive their Jobs.
 *
 * @param runs newest first
 */
record RunHistory(List<ScheduledRun> runs, @Nullable ScheduledRun lastResult, ScheduleWatermark watermark) {
    private static final Comparator<ScheduledRun> NEWEST_FIRST = Comparator.comparing(
                    (ScheduledRun run) -> Instant.parse(run.startTime()))
            .thenComparing(ScheduledRun::jobName)
            .reversed();

    private static final Comparator<ObservedRun> BY_END_TIME = Comparator.comparing(
                    (ObservedRun observedRun) -> requireNonNullElse(observedRun.endTime(), Instant.MAX))
            .thenComparing(ObservedRun::startTime);

    static RunHistory of(SyncScheduleStatus status) {
        return new RunHistory(
                requireNonNullElse(status.runs(), List.of()), status.lastResult(), ScheduleWatermark.of(status));
    }

    RunHistory withObservedJobs(List<ObservedJob> jobs, Duration startTimeout, Instant now) {
        Stream<ObservedRun> observed = jobs.stream()
                .filter(this::needsUpdate)
                .map(job -> ObservedRun.fromJob(job, findRecordedRun(job), startTimeout, now));
        Stream<ObservedRun> deleted = runs.stream()
                .filter(run -> !run.hasFinished() && jobs.stream().noneMatch(job -> isRunOfJob(run, job)))
                .map(run -> ObservedRun.fromDeletedJob(run, now));
        RunHistory history = this;
        for (ObservedRun observedRun :
                Stream.concat(observed, deleted).sorted(BY_END_TIME).toList()) {
            history = history.withRun(observedRun);
        }
        return history;
    }

    RunHistory withCopyHash(String hash, Instant now) {
        return new RunHistory(runs, lastResult, watermark.withCopyHash(hash, now));
    }

    boolean hasFailureOf(ObservedJob job) {
        return findRecordedRun(job).filter(run -> run.phase() == Phase.FAILED).isPresent();
    }

    boolean hasResultOf(ObservedJob job) {
        return !needsUpdate(job);
    }

    /** Returns the oldest unfinished run, for which any others wait. */
    Optional<ScheduledRun> findActiveRun() {
        return runs.stream().filter(run -> !run.hasFinished()).max(NEWEST_FIRST);
    }

    /** The CronJob retains more Jobs than status retains runs, and an evicted run must not be recorded again. */
    private boolean needsUpdate(ObservedJob job) {
        return findRecordedRun(job)
                .map(run -> !run.hasFinished())
                .orElseGet(() -> runs.size() < CronJobManifests.HISTORY_LIMIT
                        || job.getCreationTime()
                                .isAfter(Instant.parse(runs.get(runs.size() - 1).startTime())));
    }

    private Optional<ScheduledRun> findRecordedRun(ObservedJob job) {
        return runs.stream().filter(run -> isRunOfJob(run, job)).findAny();
    }

    /** Also compares the creation time, because users reuse the names of manual Jobs. */
    private static boolean isRunOfJob(ScheduledRun run, ObservedJob job) {
        return run.jobName().equals(job.getName())
                && Instant.parse(run.startTime()).equals(job.getCreationTime());
    }

    private RunHistory withRun(ObservedRun observedRun) {
        ScheduledRun run = observedRun.toScheduledRun();
        List<ScheduledRun> latest = Stream.concat(
                        Stream.of(run), runs.stream().filter(other -> NEWEST_FIRST.compare(other, run) != 0))
                .sorted(NEWEST_FIRST)
                .limit(CronJobManifests.HISTORY_LIMIT)
                .toList();
        // Ten table lists would multiply the size of a status that is rewritten every two seconds.
        List<ScheduledRun> compacted = Stream.concat(
                        latest.stream().limit(1),
                        latest.stream().skip(1).map(older -> older.hasFinished() ? older.withoutTables() : older))
                .toList();
        return new RunHistory(compacted, replacesLastResult(run) ? run : lastResult, watermark.withRun(observedRun));
    }

    private boolean replacesLastResult(ScheduledRun run) {
        return run.hasFinished()
                && (run.phase() != Phase.SKIPPED || lastResult == null || lastResult.phase() == Phase.SKIPPED);
    }
}
