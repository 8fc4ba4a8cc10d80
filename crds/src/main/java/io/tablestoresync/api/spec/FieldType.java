package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonProperty;

public enum FieldType {
    @JsonProperty("String")
    STRING,
    @JsonProperty("Integer")
    INTEGER,
    @JsonProperty("Double")
    DOUBLE,
    @JsonProperty("Boolean")
    BOOLEAN,
    @JsonProperty("Binary")
    BINARY
}
