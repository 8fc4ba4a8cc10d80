package io.tablestoresync.api.resolve;

import static io.tablestoresync.api.resolve.SpecAssert.require;
import static io.tablestoresync.api.resolve.SpecAssert.requireMaxSize;
import static io.tablestoresync.api.resolve.SpecAssert.requireName;
import static io.tablestoresync.api.resolve.SpecAssert.requireSet;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.expression.Expression;
import io.tablestoresync.api.expression.InvalidExpressionException;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.api.spec.NamePatterns;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.TypeMapping;
import io.tablestoresync.api.spec.UnlistedFields;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Resolves the spec fields that make up a {@link TransformConfig}. */
final class TransformResolver {
    private static final String FILTER = "spec.source.filter";
    private static final int MAX_PATTERNS = 64;

    private final ParameterScope scope;
    private final Map<String, String> usedValues = new TreeMap<>();

    private TransformResolver(ParameterScope scope) {
        this.scope = scope;
    }

    /** {@code scope} must define the source's {@code table}, {@code instance} and {@code dataSource}. */
    static TransformConfig resolve(SyncJobSpec spec, TableRef source, ParameterScope scope) {
        TransformResolver resolver = new TransformResolver(scope);
        String filter = spec.source().filter();
        if (filter != null) {
            resolver.checkFilter(filter);
        }
        List<FieldMapping> fields =
                resolver.resolveFields(requireNonNullElse(spec.fields(), List.of()), source.table());
        boolean drop = spec.unlistedFields() == UnlistedFields.DROP;
        require(
                "spec.unlistedFields",
                !drop || (spec.fields() != null && !spec.fields().isEmpty()),
                "Drop would remove every field, because spec.fields is empty");
        return new TransformConfig(filter, fields, drop, resolveTypeMappings(spec), Map.copyOf(resolver.usedValues));
    }

    private void checkFilter(String filter) {
        Expression compiled = compile(FILTER, filter);
        boolean mayBeBoolean = compiled.type() == null || compiled.type() == FieldType.BOOLEAN;
        require(FILTER, mayBeBoolean, "must be a boolean expression, such as fields.load > 0.5");
        require(
                FILTER,
                compiled.getRequiredColumns().size() <= Long.SIZE,
                "references more than " + Long.SIZE + " fields, tags and key columns");
        recordUsedValues(filter);
    }

    /** Also validates the mappings of other tables, because the tables of a job are unknown until it runs. */
    private List<FieldMapping> resolveFields(List<FieldMapping> configured, String table) {
        requireMaxSize("spec.fields", configured, SyncJobSpec.MAX_FIELDS);
        List<FieldMapping> applicable = new ArrayList<>();
        Map<Column, List<Integer>> byTarget = new HashMap<>();
        for (int index = 0; index < configured.size(); index++) {
            String path = "spec.fields[" + index + "]";
            FieldMapping field = resolve(path, requireSet(path, configured.get(index)));
            List<Integer> sameName = byTarget.computeIfAbsent(getTargetColumn(field), column -> new ArrayList<>());
            for (int earlier : sameName) {
                if (haveCommonTable(configured.get(earlier), configured.get(index), table)) {
                    throw new InvalidSpecException(
                            path + ".name",
                            "'%s' is also the name of fields[%d]. Two may share a name only if one has role: Tag, or if their tables differ"
                                    .formatted(field.name(), earlier));
                }
            }
            sameName.add(index);
            if (appliesTo(configured.get(index), table)) {
                applicable.add(field);
                Optional.ofNullable(field.expression()).ifPresent(this::recordUsedValues);
            }
        }
        return List.copyOf(applicable);
    }

    private FieldMapping resolve(String path, FieldMapping configured) {
        long setCount = Stream.of(configured.sourceField(), configured.value(), configured.expression())
                .filter(Objects::nonNull)
                .count();
        require(path, setCount <= 1, "set at most one of sourceField, value and expression");
        List<String> tables = configured.tables();
        if (tables != null) {
            require(
                    path + ".tables",
                    !tables.isEmpty() && tables.size() <= MAX_PATTERNS,
                    "must have from 1 to " + MAX_PATTERNS + " patterns; omit it for all tables");
            String expected = "a pattern of table names: letters, digits, _, * and ?";
            tables.forEach(pattern -> requireName(path + ".tables", pattern, "[A-Za-z0-9_*?]{1,255}", expected));
        }
        FieldMapping field = new FieldMapping(
                requireSet(path + ".name", configured.name()),
                configured.sourceField(),
                configured.value() == null ? null : scope.substitute(path + ".value", configured.value()),
                configured.expression(),
                configured.type(),
                configured.role(),
                null,
                configured.optional());
        Expression compiled = field.expression() == null ? null : compile(path + ".expression", field.expression());
        FieldRules.check(path, field, compiled == null ? null : compiled.type());
        return field;
    }

    private Expression compile(String field, String text) {
        boolean inRange = !text.isBlank() && text.length() <= NamePatterns.MAX_EXPRESSION_LENGTH;
        require(field, inRange, "must have from 1 to " + NamePatterns.MAX_EXPRESSION_LENGTH + " characters");
        // Rejects undefined parameters.
        scope.substitute(field, text);
        try {
            return Expression.of(text, scope.values());
        } catch (InvalidExpressionException e) {
            throw new InvalidSpecException(field, requireNonNull(e.getMessage()));
        }
    }

    private void recordUsedValues(String expression) {
        usedValues.putAll(Expression.getReferencedValues(expression, scope.values()));
    }

    private static List<TypeMapping> resolveTypeMappings(SyncJobSpec spec) {
        List<TypeMapping> mappings = requireNonNullElse(spec.typeMappings(), List.of());
        Set<FieldType> mapped = EnumSet.noneOf(FieldType.class);
        for (int index = 0; index < mappings.size(); index++) {
            String path = "spec.typeMappings[" + index + "]";
            TypeMapping mapping = requireSet(path, mappings.get(index));
            FieldType from = requireSet(path + ".from", mapping.from());
            require(path + ".from", mapped.add(from), "this type is mapped twice");
            requireSet(path + ".to", mapping.to());
        }
        return mappings.stream()
                .filter(mapping -> mapping.from() != mapping.to())
                .toList();
    }

    /** Tags have their own namespace; fields and key columns share one. */
    private static Column getTargetColumn(FieldMapping field) {
        return Column.findPointColumn(field.name())
                .orElse(new Column(field.role() == Role.TAG ? Role.TAG : Role.FIELD, field.name()));
    }

    private static boolean appliesTo(FieldMapping field, String table) {
        return field.tables() == null || Glob.matchesAny(field.tables(), table);
    }

    /** Different patterns that overlap are detected only for a {@code table} that matches both. */
    private static boolean haveCommonTable(FieldMapping first, FieldMapping second, String table) {
        return first.tables() == null
                || second.tables() == null
                || !Collections.disjoint(first.tables(), Set.copyOf(second.tables()))
                || (appliesTo(first, table) && appliesTo(second, table));
    }
}
