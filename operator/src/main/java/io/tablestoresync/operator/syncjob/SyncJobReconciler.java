package io.tablestoresync.operator.syncjob;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.operator.dependency.SpecWatches;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.ControlLoop;
import io.tablestoresync.operator.reconcile.Watches;
import io.tablestoresync.operator.resources.JobRole;
import java.util.ArrayList;
import java.util.List;

@ControllerConfiguration(name = "syncjob")
public record SyncJobReconciler(ControlLoop loop, Settings settings, SpecValidator validator)
        implements Reconciler<SyncJob> {
    private static final SpecWatches<SyncJob> REFERENCES =
            new SpecWatches<>(SyncJob::getSpec, job -> job.getSpec().dependsOn());

    @Override
    public UpdateControl<SyncJob> reconcile(SyncJob cached, Context<SyncJob> context) {
        return loop.reconcile(cached, Watches.getCachedChildren(context), (job, ownedJobs, now) -> {
            var dataSources = REFERENCES.findDataSources(job, context);
            return REFERENCES
                    .createDependencyCheck(job, context)
                    .applyTo(blocker ->
                            new RunPlanner(job, dataSources, blocker, ownedJobs, now).createPlan(validator, settings));
        });
    }

    @Override
    public List<EventSource<?, SyncJob>> prepareEventSources(EventSourceContext<SyncJob> context) {
        var sources = new ArrayList<>(Watches.createChildEventSources(JobRole.WORKER, context));
        sources.addAll(REFERENCES.createEventSources(context));
        return sources;
    }
}
