package io.tablestoresync.operator.observe;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.ResourceStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;

/** Reads a resource's Jobs and pods from the caches, and from the API server where a stale cache would mislead. */
public record JobObserver(KubernetesClient client, ProgressClient progressClient, WarningEvents warnings) {
    /** Most pods start within this time, so no events are listed before it. */
    private static final Duration EVENT_LOOKUP_DELAY = Duration.ofSeconds(3);

    /** An upper bound on the lag between two informer caches. */
    private static final Duration MAX_CACHE_LAG = Duration.ofMinutes(5);

    public record CachedChildren(Collection<Job> jobs, Collection<Pod> pods) {}

    /** Fetches the {@link Report} of a running pod. */
    public interface ProgressClient {
        /** Never fails: the result is empty if the pod is starting or a NetworkPolicy blocks the request. */
        CompletableFuture<Optional<Report>> fetchReport(Pod pod);
    }

    /** Warning events, the only way in which Kubernetes reports a missing Secret or a rejected pod. */
    public interface WarningEvents {
        Optional<String> findLatest(HasMetadata subject);
    }

    public OwnedJobs observe(CustomResource<?, ? extends ResourceStatus> owner, CachedChildren cached, Instant now) {
        List<Job> jobs = new ArrayList<>(cached.jobs());
        String expectedJobName = owner.getStatus().jobName();
        if (expectedJobName != null
                && jobs.stream().noneMatch(job -> job.getMetadata().getName().equals(expectedJobName))) {
            var storedJobs =
                    client.batch().v1().jobs().inNamespace(owner.getMetadata().getNamespace());
            Optional.ofNullable(storedJobs.withName(expectedJobName).get()).ifPresent(jobs::add);
        }
        List<ObservedPod> orphanPods = cached.pods().stream()
                .filter(pod -> jobs.stream().noneMatch(pod::hasOwnerReferenceFor))
                .map(ObservedPod::of)
                .toList();
        return new OwnedJobs(
                jobs.stream().map(job -> observe(job, cached.pods(), now)).toList(), orphanPods);
    }

    private ObservedJob observe(Job job, Collection<Pod> cachedPods, Instant now) {
        ObservedJob observed = new ObservedJob(job, observePods(job, cachedPods, now), Optional.empty());
        if (observed.isFinished()
                && observed.findPodResult().isEmpty()
                && !observed.isFinishedBefore(now.minus(MAX_CACHE_LAG))) {
            // The Job cache can show completion before the pod cache has the termination message.
            List<Pod> pods = client.pods()
                    .inNamespace(job.getMetadata().getNamespace())
                    .withLabels(job.getSpec().getTemplate().getMetadata().getLabels())
                    .list()
                    .getItems();
            return new ObservedJob(job, observePods(job, pods, now), Optional.empty());
        }
        return observed.hasMissingPods()
                ? new ObservedJob(job, observed.pods(), findWarningIfSlow(job, now))
                : observed;
    }

    private List<ObservedPod> observePods(Job job, Collection<Pod> pods, Instant now) {
        List<CompletableFuture<ObservedPod>> futures = pods.stream()
                .filter(pod -> pod.hasOwnerReferenceFor(job))
                .map(pod -> observePod(pod, now))
                .toList();
        return futures.stream().map(CompletableFuture::join).toList();
    }

    private CompletableFuture<ObservedPod> observePod(Pod pod, Instant now) {
        ObservedPod observed = ObservedPod.of(pod);
        if (observed.isRunning() && !pod.isMarkedForDeletion()) {
            return progressClient.fetchReport(pod).thenApply(report -> new ObservedPod(pod, report, Optional.empty()));
        }
        Optional<String> warning = observed.isCreatingContainer() ? findWarningIfSlow(pod, now) : Optional.empty();
        return CompletableFuture.completedFuture(new ObservedPod(pod, Optional.empty(), warning));
    }

    private Optional<String> findWarningIfSlow(HasMetadata subject, Instant now) {
        Instant created = Instant.parse(subject.getMetadata().getCreationTimestamp());
        return now.isAfter(created.plus(EVENT_LOOKUP_DELAY)) ? warnings.findLatest(subject) : Optional.empty();
    }
}
