package io.tablestoresync.worker.engine.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.ObjectMapper;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Function;

/** A reference implementation of the transformation that shares no code with the worker. */
record Model(
        boolean points,
        Formula filter,
        List<Mapping> mappings,
        boolean drop,
        Map<String, String> typeMappings,
        boolean collisionsAllowed) {
    static final List<String> TYPES = List.of("String", "Integer", "Double", "Boolean", "Binary");

    /** Each list is one value in every type that represents it without loss, in the order of {@link #TYPES}. */
    static final List<List<Object>> EQUIVALENT_VALUES = List.of(
            listEquivalents("0", 0L, 0.0, false),
            listEquivalents("1", 1L, 1.0, true),
            listEquivalents("-42", -42L, -42.0, null),
            listEquivalents("9007199254740993", 9007199254740993L, null, null),
            listEquivalents("2.9", null, 2.9, null),
            listEquivalents("007", null, 7.0, null),
            listEquivalents("true", null, null, true),
            listEquivalents("温度", null, null, null),
            Arrays.asList(null, null, null, null, ByteBuffer.wrap(new byte[] {-1, 0})));

    /** A CEL expression and its Java equivalent, which returns null if the row lacks an input. */
    record Formula(String cel, Function<ModelRow, Object> java) {}

    /** {@code role} and {@code type} may be null. */
    record Mapping(String name, String origin, String constant, Formula formula, String role, String type) {}

    static final class RejectedException extends RuntimeException {}

    /** Null for a row that is filtered out. */
    ModelRow transform(ModelRow row) {
        if (filter != null && !Boolean.TRUE.equals(filter.java().apply(row))) {
            return null;
        }
        ModelRow transformed = new ModelRow();
        row.tags().keySet().stream()
                .filter(this::isUnlisted)
                .forEach(name -> transformed.tags().put(name, row.tags().get(name)));
        row.key().keySet().stream()
                .filter(this::isUnlisted)
                .forEach(name -> transformed.key().put(name, row.key().get(name)));
        List<Mapping> toTags = new ArrayList<>();
        for (Mapping mapping : mappings) {
            switch (getRole(mapping)) {
                case "Tag" -> toTags.add(mapping);
                case "Key" ->
                    transformed
                            .key()
                            .put(
                                    mapping.name(),
                                    convert(
                                            Optional.ofNullable(evaluate(mapping, row))
                                                    .orElseThrow(RejectedException::new),
                                            mapping.type()));
                default -> addField(mapping, row, transformed);
            }
        }
        row.fields().forEach((name, versions) -> {
            if (!drop && isUnlisted(name) && !isReplaced(name, row)) {
                versions.forEach((version, value) ->
                        transformed.put(name, version, convert(value, typeMappings.get(getType(value)))));
            }
        });
        boolean fieldBecameKey = mappings.stream()
                .anyMatch(mapping ->
                        getRole(mapping).equals("Key") && row.fields().containsKey(String.valueOf(mapping.origin())));
        if (points && transformed.fields().isEmpty() && !fieldBecameKey) {
            return null;
        }
        toTags.forEach(mapping -> Optional.ofNullable(evaluate(mapping, row))
                .ifPresent(value -> transformed.tags().put(mapping.name(), convert(value, "String"))));
        return transformed;
    }

    /** The prefix of a generated column name encodes its role. */
    static String getRole(Mapping mapping) {
        if (mapping.role() != null) {
            return mapping.role();
        }
        return mapping.origin() == null || mapping.origin().startsWith("f")
                ? "Field"
                : mapping.origin().startsWith("t") ? "Tag" : "Key";
    }

    String toYaml() {
        List<Map<String, String>> fields = new ArrayList<>();
        for (Mapping mapping : mappings) {
            Map<String, String> item = new LinkedHashMap<>();
            item.put("name", mapping.name());
            item.put("sourceField", mapping.origin());
            item.put("value", mapping.constant());
            item.put(
                    "expression",
                    mapping.formula() == null ? null : mapping.formula().cel());
            item.put("role", mapping.role());
            item.put("type", mapping.type());
            item.values().removeIf(Objects::isNull);
            fields.add(item);
        }
        return new ObjectMapper()
                .valueToTree(Map.of(
                        "source",
                        filter == null ? Map.of() : Map.of("filter", filter.cel()),
                        "target",
                        Map.of("allow", collisionsAllowed ? List.of("KeyCollisions") : List.of()),
                        "fields",
                        fields,
                        "unlistedFields",
                        drop ? "Drop" : "Keep",
                        "typeMappings",
                        typeMappings.entrySet().stream()
                                .map(entry -> Map.of("from", entry.getKey(), "to", entry.getValue()))
                                .toList(),
                        "errorLimit",
                        Map.of("unlimited", true),
                        "verify",
                        true))
                .toString();
    }

    private boolean isUnlisted(String name) {
        return mappings.stream().noneMatch(mapping -> name.equals(mapping.origin()));
    }

    /** For a kept field. Only a constant or an expression may reuse its name. */
    private boolean isReplaced(String field, ModelRow row) {
        for (Mapping mapping : mappings) {
            if (mapping.name().equals(field) && (mapping.origin() == null || evaluate(mapping, row) != null)) {
                if (mapping.origin() != null) {
                    throw new RejectedException();
                }
                return true;
            }
        }
        return false;
    }

    private void addField(Mapping mapping, ModelRow row, ModelRow transformed) {
        long newest = row.fields().values().stream()
                .mapToLong(NavigableMap::lastKey)
                .max()
                .orElseThrow();
        Object single = evaluate(mapping, row);
        Map<Long, Object> versions = single == null
                ? Map.of()
                : row.fields().getOrDefault(String.valueOf(mapping.origin()), new TreeMap<>(Map.of(newest, single)));
        versions.forEach((version, value) -> transformed.put(
                mapping.name(),
                version,
                convert(
                        value,
                        mapping.type() != null || mapping.constant() != null
                                ? mapping.type()
                                : typeMappings.get(getType(value)))));
    }

    private static Object evaluate(Mapping mapping, ModelRow row) {
        if (mapping.origin() == null) {
            return mapping.formula() == null
                    ? mapping.constant()
                    : mapping.formula().java().apply(row);
        }
        return row.fields().containsKey(mapping.origin())
                ? row.getNewestValue(mapping.origin())
                : row.key().getOrDefault(mapping.origin(), row.tags().get(mapping.origin()));
    }

    private static Object convert(Object value, String type) {
        if (type == null || type.equals(getType(value))) {
            return value;
        }
        boolean text = value instanceof String || value instanceof ByteBuffer;
        if (!text && (type.equals("String") || type.equals("Binary"))) {
            return type.equals("String") ? value.toString() : toBytes(value.toString());
        }
        List<Object> equivalents = EQUIVALENT_VALUES.stream()
                .filter(values -> values.contains(value))
                .findFirst()
                .orElseThrow();
        Object converted = equivalents.get(TYPES.indexOf(type));
        // The text of a boolean is true or false, not 0 or 1.
        if (converted == null || (text && type.equals("Boolean") && !equivalents.contains("true"))) {
            throw new RejectedException();
        }
        return converted;
    }

    private static String getType(Object value) {
        return value instanceof ByteBuffer
                ? "Binary"
                : value instanceof Long ? "Integer" : value.getClass().getSimpleName();
    }

    private static List<Object> listEquivalents(String text, Long integer, Double real, Boolean flag) {
        return Arrays.asList(text, integer, real, flag, toBytes(text));
    }

    private static ByteBuffer toBytes(String text) {
        return ByteBuffer.wrap(text.getBytes(UTF_8));
    }
}
