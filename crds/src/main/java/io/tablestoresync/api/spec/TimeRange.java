package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.kubernetes.api.model.IntOrString;
import org.jspecify.annotations.Nullable;

public record TimeRange(
        @SchemaFrom(type = IntOrString.class)
        @JsonPropertyDescription(
                "Inclusive start: RFC 3339, yyyy-MM-dd, yyyy-MM-dd HH:mm:ss, yyyyMMdd or yyyyMMddHHmmss. A"
                        + " time without an offset requires timeZone. ${name} expands to a parameter.")
        @Nullable
        String from,

        @SchemaFrom(type = IntOrString.class) @JsonPropertyDescription("Exclusive end, in the same formats.") @Nullable
        String to) {}
