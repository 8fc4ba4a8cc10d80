package io.tablestoresync.operator.reconcile;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.filter.OnUpdateFilter;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;

/**
 * Watches resources of one kind that others reference within their namespace, and reconciles the referrers on a change.
 *
 * @param referencedNames returns the names that a referrer references
 * @param updateFilter selects the updates that trigger a reconciliation
 */
public record ReferenceWatch<P extends HasMetadata, R extends HasMetadata>(
        Class<R> kind, Function<P, Collection<String>> referencedNames, OnUpdateFilter<R> updateFilter) {

    public EventSource<R, P> createEventSource(EventSourceContext<P> context) {
        var watch = Watches.configureWatch(kind, context)
                .withName(getEventSourceName())
                .withPrimaryToSecondaryMapper(this::getReferencedIds)
                .withSecondaryToPrimaryMapper(referenced -> findReferrers(referenced.getMetadata(), context))
                .withOnUpdateFilter(updateFilter);
        return new InformerEventSource<>(watch.build(), context);
    }

    /** Reads the cache, then the API server: the cache may lack a resource applied together with its referrer. */
    public Optional<R> findResource(String name, P referrer, Context<P> context) {
        var watch = (InformerEventSource<R, P>)
                context.eventSourceRetriever().getEventSourceFor(kind, getEventSourceName());
        return watch.get(toResourceId(name, referrer)).or(() -> fetchResource(name, referrer, context));
    }

    /** Reads from the API server. */
    public Optional<R> fetchResource(String name, P referrer, Context<P> context) {
        var resources = context.getClient()
                .resources(kind)
                .inNamespace(referrer.getMetadata().getNamespace());
        return Optional.ofNullable(resources.withName(name).get());
    }

    /** Uses no index: the client removes a resource from its indexes during an update, so the event would be lost. */
    private Set<ResourceID> findReferrers(ObjectMeta referenced, EventSourceContext<P> context) {
        return context.getPrimaryCache()
                .list(referrer -> referrer.getMetadata().getNamespace().equals(referenced.getNamespace())
                        && referencedNames.apply(referrer).contains(referenced.getName()))
                .map(ResourceID::fromResource)
                .collect(Collectors.toSet());
    }

    private String getEventSourceName() {
        return "named-" + kind.getSimpleName();
    }

    private Set<ResourceID> getReferencedIds(P referrer) {
        return referencedNames.apply(referrer).stream()
                .map(name -> toResourceId(name, referrer))
                .collect(Collectors.toSet());
    }

    private static ResourceID toResourceId(String name, HasMetadata referrer) {
        return new ResourceID(name, referrer.getMetadata().getNamespace());
    }
}
