package io.tablestoresync.worker.engine.connector;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The printable key of a row. A wide row has only {@code primaryKey}, and series metadata has no time. Its JSON is
 * stored, and hashed into the keys of a change log.
 */
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record RowKey(
        @JsonProperty("measurement") @Nullable String measurement,
        @JsonProperty("dataSource") @Nullable String dataSource,
        @JsonProperty("tags") @Nullable Map<String, String> tags,
        @JsonProperty("timeMicros") @Nullable Long timeMicros,
        @JsonProperty("fieldKeys") @Nullable Map<String, Object> fieldKeys,
        @JsonProperty("primaryKey") @Nullable Map<String, Object> primaryKey) {}
