package io.tablestoresync.operator.schedule;

import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.tablestoresync.api.resource.SyncSchedule;
import io.tablestoresync.operator.dependency.SpecWatches;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.ControlLoop;
import io.tablestoresync.operator.reconcile.Watches;
import io.tablestoresync.operator.resources.ChildMetadata;
import io.tablestoresync.operator.resources.JobRole;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

@ControllerConfiguration(name = "syncschedule")
public record SyncScheduleReconciler(ControlLoop loop, Settings settings, SpecValidator validator)
        implements Reconciler<SyncSchedule> {
    private static final SpecWatches<SyncSchedule> REFERENCES = new SpecWatches<>(
            schedule -> schedule.getSpec().template(),
            schedule -> schedule.getSpec().dependsOn());

    @Override
    public UpdateControl<SyncSchedule> reconcile(SyncSchedule cached, Context<SyncSchedule> context) {
        Optional<CronJob> cronJob = context.getSecondaryResources(CronJob.class).stream()
                .filter(child -> child.getMetadata().getName().equals(ChildMetadata.getCronJobName(cached)))
                .findAny();
        return loop.reconcile(cached, Watches.getCachedChildren(context), (schedule, ownedJobs, now) -> {
            var dataSources = REFERENCES.findDataSources(schedule, context);
            return REFERENCES
                    .createDependencyCheck(schedule, context)
                    .applyTo(blocker -> new SchedulePlanner(schedule, dataSources, blocker, cronJob, ownedJobs, now)
                            .createPlan(validator, settings));
        });
    }

    @Override
    public List<EventSource<?, SyncSchedule>> prepareEventSources(EventSourceContext<SyncSchedule> context) {
        var sources = new ArrayList<>(Watches.createChildEventSources(JobRole.SCHEDULED, context));
        sources.add(Watches.createChildEventSource(CronJob.class, JobRole.SCHEDULED, context));
        sources.addAll(REFERENCES.createEventSources(context));
        return sources;
    }
}
