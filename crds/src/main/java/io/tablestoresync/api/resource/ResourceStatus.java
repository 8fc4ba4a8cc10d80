package io.tablestoresync.api.resource;

import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Retention;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The status fields of every kind. They are absent until the first reconciliation. */
public interface ResourceStatus {
    long observedGeneration();

    @Nullable
    Phase phase();

    @Nullable
    String reason();

    @Nullable
    String message();

    @Nullable
    String jobName();

    @Nullable
    List<Condition> conditions();

    /** The completion time of the latest run; null for a DataSource. */
    default @Nullable String completionTime() {
        return null;
    }

    default @Nullable Retention retention() {
        return null;
    }

    default boolean isConditionTrue(String conditionType) {
        List<Condition> conditions = conditions();
        return conditions != null
                && conditions.stream()
                        .anyMatch(condition -> condition.type().equals(conditionType)
                                && condition.status().equals("True"));
    }
}
