package io.tablestoresync.operator.datasource;

import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.ControllerConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.tablestoresync.api.resource.DataSource;
import io.tablestoresync.api.resource.DataSourceStatus;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.ControlLoop;
import io.tablestoresync.operator.reconcile.Watches;
import io.tablestoresync.operator.resources.JobRole;
import java.util.List;

@ControllerConfiguration(name = "datasource")
public record DataSourceReconciler(ControlLoop loop, Settings settings, SpecValidator validator)
        implements Reconciler<DataSource> {
    @Override
    public UpdateControl<DataSource> reconcile(DataSource cached, Context<DataSource> context) {
        ControlLoop.Planner<DataSource, DataSourceStatus> planner = (dataSource, ownedJobs, now) ->
                new ProbePlanner(dataSource, ownedJobs, now).createPlan(validator, settings);
        return loop.reconcile(cached, Watches.getCachedChildren(context), planner);
    }

    @Override
    public List<EventSource<?, DataSource>> prepareEventSources(EventSourceContext<DataSource> context) {
        return Watches.createChildEventSources(JobRole.PROBE, context);
    }
}
