package io.tablestoresync.operator.observe;

import com.google.common.collect.Comparators;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobCondition;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * An owned Job and its pods.
 *
 * @param warning the Job's latest Warning event, while it has too few pods
 */
public record ObservedJob(Job job, List<ObservedPod> pods, Optional<String> warning) {
    private static final Duration PROGRESS_INTERVAL = Duration.ofSeconds(2);
    private static final Duration MIN_PENDING_INTERVAL = Duration.ofSeconds(5);
    private static final Duration MAX_PENDING_INTERVAL = Duration.ofMinutes(1);

    private static final Comparator<ObservedPod> OLDEST_FIRST = Comparator.comparing(ObservedPod::getCreationTime);

    /** A native sidecar terminates within the pod's grace period. */
    private static final Duration SIDECAR_EXIT_TIMEOUT = Duration.ofSeconds(45);

    public String getName() {
        return job.getMetadata().getName();
    }

    public Instant getCreationTime() {
        return Instant.parse(job.getMetadata().getCreationTimestamp());
    }

    /** Returns a pod's result, or else the Job's failure. */
    public Optional<Report> findOutcome() {
        return findPodResult().or(() -> findFailure().map(cause -> cause.toReport(Phase.FAILED)));
    }

    /** Returns the last pod's exit time, or else the time of the Job's terminal condition. */
    public Optional<Instant> findEndTime() {
        return streamExits()
                .map(ContainerExit::time)
                .max(Comparator.naturalOrder())
                .or(this::findFinishTime);
    }

    public Stream<ContainerExit> streamExits() {
        return pods.stream().flatMap(pod -> pod.findExit().stream());
    }

    public boolean hasRunningPod() {
        return pods.stream().anyMatch(ObservedPod::isRunning);
    }

    /** Whether no pod is running or pending. */
    public boolean areAllPodsStopped(Instant now) {
        return pods.stream().allMatch(pod -> pod.isStopped(now));
    }

    /** Returns the earliest result. All pods report the same result, so the others need not have finished. */
    public Optional<Report> findPodResult() {
        return streamExits()
                .sorted(Comparator.comparing(ContainerExit::time))
                .flatMap(exit -> exit.findResult().stream())
                .findFirst();
    }

    /** Returns the cause if Kubernetes has marked the Job as failed. */
    public Optional<StatusReason> findFailure() {
        return findCondition("FailureTarget")
                .or(() -> findCondition("Failed"))
                .map(failed -> pods.stream()
                        .filter(pod -> !pod.isRunning())
                        .sorted(OLDEST_FIRST.reversed())
                        .flatMap(pod -> pod.findError().stream())
                        .findFirst()
                        .orElse(new StatusReason(
                                Reason.JobFailed, "Job %s failed: %s".formatted(getName(), failed.getMessage()))));
    }

    /** Returns an error that prevents one of the workers from running. */
    public Optional<StatusReason> findError() {
        return getLatestPods().stream()
                .flatMap(pod -> pod.findError().stream())
                .findFirst()
                .or(() -> warning.map(text -> new StatusReason(
                        Reason.PodNotCreated, "Job %s cannot create a pod: %s".formatted(getName(), text))));
    }

    /** Returns the most recent pod of each completion index. */
    public Collection<ObservedPod> getLatestPods() {
        Map<String, ObservedPod> latest = new TreeMap<>();
        pods.stream().sorted(OLDEST_FIRST).forEach(pod -> latest.put(pod.getCompletionIndex(), pod));
        return latest.values();
    }

    /** Whether the Job can never produce a result: its pods were deleted unread, or will never be replaced. */
    public boolean isAbandoned(Instant now) {
        boolean onLostNode = pods.stream().anyMatch(pod -> pod.isLost(now)) && areAllPodsStopped(now);
        return findPodResult().isEmpty()
                && (findCondition("Complete").isPresent() || onLostNode || isBlockedBySidecar(now));
    }

    /** Whether all workers have exited, but a sidecar prevents the Job from finishing. */
    public boolean isBlockedBySidecar(Instant now) {
        return !isFinished()
                && areAllPodsStopped(now)
                && pods.stream().anyMatch(pod -> pod.isKeptRunningSince(now.minus(SIDECAR_EXIT_TIMEOUT)));
    }

    /** Returns the cause if no worker is running, and no pod has been created or has exited within {@code timeout}. */
    public Optional<StatusReason> findStartTimeout(Duration timeout, Instant now) {
        Instant lastActivity = pods.stream()
                .map(pod -> pod.findExit().map(ContainerExit::time).orElse(pod.getCreationTime()))
                .reduce(getCreationTime(), Comparators::max);
        if (now.isBefore(lastActivity.plus(timeout)) || hasRunningPod()) {
            return Optional.empty();
        }
        // A Job with neither pods nor errors is probably suspended by a queueing system.
        return findError()
                .or(() -> areAllPodsStopped(now)
                        ? Optional.empty()
                        : Optional.of(new StatusReason(Reason.PodNotStarted, "The pods are still pending.")));
    }

    public boolean isFinished() {
        return findTerminalCondition().isPresent();
    }

    /** Progress and Warning events are polled, not watched. The interval grows with the age of a pending Job. */
    public Duration getRequeueDelay(Instant now) {
        if (hasRunningPod()) {
            return PROGRESS_INTERVAL;
        }
        Duration age = Duration.between(getCreationTime(), now);
        return Comparators.min(Comparators.max(age, MIN_PENDING_INTERVAL), MAX_PENDING_INTERVAL);
    }

    boolean isFinishedBefore(Instant time) {
        return findFinishTime().filter(time::isAfter).isPresent();
    }

    boolean hasMissingPods() {
        return !isFinished() && pods.size() < job.getSpec().getCompletions();
    }

    private Optional<Instant> findFinishTime() {
        return findTerminalCondition().map(JobCondition::getLastTransitionTime).map(Instant::parse);
    }

    private Optional<JobCondition> findTerminalCondition() {
        return findCondition("Complete")
                .or(() -> findCondition("FailureTarget"))
                .or(() -> findCondition("Failed"));
    }

    private Optional<JobCondition> findCondition(String type) {
        return Optional.ofNullable(job.getStatus()).stream()
                .flatMap(status -> status.getConditions().stream())
                .filter(condition -> type.equals(condition.getType()) && "True".equals(condition.getStatus()))
                .findAny();
    }
}
