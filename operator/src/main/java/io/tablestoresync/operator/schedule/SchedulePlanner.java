package io.tablestoresync.operator.schedule;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CronSchedule;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resource.ScheduledRun;
import io.tablestoresync.api.resource.SyncSchedule;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.SyncScheduleSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.observe.ObservedJob;
import io.tablestoresync.operator.observe.OwnedJobs;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.Action;
import io.tablestoresync.operator.reconcile.ReconcilePlan;
import io.tablestoresync.operator.resources.ChildMetadata;
import io.tablestoresync.operator.resources.CronJobManifests;
import io.tablestoresync.operator.resources.JobDefinition;
import io.tablestoresync.operator.resources.JobRole;
import io.tablestoresync.operator.resources.Json;
import io.tablestoresync.operator.schedule.ScheduleStatusBuilder.RunTimes;
import io.tablestoresync.operator.status.ReconcileException;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Plans a SyncSchedule as a pure function of the observed state. The CronJob starts the runs.
 *
 * @param dataSources the referenced DataSources that exist
 * @param dependencyBlocker why {@code dependsOn} is not satisfied, if it is not
 */
record SchedulePlanner(
        SyncSchedule schedule,
        Map<String, DataSourceSpec> dataSources,
        Optional<StatusReason> dependencyBlocker,
        Optional<CronJob> cronJob,
        OwnedJobs ownedJobs,
        Instant now) {
    private static final Report SUSPENDED = StatusReason.SUSPENDED.toReport(Phase.SUSPENDED);

    ReconcilePlan<SyncScheduleStatus> createPlan(SpecValidator validator, Settings settings) {
        SyncScheduleSpec spec = schedule.getSpec();
        RunHistory history = RunHistory.of(schedule.getStatus())
                .withObservedJobs(getCurrentJobs(), Duration.ofSeconds(settings.scheduleStartDeadlineSeconds()), now);
        RunRequest request =
                JobDefinition.createRunRequest(schedule, spec.toJobSpec(), dataSources, RunRequest.Schedule.of(spec));
        ResolvedJob resolved;
        try {
            resolved = validator.validateSchedule(spec, request);
        } catch (ReconcileException error) {
            return planSuspension(history, error.getStatusReason().toReport(Phase.PENDING));
        }
        // Dependencies apply only before the first run: a later pause could exceed the stream's retention.
        boolean startsRun = !history.watermark().hasCopyHash(resolved.hash());
        if (startsRun && dependencyBlocker.isPresent()) {
            return planSuspension(
                    history, isSuspended() ? SUSPENDED : dependencyBlocker.get().toReport(Phase.PENDING));
        }
        String inputsHash = Json.computeHash(List.of(request.spec(), request.dataSources(), settings.worker()));
        JobDefinition definition =
                JobDefinition.forRun(schedule, JobRole.SCHEDULED, inputsHash, request, resolved.settings());
        return planCronJob(history.withCopyHash(resolved.hash(), now), definition, settings)
                .withStartsRun(startsRun);
    }

    private ReconcilePlan<SyncScheduleStatus> planCronJob(
            RunHistory history, JobDefinition definition, Settings settings) {
        SyncScheduleSpec spec = schedule.getSpec();
        CronSchedule cron = CronSchedule.of(RunRequest.Schedule.of(spec), spec.timeZone());
        CronJobManifests manifests = CronJobManifests.of(
                definition, requireNonNull(history.watermark().copyHash()), spec, cron.getZone(), settings);
        Optional<CronJob> current = cronJob.filter(existing -> Objects.equals(
                ChildMetadata.getInputsHash(existing), ChildMetadata.getInputsHash(manifests.cronJob())));
        RequestConfigMaps requests = RequestConfigMaps.of(schedule.getStatus()).withCurrent(definition.getName(), now);
        List<Action> actions = new ArrayList<>();
        if (current.isEmpty()) {
            // Until it is updated, the CronJob may still reference an old ConfigMap.
            actions.add(new Action.ApplyCronJob(manifests));
        } else {
            List<String> unused = requests.findUnused(streamUnfinishedJobs().toList(), now);
            unused.forEach(name -> actions.add(new Action.DeleteRequest(name)));
            requests = requests.withoutNames(unused);
            findRequestedJobName()
                    .map(name -> CronJobManifests.createManualJob(current.get(), name))
                    .ifPresent(job -> actions.add(new Action.CreateManualJob(job)));
        }
        streamUnfinishedJobs()
                .filter(job -> isStuck(job, definition.inputsHash()))
                .forEach(job -> actions.add(new Action.DeleteJob(job.getName())));
        Optional<RunTimes> runTimes = isSuspended() ? Optional.empty() : findRunTimes(cron, history.watermark());
        String cronJobName = ChildMetadata.getCronJobName(schedule);
        var builder = new ScheduleStatusBuilder(
                buildReport(history), history, requests, cronJobName, getHandledRunNowValue(), runTimes.orElse(null));
        Stream<Instant> deadlines =
                Stream.concat(runTimes.map(RunTimes::next).stream(), requests.streamDeletionTimes());
        return new ReconcilePlan<>(builder, actions, getRequeueDelay(deadlines));
    }

    private ReconcilePlan<SyncScheduleStatus> planSuspension(RunHistory history, Report report) {
        Optional<String> name = cronJob.map(existing -> existing.getMetadata().getName());
        List<Action> actions = new ArrayList<>();
        if (cronJob.map(ChildMetadata::getInputsHash).isPresent()) {
            actions.add(new Action.SuspendCronJob(name.orElseThrow()));
        }
        streamUnfinishedJobs()
                .filter(this::hasTimedOut)
                .forEach(job -> actions.add(new Action.DeleteJob(job.getName())));
        RequestConfigMaps requests = RequestConfigMaps.of(schedule.getStatus());
        var builder =
                new ScheduleStatusBuilder(report, history, requests, name.orElse(null), getHandledRunNowValue(), null);
        return new ReconcilePlan<>(builder, actions, getRequeueDelay(Stream.empty()));
    }

    private boolean isSuspended() {
        return Boolean.TRUE.equals(schedule.getSpec().suspend());
    }

    /** Returns the name of the Job that the run-now annotation requests, unless it has been created. */
    private Optional<String> findRequestedJobName() {
        return Optional.ofNullable(ChildMetadata.getRunNowValue(schedule))
                .filter(value -> !value.equals(getHandledRunNowValue()))
                .map(value -> ChildMetadata.getRunNowJobName(schedule, value));
    }

    /** A value counts as handled once its Job has been observed, so that a rejected Job is retried. */
    private @Nullable String getHandledRunNowValue() {
        String requestedValue = ChildMetadata.getRunNowValue(schedule);
        return requestedValue != null && ownedJobs.hasJob(ChildMetadata.getRunNowJobName(schedule, requestedValue))
                ? requestedValue
                : schedule.getStatus().runNow();
    }

    /** A failure stays in the status while the next run is active. */
    private Report buildReport(RunHistory history) {
        Optional<ScheduledRun> active = history.findActiveRun();
        if (isSuspended() && active.isEmpty()) {
            return SUSPENDED;
        }
        Optional<ScheduledRun> last = Optional.ofNullable(history.lastResult());
        return last.filter(run -> run.phase() == Phase.FAILED)
                .or(() -> active)
                .or(() -> last)
                .map(run -> StatusReason.parse(run.reason(), run.message()).toReport(run.phase()))
                .orElse(Report.create(Phase.PENDING, Reason.Scheduled, "Waiting for the first scheduled time."));
    }

    /** A Job that cannot finish would block all later ones, so it is deleted. The next resumes from its checkpoint. */
    private boolean isStuck(ObservedJob job, String inputsHash) {
        boolean cannotStart = job.findError().isPresent() && !job.hasRunningPod();
        // Deleting the Job deletes its termination messages, so the result must already be in status.
        boolean resultStored = job.isBlockedBySidecar(now)
                && RunHistory.of(schedule.getStatus()).hasResultOf(job);
        return resultStored
                || hasTimedOut(job)
                || job.isAbandoned(now)
                || (cannotStart && !inputsHash.equals(ChildMetadata.getInputsHash(job.job())));
    }

    /** Whether the stored status has failed the run of a Job that is unfinished and has no result of its own. */
    private boolean hasTimedOut(ObservedJob job) {
        return job.findPodResult().isEmpty()
                && RunHistory.of(schedule.getStatus()).hasFailureOf(job);
    }

    private Optional<RunTimes> findRunTimes(CronSchedule cron, ScheduleWatermark watermark) {
        Instant covered = Instant.parse(requireNonNull(watermark.coveredThrough()));
        return findScheduledTimeAfter(now, cron)
                .map(next ->
                        new RunTimes(next, findScheduledTimeAfter(covered, cron).orElse(next)));
    }

    /** Scheduled times before startAt are never pending, and their Jobs do nothing. */
    private static Optional<Instant> findScheduledTimeAfter(Instant time, CronSchedule cron) {
        Instant startAt = cron.getStartAt();
        return cron.findSlotAfter(startAt != null && startAt.isAfter(time) ? startAt.minusNanos(1) : time);
    }

    private @Nullable Duration getRequeueDelay(Stream<Instant> deadlines) {
        return Stream.concat(
                        deadlines.filter(now::isBefore).map(time -> Duration.between(now, time)),
                        streamUnfinishedJobs().map(job -> job.getRequeueDelay(now)))
                .min(Comparator.naturalOrder())
                .orElse(null);
    }

    private Stream<ObservedJob> streamUnfinishedJobs() {
        return getCurrentJobs().stream().filter(job -> !job.isFinished());
    }

    /** Excludes the Jobs of a deleted schedule of the same name, which await garbage collection. */
    private List<ObservedJob> getCurrentJobs() {
        Instant created = Instant.parse(schedule.getMetadata().getCreationTimestamp());
        return ownedJobs
                .streamUndeleted()
                .filter(job -> !job.getCreationTime().isBefore(created))
                .toList();
    }
}
