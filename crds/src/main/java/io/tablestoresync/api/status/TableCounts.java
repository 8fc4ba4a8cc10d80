package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;

public record TableCounts(
        @JsonProperty("total") @JsonPropertyDescription("Tables selected: the sum of the other counts.")
        int total,

        @JsonProperty("pending")
        @JsonPropertyDescription("Tables that are queued, waiting for another job, or stopped.")
        int pending,

        @JsonProperty("running") @JsonPropertyDescription("Tables being copied, replicated or verified.")
        int running,

        @JsonProperty("succeeded") @JsonPropertyDescription("Tables that succeeded.")
        int succeeded,

        @JsonProperty("failed") @JsonPropertyDescription("Tables that failed.")
        int failed,

        @JsonProperty("skipped") @JsonPropertyDescription("Tables with nothing to do.")
        int skipped,

        @JsonProperty("dropped")
        @JsonPropertyDescription("Tables deleted from the source. Their targets are not modified.")
        int dropped,

        @JsonProperty("planned") @JsonPropertyDescription("Tables that passed the checks of a dry run.")
        int planned) {}
