package io.tablestoresync.operator.observe;

import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The Jobs of one resource.
 *
 * @param orphanPods pods whose Job has been deleted
 */
public record OwnedJobs(List<ObservedJob> jobs, List<ObservedPod> orphanPods) {
    public Optional<ObservedJob> findJob(@Nullable String name) {
        return streamUndeleted().filter(job -> job.getName().equals(name)).findAny();
    }

    public Stream<ObservedJob> streamUndeleted() {
        return jobs.stream().filter(job -> !job.job().isMarkedForDeletion());
    }

    /** Whether a pod may still write, or a Job may still create a pod. */
    public boolean isActive(Instant now) {
        return jobs.stream().anyMatch(job -> !job.isFinished())
                || Stream.concat(jobs.stream().flatMap(job -> job.pods().stream()), orphanPods.stream())
                        .anyMatch(pod -> !pod.isStopped(now));
    }

    public boolean hasJob(String name) {
        return jobs.stream().anyMatch(job -> job.getName().equals(name));
    }
}
