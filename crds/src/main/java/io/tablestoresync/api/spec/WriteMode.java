package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum WriteMode {
    @JsonProperty("Upsert")
    UPSERT,
    @JsonProperty("Merge")
    MERGE,
    @JsonProperty("InsertOnly")
    INSERT_ONLY,
    @JsonProperty("Replace")
    REPLACE
}
