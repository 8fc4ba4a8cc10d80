package io.tablestoresync.operator.reconcile;

import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.api.status.Retention;
import io.tablestoresync.operator.status.StatusBuilder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The actions to apply and the status to write.
 *
 * @param requeueAfter the delay until the next reconciliation if no event occurs; null for none
 * @param startsRun whether the plan starts a new run, which requires satisfied dependencies
 */
public record ReconcilePlan<S extends ResourceStatus>(
        StatusBuilder<S> statusBuilder,
        List<Action> actions,
        @Nullable Duration requeueAfter,
        boolean startsRun) {
    public ReconcilePlan(StatusBuilder<S> statusBuilder, List<Action> actions, @Nullable Duration requeueAfter) {
        this(statusBuilder, actions, requeueAfter, false);
    }

    public ReconcilePlan<S> withStartsRun(boolean startsRun) {
        return new ReconcilePlan<>(statusBuilder, actions, requeueAfter, startsRun);
    }

    /** Also requeues when RetentionLow becomes true, because no event occurs at that time. */
    @Nullable
    Duration getEarliestRequeue(Instant now) {
        return statusBuilder
                .findRetention()
                .map(Retention::computeWarningTime)
                .filter(time -> !now.isAfter(time))
                .map(time -> Duration.between(now, time).plusSeconds(1))
                .filter(delay -> requeueAfter == null || delay.compareTo(requeueAfter) < 0)
                .orElse(requeueAfter);
    }
}
