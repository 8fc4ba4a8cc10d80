package io.tablestoresync.operator.dependency;

import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.operator.reconcile.ReconcilePlan;
import io.tablestoresync.operator.status.StatusReason;
import java.util.Optional;
import java.util.function.Function;

/** Evaluates one resource's {@code dependsOn}, which may require API requests. */
public interface DependencyCheck {
    /** The names in {@code dependsOn} must have been validated. */
    Optional<StatusReason> findBlocker();

    /** Passes the blocker to {@code planner}. It is looked up only if the plan would otherwise start a run. */
    default <S extends ResourceStatus> ReconcilePlan<S> applyTo(
            Function<Optional<StatusReason>, ReconcilePlan<S>> planner) {
        ReconcilePlan<S> unblockedPlan = planner.apply(Optional.empty());
        Optional<StatusReason> blocker = unblockedPlan.startsRun() ? findBlocker() : Optional.empty();
        return blocker.isPresent() ? planner.apply(blocker) : unblockedPlan;
    }
}
