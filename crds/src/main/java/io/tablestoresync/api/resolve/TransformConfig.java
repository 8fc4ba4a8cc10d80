package io.tablestoresync.api.resolve;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.Expression;
import io.tablestoresync.api.expression.Literals;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.api.spec.TypeMapping;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The filter and field mappings for one source table.
 *
 * @param fields the mappings that apply to the table, with parameters substituted in constants
 * @param values the values of the {@code ${name}} placeholders in the filter and in expressions
 */
public record TransformConfig(
        @Nullable String filter,
        List<FieldMapping> fields,
        boolean dropUnlisted,
        List<TypeMapping> typeMappings,
        Map<String, String> values) {
    public static final TransformConfig NONE = new TransformConfig(null, List.of(), false, List.of(), Map.of());

    /** One mapping, for display. A null role or type means the same as in the source. */
    public record MappingDescription(
            @Nullable String source,
            String target,
            @Nullable Role role,
            @Nullable FieldType type,
            String derivation) {}

    public boolean isIdentity() {
        return filter == null && !changesRows();
    }

    /** False if the transformation only filters rows. */
    public boolean changesRows() {
        return !fields.isEmpty() || dropUnlisted || !typeMappings.isEmpty();
    }

    /** {@code expression} is the filter or the expression of one of the fields. */
    public Expression compile(String expression) {
        return Expression.of(expression, values);
    }

    /** The columns that the filter requires in at least one row; a missing one indicates a typo. */
    public List<Column> getFilterColumns() {
        return filter == null ? List.of() : compile(filter).getRequiredColumns();
    }

    /** The tags and key columns that have the same value in every row. */
    public SortedMap<String, String> getConstantKeys() {
        SortedMap<String, String> constants = new TreeMap<>();
        for (FieldMapping field : fields) {
            Object constant = Literals.parseConstant(field);
            boolean isKey = field.role() == Role.TAG || field.role() == Role.KEY;
            if (constant != null
                    && (isKey || Column.findPointColumn(field.name()).isPresent())) {
                String text = constant instanceof byte[] bytes
                        ? Base64.getEncoder().encodeToString(bytes)
                        : constant.toString();
                constants.put(field.name(), text);
            }
        }
        return constants;
    }

    /** Whether the two transformations set different constants in a key column, so that their keys cannot collide. */
    public boolean hasDisjointKeys(TransformConfig other) {
        return !Maps.difference(getConstantKeys(), other.getConstantKeys())
                .entriesDiffering()
                .isEmpty();
    }

    public List<MappingDescription> describeMappings() {
        return fields.stream().map(this::describeMapping).toList();
    }

    /** The {@link CopyHash} input, which must never change. Empty for the identity transformation. */
    List<String> getHashInput() {
        List<String> lines = new ArrayList<>();
        if (filter != null) {
            lines.add("filter" + encodeWithLengths(filter));
        }
        for (FieldMapping field : fields) {
            String encoded = encodeWithLengths(
                    field.name(), field.sourceField(), field.value(), field.expression(), field.type(), field.role());
            lines.add("field" + encoded);
        }
        typeMappings.stream()
                .map(mapping -> "type" + encodeWithLengths(mapping.from(), mapping.to()))
                .sorted()
                .forEach(lines::add);
        if (dropUnlisted) {
            lines.add("dropUnlisted");
        }
        new TreeMap<>(values).forEach((name, value) -> lines.add("value" + encodeWithLengths(name, value)));
        return lines;
    }

    private MappingDescription describeMapping(FieldMapping field) {
        String source = field.resolveSourceName();
        FieldType type = field.type();
        String derivation = field.name().equals(source) ? "copied" : "renamed";
        if (field.value() != null) {
            type = requireNonNullElse(type, FieldType.STRING);
            derivation = "constant " + field.value();
        } else if (field.expression() != null) {
            type = type != null ? type : compile(field.expression()).type();
            derivation = "expression " + field.expression();
        }
        return new MappingDescription(source, field.name(), field.role(), type, derivation);
    }

    /** Prefixes each part with its length, which makes the encoding unambiguous. */
    private static String encodeWithLengths(@Nullable Object... parts) {
        return Arrays.stream(parts)
                .map(part -> part == null ? " -" : " " + part.toString().length() + ":" + part)
                .collect(Collectors.joining());
    }
}
