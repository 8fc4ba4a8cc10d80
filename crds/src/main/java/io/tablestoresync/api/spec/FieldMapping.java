package io.tablestoresync.api.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value = "(has(self.sourceField) ? 1 : 0) + (has(self.value) ? 1 : 0) + (has(self.expression) ? 1 : 0) <= 1",
        message = "set at most one of sourceField, value and expression")
public record FieldMapping(
        @Required @Size(min = 1, max = 255) @JsonPropertyDescription("Name in the target.")
        String name,

        @Size(min = 1, max = 255)
        @JsonPropertyDescription("Field, tag or key column of the source. Default: name.")
        @Nullable
        String sourceField,

        @SchemaFrom(type = IntOrString.class)
        @JsonPropertyDescription(
                "A constant, parsed according to type: String by default, Base64 for Binary. ${table} expands"
                        + " to the source table, and ${name} to a parameter.")
        @Nullable
        String value,

        @Size(min = 1, max = NamePatterns.MAX_EXPRESSION_LENGTH)
        @JsonPropertyDescription("A CEL expression, with the same variables as source.filter.")
        @Nullable
        String expression,

        @JsonPropertyDescription(
                "Type in the target. A lossy conversion rejects the row. Default: unchanged, but String for a"
                        + " tag and for a new key column whose type cannot be inferred.")
        @Nullable
        FieldType type,

        @JsonPropertyDescription("Role in the target. Default: the role in the source, or Field for a new column.")
        @Nullable
        Role role,

        @Size(max = 64)
        @JsonPropertyDescription("Patterns of the source tables that this mapping applies to. Default: all.")
        @Nullable
        List<String> tables,

        @JsonPropertyDescription(
                "Allow the source to lack the field or the tables that this mapping names. Default: false,"
                        + " which rejects the job before any write.")
        @Nullable
        Boolean optional) {
    /** The name in the source; null for a constant or an expression. */
    public @Nullable String resolveSourceName() {
        return value != null || expression != null ? null : requireNonNullElse(sourceField, name);
    }

    public enum Role {
        @JsonProperty("Field")
        FIELD,
        @JsonProperty("Tag")
        TAG,
        @JsonProperty("Key")
        KEY
    }
}
