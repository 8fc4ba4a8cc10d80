package io.tablestoresync.operator.syncjob;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resource.RunRecord;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.observe.ObservedJob;
import io.tablestoresync.operator.observe.OwnedJobs;
import io.tablestoresync.operator.observe.ProgressMerger;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.Action;
import io.tablestoresync.operator.reconcile.ReconcilePlan;
import io.tablestoresync.operator.resources.ChildMetadata;
import io.tablestoresync.operator.resources.JobDefinition;
import io.tablestoresync.operator.resources.JobManifests;
import io.tablestoresync.operator.resources.JobRole;
import io.tablestoresync.operator.resources.Json;
import io.tablestoresync.operator.status.ReconcileException;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Computes the {@link ReconcilePlan} for a SyncJob as a pure function of the observed state.
 *
 * @param dataSources the referenced DataSources that exist
 * @param dependencyBlocker why {@code dependsOn} is not satisfied, if it is not
 */
record RunPlanner(
        SyncJob syncJob,
        Map<String, DataSourceSpec> dataSources,
        Optional<StatusReason> dependencyBlocker,
        OwnedJobs ownedJobs,
        Instant now) {
    private static final StatusReason SKIPPED =
            new StatusReason(Reason.Skipped, "The SyncJob counts as complete while spec.skip is true.");
    /** No event occurs when a pod on a lost node times out. */
    private static final Duration STOPPING_POLL_INTERVAL = Duration.ofSeconds(5);

    /**
     * Each poll of a Continuous job writes new counts, for months. A worker reports Retrying after 10 s, and the status
     * must show it within 30 s.
     */
    private static final Duration STEADY_POLL_INTERVAL = Duration.ofSeconds(10);

    ReconcilePlan<SyncJobStatus> createPlan(SpecValidator validator, Settings settings) {
        SyncJobSpec spec = syncJob.getSpec();
        // Read the Job first, so that an edit cannot hide its result.
        RunStatusBuilder builder = readJobStatus(RunStatusBuilder.of(syncJob));
        Optional<RunRecord> validResult =
                Optional.ofNullable(builder.run()).flatMap(run -> RunSpecs.findValidResult(run, spec, dataSources));
        boolean skip = Boolean.TRUE.equals(spec.skip());
        boolean copied = builder.hasOutcome(Phase.SUCCEEDED) || builder.hasOutcome(Phase.SKIPPED);
        if (validResult.isPresent() && (copied || !skip)) {
            return planFinished(builder.withFinishedRun(validResult.get()));
        }
        if (skip) {
            return builder.isFinished()
                    ? planFinished(builder.withState(Phase.SKIPPED, SKIPPED))
                    : planStop(Phase.SKIPPED, SKIPPED, builder);
        }
        if (Boolean.TRUE.equals(spec.suspend())) {
            return planStop(Phase.SUSPENDED, StatusReason.SUSPENDED, builder);
        }
        RunRequest request = JobDefinition.createRunRequest(syncJob, spec, dataSources, null);
        ResolvedJob resolved;
        try {
            resolved = validator.validateRun(request);
        } catch (ReconcileException error) {
            return planBlocked(builder, error.getStatusReason());
        }
        RunRecord.RunSpec runSpec = RunSpecs.createRunSpec(spec, resolved);
        // Dependencies apply only before a run starts.
        boolean startsRun = !builder.isSameRun(runSpec);
        return startsRun && dependencyBlocker.isPresent()
                ? planBlocked(builder, dependencyBlocker.get())
                : planRun(builder.withRunSpec(runSpec), createJobDefinition(request, resolved), settings)
                        .withStartsRun(startsRun);
    }

    private RunStatusBuilder readJobStatus(RunStatusBuilder builder) {
        return ownedJobs
                .findJob(builder.jobName())
                .filter(job -> builder.run() != null && !builder.isFinished())
                .map(job -> new JobStatusMapper(job, now).updateStatus(builder))
                .orElse(builder);
    }

    private ReconcilePlan<SyncJobStatus> planRun(
            RunStatusBuilder builder, JobDefinition definition, Settings settings) {
        Optional<ObservedJob> current = ownedJobs
                .streamUndeleted()
                .filter(job -> definition.inputsHash().equals(ChildMetadata.getInputsHash(job.job())))
                .min(Comparator.comparing(ObservedJob::getCreationTime).thenComparing(ObservedJob::getName))
                .filter(job -> !job.isAbandoned(now) && !new JobStatusMapper(job, now).needsNewJob(builder));
        if (current.isPresent()) {
            return planExistingJob(builder, current.get());
        }
        if (ownedJobs.isActive(now) || ownedJobs.hasJob(definition.getName())) {
            return planStopping(builder, "Waiting for the pods of the previous Job to stop.");
        }
        List<Action> actions = new ArrayList<>(
                Action.DeleteJobAndRequest.forAllExcept(definition.getName(), ownedJobs, builder.jobName()));
        actions.add(new Action.CreateJob(JobManifests.of(definition, settings)));
        StatusReason starting = ProgressMerger.createStartingReason(definition.getName());
        return new ReconcilePlan<>(
                builder.withJob(definition.getName()).withState(Phase.PENDING, starting), actions, null);
    }

    private ReconcilePlan<SyncJobStatus> planExistingJob(RunStatusBuilder builder, ObservedJob job) {
        // Status lacks the Job's name if the status write after its creation failed.
        RunStatusBuilder updated =
                job.getName().equals(builder.jobName()) ? builder : readJobStatus(builder.withJob(job.getName()));
        List<Action> deletions = Action.DeleteJobAndRequest.forAllExcept(job.getName(), ownedJobs, builder.jobName());
        Duration requeueAfter = updated.allowsSlowPolling() ? STEADY_POLL_INTERVAL : job.getRequeueDelay(now);
        return updated.isFinished() ? planFinished(updated) : new ReconcilePlan<>(updated, deletions, requeueAfter);
    }

    private ReconcilePlan<SyncJobStatus> planBlocked(RunStatusBuilder builder, StatusReason cause) {
        RunStatusBuilder waiting = builder.withState(Phase.PENDING, cause);
        return builder.isFinished() ? planFinished(waiting) : planJobDeletion(waiting, null);
    }

    /** Reports {@code phase} only after all pods have stopped writing. */
    private ReconcilePlan<SyncJobStatus> planStop(Phase phase, StatusReason cause, RunStatusBuilder builder) {
        return ownedJobs.isActive(now)
                ? planStopping(builder, "Waiting for the pods to write a checkpoint and stop.")
                : planJobDeletion(builder.withState(phase, cause), null);
    }

    private ReconcilePlan<SyncJobStatus> planStopping(RunStatusBuilder builder, String message) {
        StatusReason stopping = new StatusReason(Reason.Stopping, message);
        return planJobDeletion(builder.withState(Phase.PENDING, stopping), STOPPING_POLL_INTERVAL);
    }

    private ReconcilePlan<SyncJobStatus> planJobDeletion(RunStatusBuilder builder, @Nullable Duration requeueAfter) {
        List<Action> deletions = Action.DeleteJobAndRequest.forAllExcept(null, ownedJobs, builder.jobName());
        return new ReconcilePlan<>(builder.withJob(null), deletions, requeueAfter);
    }

    /** A finished run retains its Job for the logs. */
    private ReconcilePlan<SyncJobStatus> planFinished(RunStatusBuilder builder) {
        Optional<Action> cleanup = ownedJobs.findJob(builder.jobName()).flatMap(job -> findCleanupAction(job, builder));
        return new ReconcilePlan<>(builder, cleanup.stream().toList(), null);
    }

    private Optional<Action> findCleanupAction(ObservedJob job, RunStatusBuilder builder) {
        if (builder.hasOutcome(Phase.FAILED) && new JobStatusMapper(job, now).wouldKeepRetrying()) {
            return Optional.of(new Action.FailJob(job.getName()));
        }
        // The TTL controller ignores a Job that a sidecar prevents from finishing.
        Instant expired = now.minus(requireNonNull(JobRole.WORKER.getTimeToLive()));
        return job.isBlockedBySidecar(expired)
                ? Optional.of(new Action.DeleteJobAndRequest(job.getName()))
                : Optional.empty();
    }

    private JobDefinition createJobDefinition(RunRequest request, ResolvedJob resolved) {
        String inputsHash = Json.computeHash(List.of(
                syncJob.getMetadata().getUid(), RunSpecs.computeSpecHash(request.spec()), request.dataSources()));
        return JobDefinition.forRun(syncJob, JobRole.WORKER, inputsHash, request, resolved.settings());
    }
}
