package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record KeyRange(
        @Size(max = 4)
        @SchemaFrom(type = IntOrString[].class)
        @JsonPropertyDescription(
                "Inclusive start: a primary key prefix. Each value is parsed as its column's type (Base64 for binary).")
        @Nullable
        List<String> from,

        @Size(max = 4)
        @SchemaFrom(type = IntOrString[].class)
        @JsonPropertyDescription("Exclusive end, in the same format.")
        @Nullable
        List<String> to) {}
