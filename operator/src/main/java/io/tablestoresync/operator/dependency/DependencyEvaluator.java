package io.tablestoresync.operator.dependency;

import static java.util.Objects.requireNonNull;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.status.StatusReason;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Function;

/**
 * Evaluates {@code dependsOn}.
 *
 * @param syncJobs looks up a SyncJob by name in the dependent's namespace
 */
public record DependencyEvaluator(Function<String, Optional<SyncJob>> syncJobs) {
    private static final Set<Reason> BLOCKED_REASONS = Set.of(
            Reason.WaitingForDependency, Reason.DependencyNotFound, Reason.DependencyFailed, Reason.DependencyCycle);

    /** Returns the most severe reason why {@code dependent} cannot start. */
    public Optional<StatusReason> findBlocker(HasMetadata dependent, Collection<String> names) {
        List<String> missing = new ArrayList<>();
        List<String> failed = new ArrayList<>();
        List<String> unfinished = new ArrayList<>();
        for (String name : new TreeSet<>(names)) {
            SyncJob dependency = findSyncJob(name).orElse(null);
            if (dependency == null) {
                missing.add("'%s'".formatted(name));
            } else if (isCurrent(dependency) && dependency.getStatus().isConditionTrue("Stalled")) {
                failed.add("'%s' (%s)".formatted(name, dependency.getStatus().reason()));
            } else if (!isSatisfied(dependency)) {
                unfinished.add("'%s'%s".formatted(name, formatHint(dependency)));
            }
        }
        return findCycle(dependent, names)
                .or(() -> formatBlocker(
                        failed, Reason.DependencyFailed, "Blocked by SyncJob %s. Fix it, or set its spec.skip."))
                .or(() -> formatBlocker(
                        missing, Reason.DependencyNotFound, "Waiting for SyncJob %s to exist in this namespace."))
                .or(() -> formatBlocker(unfinished, Reason.WaitingForDependency, "Waiting for SyncJob %s."));
    }

    private static Optional<StatusReason> formatBlocker(List<String> syncJobs, Reason reason, String template) {
        return syncJobs.isEmpty()
                ? Optional.empty()
                : Optional.of(new StatusReason(reason, template.replace("%s", String.join(", ", syncJobs))));
    }

    /** Finds the shortest cycle through blocked SyncJobs by breadth-first search. A schedule cannot be a dependency. */
    private Optional<StatusReason> findCycle(HasMetadata dependent, Collection<String> names) {
        if (!(dependent instanceof SyncJob)) {
            return Optional.empty();
        }
        String start = dependent.getMetadata().getName();
        Map<String, String> predecessors = new HashMap<>();
        Queue<String> queue = new ArrayDeque<>(List.of(start));
        while (!queue.isEmpty() && !predecessors.containsKey(start)) {
            String current = queue.remove();
            for (String name : current.equals(start) ? names : getDependenciesIfBlocked(current)) {
                if (predecessors.putIfAbsent(name, current) == null) {
                    queue.add(name);
                }
            }
        }
        if (!predecessors.containsKey(start)) {
            return Optional.empty();
        }
        Deque<String> path = new ArrayDeque<>(List.of(start));
        do {
            path.addFirst(requireNonNull(predecessors.get(path.getFirst())));
        } while (!path.getFirst().equals(start));
        return Optional.of(new StatusReason(
                Reason.DependencyCycle,
                "These SyncJobs have a dependency cycle: %s.".formatted(String.join(" -> ", path))));
    }

    /** A SyncJob that has started, finished or been skipped waits for nothing, regardless of its spec. */
    private List<String> getDependenciesIfBlocked(String name) {
        return findSyncJob(name)
                .filter(DependencyEvaluator::isCurrent)
                .filter(job -> BLOCKED_REASONS.stream()
                        .anyMatch(reason -> reason.name().equals(job.getStatus().reason())))
                .map(job -> job.getSpec().dependsOn())
                .orElse(List.of());
    }

    private Optional<SyncJob> findSyncJob(String name) {
        return syncJobs.apply(name).filter(job -> !job.isMarkedForDeletion());
    }

    private static boolean isSatisfied(SyncJob job) {
        SyncJobStatus status = job.getStatus();
        return isCurrent(job) && status.isConditionTrue("Ready") && status.phase() != Phase.PLANNED;
    }

    private static boolean isCurrent(SyncJob job) {
        return job.getStatus().observedGeneration() == job.getMetadata().getGeneration();
    }

    private static String formatHint(SyncJob job) {
        if (Boolean.TRUE.equals(job.getSpec().dryRun())) {
            return " (a dry run, which satisfies no dependency)";
        }
        return Boolean.TRUE.equals(job.getSpec().suspend()) ? " (suspended)" : "";
    }
}
