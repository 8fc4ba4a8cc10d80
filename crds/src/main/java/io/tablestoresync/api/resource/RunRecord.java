package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.tablestoresync.api.status.Phase;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The parameters and the state of a SyncJob's latest run. It outlives the run's Jobs. */
public record RunRecord(
        @JsonPropertyDescription("Parameters of the run.") RunSpec order,

        @JsonPropertyDescription("Whether a worker has reported progress in phase Running.")
        boolean started,

        @JsonPropertyDescription("Start of the outage during which no worker has reached Tablestore.") @Nullable
        String unreachableSince,

        @JsonPropertyDescription("Result of the run, once it has finished.") @Nullable
        Outcome outcome) {

    public record RunSpec(
            @JsonPropertyDescription("Hash of the fields that define the copy.")
            String copy,

            @JsonPropertyDescription("The value of spec.rerun.")
            String rerun,

            @JsonPropertyDescription("Whether the run verifies.")
            boolean verify,

            @JsonPropertyDescription("Whether the run is a dry run.")
            boolean dryRun,

            @JsonPropertyDescription("Hash of the spec, excluding suspend, skip and dependsOn.")
            String spec,

            @JsonPropertyDescription("Instance name of each DataSource.")
            Map<String, String> instances,

            @JsonPropertyDescription("Target table, if it is known before a worker starts.") @Nullable
            String target) {}

    public record Outcome(
            @JsonPropertyDescription("Succeeded, Skipped, Planned or Failed.")
            Phase phase,

            @JsonPropertyDescription("Reason code of the result.")
            String reason,

            @JsonPropertyDescription("Human-readable description of the result.")
            String message,

            @JsonPropertyDescription("Completion time, by Tablestore's clock if a worker reported it.")
            String time) {}
}
