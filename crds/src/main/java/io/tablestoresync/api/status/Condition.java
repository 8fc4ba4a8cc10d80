package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;

public record Condition(
        @Required @JsonPropertyDescription("Ready, Reconciling, Stalled, Complete, Failed, Finished or RetentionLow.")
        String type,

        @Required @JsonPropertyDescription("True, False or Unknown.")
        String status,

        @Required @JsonPropertyDescription("Reason code of the condition.")
        String reason,

        @Required @JsonPropertyDescription("Human-readable description of the condition.")
        String message,

        @Required @JsonPropertyDescription("When the status last changed.")
        String lastTransitionTime,

        @JsonPropertyDescription("Generation of the spec that this condition describes.")
        long observedGeneration) {}
