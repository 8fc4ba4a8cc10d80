package io.tablestoresync.api.status;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum Phase {
    @JsonProperty("Pending")
    PENDING,
    @JsonProperty("Running")
    RUNNING,
    @JsonProperty("Succeeded")
    SUCCEEDED,
    @JsonProperty("Failed")
    FAILED,
    @JsonProperty("Suspended")
    SUSPENDED,
    @JsonProperty("Skipped")
    SKIPPED,
    @JsonProperty("Planned")
    PLANNED;

    /** Whether the run has finished without a failure. */
    public boolean isDone() {
        return this == SUCCEEDED || this == SKIPPED || this == PLANNED;
    }
}
