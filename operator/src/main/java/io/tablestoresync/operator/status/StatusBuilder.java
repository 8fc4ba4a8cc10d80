package io.tablestoresync.operator.status;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Retention;
import java.util.List;
import java.util.Optional;

/** The next status of a resource, without the conditions, which {@link StatusWriter} derives. */
public interface StatusBuilder<S extends ResourceStatus> {
    Report report();

    /** Whether the kind runs to completion, and therefore has the conditions Complete, Failed and Finished. */
    boolean runsToCompletion();

    /** Whether the resource is in its desired state, and therefore Ready while it runs. */
    default boolean isSteady() {
        return false;
    }

    /** Returns the retention of the stream offset from which the resource will resume. */
    default Optional<Retention> findRetention() {
        return Optional.empty();
    }

    StatusBuilder<S> withState(Phase phase, StatusReason cause);

    S toStatus(long generation, List<Condition> conditions);
}
