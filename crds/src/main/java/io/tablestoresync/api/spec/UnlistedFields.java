package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum UnlistedFields {
    @JsonProperty("Keep")
    KEEP,
    @JsonProperty("Drop")
    DROP
}
