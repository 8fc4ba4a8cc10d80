package io.tablestoresync.operator.datasource;

import com.google.common.collect.Comparators;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.tablestoresync.api.pod.ProbeRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.DataSource;
import io.tablestoresync.api.resource.DataSourceStatus;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.observe.ObservedJob;
import io.tablestoresync.operator.observe.OwnedJobs;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.Action;
import io.tablestoresync.operator.reconcile.ReconcilePlan;
import io.tablestoresync.operator.resources.JobDefinition;
import io.tablestoresync.operator.resources.JobManifests;
import io.tablestoresync.operator.resources.JobRole;
import io.tablestoresync.operator.resources.Json;
import io.tablestoresync.operator.status.ReconcileException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Computes the {@link ReconcilePlan} for a DataSource as a pure function of the observed state. */
record ProbePlanner(DataSource dataSource, OwnedJobs ownedJobs, Instant now) {
    private static final Duration MIN_RETRY_DELAY = Duration.ofSeconds(10);
    private static final Duration MAX_RETRY_DELAY = Duration.ofMinutes(10);

    ReconcilePlan<DataSourceStatus> createPlan(SpecValidator validator, Settings settings) {
        ProbeStatusBuilder builder = ProbeStatusBuilder.of(dataSource);
        try {
            validator.validateProbe(dataSource.getMetadata().getName(), dataSource.getSpec());
        } catch (ReconcileException error) {
            List<Action> deletions = Action.DeleteJobAndRequest.forAllExcept(null, ownedJobs, builder.jobName());
            return new ReconcilePlan<>(builder.withRejection(error.getStatusReason()), deletions, null);
        }
        if (builder.report().phase() == Phase.SUCCEEDED
                || findRetryDelay(builder).isPresent()) {
            return planIdle(builder);
        }
        JobDefinition definition = createJobDefinition(builder.probes());
        List<Action> actions = new ArrayList<>(
                Action.DeleteJobAndRequest.forAllExcept(definition.getName(), ownedJobs, builder.jobName()));
        Optional<ObservedJob> job = ownedJobs.findJob(definition.getName());
        if (job.isEmpty()) {
            actions.add(new Action.CreateJob(JobManifests.of(definition, settings)));
            return new ReconcilePlan<>(builder.withProbeJob(definition.getName()), actions, null);
        }
        return planExistingJob(builder.withProbeJob(definition.getName()), job.get(), actions);
    }

    private ReconcilePlan<DataSourceStatus> planExistingJob(
            ProbeStatusBuilder builder, ObservedJob job, List<Action> actions) {
        Optional<Report> result = job.findOutcome();
        if (result.isPresent()) {
            return planIdle(builder.withResult(result.get(), now));
        }
        if (job.isAbandoned(now)) {
            return new ReconcilePlan<>(builder, Action.DeleteJobAndRequest.forAllExcept(null, ownedJobs, null), null);
        }
        // A terminated pod is about to fail the Job, which then provides the result.
        ProbeStatusBuilder updated = job.findError()
                .filter(cause -> job.streamExits().findAny().isEmpty())
                .map(cause -> builder.withState(Phase.PENDING, cause))
                .orElse(builder);
        return new ReconcilePlan<>(updated, actions, job.getRequeueDelay(now));
    }

    private ReconcilePlan<DataSourceStatus> planIdle(ProbeStatusBuilder builder) {
        return new ReconcilePlan<>(builder, List.of(), findRetryDelay(builder).orElse(null));
    }

    private Optional<Duration> findRetryDelay(ProbeStatusBuilder builder) {
        DataSourceStatus.Probes probes = builder.probes();
        if (probes.failures() == 0 || probes.lastResultTime() == null) {
            return Optional.empty();
        }
        Duration delay = Comparators.min(
                MIN_RETRY_DELAY.multipliedBy(1L << Math.min(probes.failures() - 1, 16)), MAX_RETRY_DELAY);
        Instant retryTime = Instant.parse(probes.lastResultTime()).plus(delay);
        return now.isBefore(retryTime) ? Optional.of(Duration.between(now, retryTime)) : Optional.empty();
    }

    private JobDefinition createJobDefinition(DataSourceStatus.Probes probes) {
        ObjectMeta metadata = dataSource.getMetadata();
        DataSourceSpec spec = dataSource.getSpec();
        String inputs = Json.computeHash(List.of(metadata.getUid(), probes.spec(), probes.failures()));
        var request = new ProbeRequest(metadata.getName(), JobDefinition.toConnectionSpec(spec));
        return new JobDefinition(dataSource, JobRole.PROBE, inputs, request, List.of(spec), spec.pod(), 1, 0);
    }
}
