package io.tablestoresync.operator.reconcile;

import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.api.reconciler.UpdateControl;
import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.observe.JobObserver;
import io.tablestoresync.operator.observe.OwnedJobs;
import io.tablestoresync.operator.status.ReconcileException;
import io.tablestoresync.operator.status.StatusWriter;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs one reconciliation of any kind: observe, plan, apply, write the status. */
public final class ControlLoop {
    private static final Logger LOG = LoggerFactory.getLogger(ControlLoop.class);
    private static final Duration STALE_CACHE_DELAY = Duration.ofMillis(250);
    private static final Duration REJECTION_RETRY_DELAY = Duration.ofSeconds(30);

    /** Computes a {@link ReconcilePlan} from the observed state. */
    public interface Planner<R, S extends ResourceStatus> {
        ReconcilePlan<S> createPlan(R resource, OwnedJobs ownedJobs, Instant now);
    }

    private final KubernetesClient client;
    private final JobObserver observer;
    private final StatusWriter statusWriter;
    private final InstantSource clock;

    public ControlLoop(KubernetesClient client, JobObserver observer, InstantSource clock) {
        this.client = client;
        this.observer = observer;
        this.statusWriter = new StatusWriter(client);
        this.clock = clock;
    }

    /** Mutates {@code resource}, which must be a copy of the cached object. */
    public <S extends ResourceStatus, R extends CustomResource<?, S>> UpdateControl<R> reconcile(
            R resource, JobObserver.CachedChildren children, Planner<R, S> planner) {
        if (resource.isMarkedForDeletion()) {
            return UpdateControl.noUpdate();
        }
        // The cache lacks the last status write, and a stale status could restart a finished run.
        if (statusWriter.isOutdated(resource)) {
            return UpdateControl.<R>noUpdate().rescheduleAfter(STALE_CACHE_DELAY);
        }
        Instant now = clock.instant().truncatedTo(ChronoUnit.SECONDS);
        OwnedJobs ownedJobs = observer.observe(resource, children, now);
        String namespace = resource.getMetadata().getNamespace();
        ReconcilePlan<S> plan = applyActions(namespace, planner.createPlan(resource, ownedJobs, now));
        Duration requeueAfter = statusWriter.writeStatus(resource, plan.statusBuilder(), now)
                ? plan.getEarliestRequeue(now)
                : STALE_CACHE_DELAY;
        LOG.debug(
                "Reconciled {} {}/{}: reason={}, actionCount={}, requeueAfter={}",
                resource.getKind(),
                namespace,
                resource.getMetadata().getName(),
                plan.statusBuilder().report().reason(),
                plan.actions().size(),
                requeueAfter);
        return requeueAfter == null
                ? UpdateControl.noUpdate()
                : UpdateControl.<R>noUpdate().rescheduleAfter(requeueAfter);
    }

    private <S extends ResourceStatus> ReconcilePlan<S> applyActions(String namespace, ReconcilePlan<S> plan) {
        try {
            plan.actions().forEach(action -> action.apply(client, namespace));
            return plan;
        } catch (ReconcileException error) {
            var rejected = plan.statusBuilder().withState(Phase.PENDING, error.getStatusReason());
            return new ReconcilePlan<>(rejected, List.of(), REJECTION_RETRY_DELAY);
        }
    }
}
