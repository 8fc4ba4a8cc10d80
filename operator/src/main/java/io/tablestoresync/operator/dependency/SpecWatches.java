package io.tablestoresync.operator.dependency;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.tablestoresync.api.resource.DataSource;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.operator.reconcile.ReferenceWatch;
import io.tablestoresync.operator.reconcile.Watches;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Watches the DataSources and the SyncJobs that the specs of one kind reference. */
public final class SpecWatches<P extends HasMetadata> {
    private final ReferenceWatch<P, DataSource> dataSources;
    private final ReferenceWatch<P, SyncJob> dependencies;

    public SpecWatches(Function<P, SyncJobSpec> jobSpec, Function<P, @Nullable List<String>> dependsOn) {
        dataSources = new ReferenceWatch<>(
                DataSource.class, referrer -> jobSpec.apply(referrer).listDataSourceNames(), Watches::isEdited);
        dependencies = new ReferenceWatch<>(
                SyncJob.class,
                referrer -> requireNonNullElse(dependsOn.apply(referrer), List.of()),
                SpecWatches::hasChanged);
    }

    public List<EventSource<?, P>> createEventSources(EventSourceContext<P> context) {
        return List.of(dataSources.createEventSource(context), dependencies.createEventSource(context));
    }

    /** Returns the referenced DataSources that exist, by name. */
    public Map<String, DataSourceSpec> findDataSources(P referrer, Context<P> context) {
        return dataSources.referencedNames().apply(referrer).stream()
                .flatMap(name -> dataSources.findResource(name, referrer, context).stream())
                .collect(Collectors.toMap(dataSource -> dataSource.getMetadata().getName(), DataSource::getSpec));
    }

    /**
     * Confirms with the API server that dependencies are satisfied. If one apply reruns both a job and its dependent,
     * the cache may still show the previous success.
     */
    public DependencyCheck createDependencyCheck(P dependent, Context<P> context) {
        Collection<String> names = dependencies.referencedNames().apply(dependent);
        return () -> new DependencyEvaluator(name -> dependencies.findResource(name, dependent, context))
                .findBlocker(dependent, names)
                .or(() -> new DependencyEvaluator(name -> dependencies.fetchResource(name, dependent, context))
                        .findBlocker(dependent, names));
    }

    private static boolean hasChanged(SyncJob after, SyncJob before) {
        SyncJobStatus current = after.getStatus();
        SyncJobStatus previous = before.getStatus();
        return Watches.isEdited(after, before)
                || current.observedGeneration() != previous.observedGeneration()
                || current.phase() != previous.phase()
                || !Objects.equals(current.reason(), previous.reason());
    }
}
