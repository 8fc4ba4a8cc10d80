package io.tablestoresync.operator.reconcile;

import com.google.common.base.Joiner;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.javaoperatorsdk.operator.api.config.informer.InformerEventSourceConfiguration;
import io.javaoperatorsdk.operator.api.reconciler.Context;
import io.javaoperatorsdk.operator.api.reconciler.EventSourceContext;
import io.javaoperatorsdk.operator.processing.event.ResourceID;
import io.javaoperatorsdk.operator.processing.event.source.EventSource;
import io.javaoperatorsdk.operator.processing.event.source.informer.InformerEventSource;
import io.tablestoresync.operator.observe.JobObserver;
import io.tablestoresync.operator.resources.ChildMetadata;
import io.tablestoresync.operator.resources.JobRole;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Configures watches, and creates those of child resources. */
public final class Watches {
    /** The initial list of each kind is paginated, which bounds the size of a response. */
    public static final long PAGE_SIZE = 250;

    private Watches() {}

    /** Configures a watch of the controller's namespaces. */
    static <R extends HasMetadata> InformerEventSourceConfiguration.Builder<R> configureWatch(
            Class<R> kind, EventSourceContext<?> context) {
        return InformerEventSourceConfiguration.from(kind, context.getPrimaryResourceClass())
                .withNamespacesInheritedFromController()
                .withInformerListLimit(PAGE_SIZE);
    }

    /** Distinguishes a user's edit from the operator's own status update. */
    public static boolean isEdited(HasMetadata after, HasMetadata before) {
        var current = after.getMetadata();
        var previous = before.getMetadata();
        return !Objects.equals(current.getUid(), previous.getUid())
                || !Objects.equals(current.getGeneration(), previous.getGeneration())
                || !Objects.equals(ChildMetadata.getRunNowValue(after), ChildMetadata.getRunNowValue(before));
    }

    /** Watches the Jobs and pods of one role, and triggers a reconciliation of their owner. */
    public static <P extends HasMetadata> List<EventSource<?, P>> createChildEventSources(
            JobRole role, EventSourceContext<P> context) {
        return List.of(
                createChildEventSource(Job.class, role, context), createChildEventSource(Pod.class, role, context));
    }

    public static JobObserver.CachedChildren getCachedChildren(Context<?> context) {
        return new JobObserver.CachedChildren(
                context.getSecondaryResources(Job.class), context.getSecondaryResources(Pod.class));
    }

    public static <C extends HasMetadata, P extends HasMetadata> EventSource<C, P> createChildEventSource(
            Class<C> kind, JobRole role, EventSourceContext<P> context) {
        var watch = configureWatch(kind, context)
                .withLabelSelector(Joiner.on(',').withKeyValueSeparator('=').join(role.getLabels()))
                .withSecondaryToPrimaryMapper(Watches::findOwner);
        return new InformerEventSource<>(watch.build(), context);
    }

    /** Maps by name, not by UID, so that a recreated resource waits for its predecessor's pods. */
    private static Set<ResourceID> findOwner(HasMetadata child) {
        String name = ChildMetadata.getOwnerName(child);
        return name == null
                ? Set.of()
                : Set.of(new ResourceID(name, child.getMetadata().getNamespace()));
    }
}
