package io.tablestoresync.operator.observe;

import static java.util.Objects.requireNonNullElse;

import io.fabric8.kubernetes.api.model.ContainerState;
import io.fabric8.kubernetes.api.model.ContainerStateWaiting;
import io.fabric8.kubernetes.api.model.ContainerStatus;
import io.fabric8.kubernetes.api.model.Pod;
import io.fabric8.kubernetes.api.model.PodCondition;
import io.fabric8.kubernetes.api.model.PodStatus;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * An owned pod. Only the worker container is inspected, because an injected sidecar may outlive it.
 *
 * @param liveReport the response from its progress endpoint
 * @param warning its latest Warning event, while its container is being created
 */
public record ObservedPod(Pod pod, Optional<Report> liveReport, Optional<String> warning) {
    /** After this time even a worker on a partitioned node has lost its leases. */
    private static final Duration DELETION_TIMEOUT = Duration.ofMinutes(1);

    private static final Pattern MISSING_SECRET = Pattern.compile("secret \"([^\"]+)\" not found");
    private static final Set<String> IMAGE_REASONS =
            Set.of("ErrImagePull", "ImagePullBackOff", "ErrImageNeverPull", "InvalidImageName");

    static ObservedPod of(Pod pod) {
        return new ObservedPod(pod, Optional.empty(), Optional.empty());
    }

    String getName() {
        return pod.getMetadata().getName();
    }

    String getCompletionIndex() {
        return pod.getMetadata().getAnnotations().getOrDefault("batch.kubernetes.io/job-completion-index", "0");
    }

    Instant getCreationTime() {
        return Instant.parse(pod.getMetadata().getCreationTimestamp());
    }

    public Optional<Instant> findRunningSince() {
        return findContainerState().map(ContainerState::getRunning).map(running -> parseTime(running.getStartedAt()));
    }

    public boolean isRunning() {
        return findRunningSince().isPresent();
    }

    public Optional<ContainerExit> findExit() {
        return findContainerState()
                .map(ContainerState::getTerminated)
                .map(state -> new ContainerExit(state.getExitCode(), parseTime(state.getFinishedAt()), state));
    }

    /** Whether the worker can no longer write. */
    boolean isStopped(Instant now) {
        return findExit().isPresent() || isFailed() || isLost(now);
    }

    /** Whether its node never confirmed its deletion. The Job controller would wait indefinitely. */
    boolean isLost(Instant now) {
        String deadline = pod.getMetadata().getDeletionTimestamp();
        return deadline != null
                && findExit().isEmpty()
                && !isFailed()
                && now.isAfter(Instant.parse(deadline).plus(DELETION_TIMEOUT));
    }

    /** Whether the worker exited before {@code time}, and a sidecar keeps the pod running. */
    boolean isKeptRunningSince(Instant time) {
        return "Running".equals(getStatus().getPhase())
                && findExit().filter(exit -> exit.time().isBefore(time)).isPresent();
    }

    boolean isCreatingContainer() {
        return findWaitingState()
                .filter(waiting -> "ContainerCreating".equals(waiting.getReason()))
                .isPresent();
    }

    /** Returns why the pod cannot start or has crashed. Eviction and deletion are not errors. */
    public Optional<StatusReason> findError() {
        if (pod.isMarkedForDeletion()
                || findCondition("DisruptionTarget", "True").isPresent()) {
            return Optional.empty();
        }
        if (findExit().isPresent()) {
            return findExit().flatMap(exit -> exit.findError(getName()));
        }
        if (isFailed()) {
            return Optional.of(createNotStartedReason(getStatus().getMessage()));
        }
        return findCondition("PodScheduled", "False")
                .map(unscheduled -> new StatusReason(
                        Reason.Unschedulable,
                        "Pod %s cannot be scheduled: %s".formatted(getName(), unscheduled.getMessage())))
                .or(() -> findWaitingState().flatMap(this::findWaitingError));
    }

    private Optional<StatusReason> findWaitingError(ContainerStateWaiting waiting) {
        String reason = requireNonNullElse(waiting.getReason(), "");
        if (IMAGE_REASONS.contains(reason)) {
            return Optional.of(new StatusReason(
                    Reason.ImagePullFailed,
                    "Pod %s cannot pull its image (%s): %s".formatted(getName(), reason, waiting.getMessage())));
        }
        if (reason.endsWith("Error")) {
            return Optional.of(createNotStartedReason(waiting.getMessage()));
        }
        Matcher secret = MISSING_SECRET.matcher(warning.orElse(""));
        if (secret.find()) {
            return Optional.of(new StatusReason(
                    Reason.SecretNotFound,
                    "Waiting for Secret '%s'. Once it exists, the pod starts within about two minutes."
                            .formatted(secret.group(1))));
        }
        return warning.map(this::createNotStartedReason);
    }

    private StatusReason createNotStartedReason(String detail) {
        return new StatusReason(Reason.PodNotStarted, "Pod %s cannot start: %s".formatted(getName(), detail));
    }

    private boolean isFailed() {
        return "Failed".equals(getStatus().getPhase());
    }

    private Optional<PodCondition> findCondition(String type, String status) {
        return getStatus().getConditions().stream()
                .filter(condition -> type.equals(condition.getType()) && status.equals(condition.getStatus()))
                .findAny();
    }

    private Optional<ContainerStateWaiting> findWaitingState() {
        return findContainerState().map(ContainerState::getWaiting);
    }

    private Optional<ContainerState> findContainerState() {
        return getStatus().getContainerStatuses().stream()
                .filter(container -> PodContract.CONTAINER_NAME.equals(container.getName()))
                .findAny()
                .map(ContainerStatus::getState);
    }

    private PodStatus getStatus() {
        return requireNonNullElse(pod.getStatus(), new PodStatus());
    }

    /** The kubelet omits the timestamps of a container whose state is unknown. */
    private Instant parseTime(@Nullable String text) {
        return text == null ? getCreationTime() : Instant.parse(text);
    }
}
