package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum Mode {
    @JsonProperty("Full")
    FULL,
    @JsonProperty("Incremental")
    INCREMENTAL,
    @JsonProperty("Continuous")
    CONTINUOUS,
    @JsonProperty("Verify")
    VERIFY
}
