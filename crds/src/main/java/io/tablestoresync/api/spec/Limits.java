package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

public record Limits(
        @Min(1) @JsonPropertyDescription("Maximum rows per second.") @Nullable
        Long rowsPerSecond,

        @SchemaFrom(type = IntOrString.class)
        @JsonPropertyDescription("Maximum bytes per second read from Tablestore, such as 20Mi.")
        @Nullable
        String bytesPerSecond,

        @Min(1)
        @Max(Integer.MAX_VALUE)
        @JsonPropertyDescription("Maximum concurrent data requests. Each worker is allowed at least one.")
        @Nullable
        Integer requestsInFlight) {}
