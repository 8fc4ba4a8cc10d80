package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Size;
import org.jspecify.annotations.Nullable;

public record StateLocation(
        @Pattern(NamePatterns.RESOURCE)
        @Size(max = 253)
        @JsonPropertyDescription("DataSource that contains the state table. Default: the target's.")
        @Nullable
        String dataSource,

        @Pattern(NamePatterns.TABLE)
        @JsonPropertyDescription("Name of the state table. Default: tablestore_sync_state.")
        @Nullable
        String table) {
    public static final String DEFAULT_TABLE = "tablestore_sync_state";
}
