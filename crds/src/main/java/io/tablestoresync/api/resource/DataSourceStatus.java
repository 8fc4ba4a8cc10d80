package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Phase;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record DataSourceStatus(
        @JsonPropertyDescription("Generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription("Pending, then the result of the latest probe: Succeeded or Failed.") @Nullable
        Phase phase,

        @JsonPropertyDescription("Reason code of the result.") @Nullable
        String reason,

        @JsonPropertyDescription("Human-readable description of the result.") @Nullable
        String message,

        @JsonPropertyDescription("spec.endpoint, or the endpoint derived from region and network.") @Nullable
        String endpoint,

        @JsonPropertyDescription("The Job of the latest probe.") @Nullable
        String jobName,

        @JsonPropertyDescription("The probes of the current spec.") @Nullable
        Probes probes,

        @JsonPropertyDescription("Ready is always present; Reconciling and Stalled only while they are true.") @Nullable
        List<Condition> conditions)
        implements ResourceStatus {

    static final DataSourceStatus INITIAL = new DataSourceStatus(-1, null, null, null, null, null, null, null);

    public record Probes(
            @JsonPropertyDescription("Hash of the spec, excluding description.")
            String spec,

            @JsonPropertyDescription("Number of consecutive failed probes.")
            int failures,

            @JsonPropertyDescription("Time of the latest result.") @Nullable
            String lastResultTime) {}
}
