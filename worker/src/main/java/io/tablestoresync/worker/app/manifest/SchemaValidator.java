package io.tablestoresync.worker.app.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import io.tablestoresync.worker.engine.transform.NameSuggester;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Validates a manifest against the JSON Schema generated from its CRD, like the API server. Errors never include
 * values, which may be credentials.
 */
final class SchemaValidator {
    private static final int MAX_ERRORS = 20;

    private final ManifestDocument document;
    private final JsonNode root;
    private final List<String> structureErrors = new ArrayList<>();
    private final List<String> patternErrors = new ArrayList<>();

    private SchemaValidator(ManifestDocument document, JsonNode schema) {
        this.document = document;
        this.root = schema;
    }

    /** Throws for unknown or missing fields, type mismatches, and sizes or numbers out of range. */
    static SchemaValidator checkStructure(ManifestDocument document, JsonNode schema) {
        SchemaValidator validator = new SchemaValidator(document, schema);
        validator.checkValue("", document.content(), schema);
        requireNoErrors(validator.structureErrors);
        return validator;
    }

    void requireMatchingPatterns() {
        requireNoErrors(patternErrors);
    }

    private static void requireNoErrors(List<String> errors) {
        if (!errors.isEmpty()) {
            throw new ManifestException(errors);
        }
    }

    private void checkValue(String field, JsonNode value, JsonNode schema) {
        if (schema.has("enum")) {
            List<String> choices = toStrings(schema.get("enum"));
            if (!value.isTextual() || !choices.contains(value.asText())) {
                String suggestion = NameSuggester.formatSuggestion(value.asText(), choices);
                String expected =
                        choices.size() == 1 ? choices.get(0) : "one of " + String.join(", ", choices) + suggestion;
                addError(field, "must be " + expected);
            }
            return;
        }
        Optional<String> mismatch = findTypeMismatch(value, schema.path("type"));
        if (mismatch.isPresent()) {
            addError(field, mismatch.get());
        } else if (value.isObject()) {
            checkMembers(field, value, schema);
        } else if (value.isArray()
                && checkRange(field, value.size(), schema, "minItems", "maxItems", "have", " items")) {
            for (int index = 0; index < value.size(); index++) {
                checkValue(field + "[" + index + "]", value.get(index), schema.path("items"));
            }
        } else if (value.isNumber()) {
            checkRange(field, value.asDouble(), schema, "minimum", "maximum", "be", "");
        } else if (value.isTextual()) {
            checkText(field, value.asText(), schema);
        }
    }

    private static Optional<String> findTypeMismatch(JsonNode value, JsonNode type) {
        String quoteHint = value.isNumber() || value.isBoolean() ? "; put it in quotes" : "";
        if (type.isArray()) {
            // The API server accepts it, but stores a different string than the source text.
            return value instanceof ScalarResolver.NonCanonicalNumber
                    ? Optional.of("would be read as the number %s; put it in quotes".formatted(value))
                    : expectType(value.isTextual() || value.isIntegralNumber(), "a string or an integer" + quoteHint);
        }
        String unquoteHint =
                value.isTextual() && value.asText().matches("(?i)true|false|[-+.0-9]+") ? ", without quotes" : "";
        return switch (type.asText()) {
            case "object" -> expectType(value.isObject(), "a mapping");
            case "array" -> expectType(value.isArray(), "a list");
            case "string" -> expectType(value.isTextual(), "a string" + quoteHint);
            case "boolean" -> expectType(value.isBoolean(), "true or false" + unquoteHint);
            case "integer" -> expectType(value.isIntegralNumber(), "an integer" + unquoteHint);
            case "number" -> expectType(value.isNumber(), "a number" + unquoteHint);
            default -> Optional.empty();
        };
    }

    private static Optional<String> expectType(boolean matches, String expected) {
        return matches ? Optional.empty() : Optional.of("must be " + expected);
    }

    /** As in the API server, a null field is treated as absent. */
    private void checkMembers(String field, JsonNode value, JsonNode schema) {
        if (!checkRange(field, value.size(), schema, "minProperties", "maxProperties", "have", " entries")) {
            return;
        }
        for (Map.Entry<String, JsonNode> member : value.properties()) {
            String name = member.getKey();
            JsonNode declared = schema.path("properties").get(name);
            JsonNode memberSchema = declared != null ? declared : schema.path("additionalProperties");
            if (memberSchema.isBoolean() && structureErrors.size() < MAX_ERRORS) {
                addError(joinPath(field, name), "unknown field" + formatUnknownFieldHint(name, schema));
            } else if (memberSchema.isObject() && !member.getValue().isNull()) {
                checkValue(joinPath(field, name), member.getValue(), memberSchema);
            }
        }
        toStrings(schema.path("required")).stream()
                .filter(name -> !value.hasNonNull(name))
                .forEach(name -> addError(joinPath(field, name), "is required"));
    }

    private void checkText(String field, String text, JsonNode schema) {
        int length = text.codePointCount(0, text.length());
        String pattern = schema.path("pattern").asText("");
        if (checkRange(field, length, schema, "minLength", "maxLength", "have", " characters")
                && !pattern.isEmpty()
                && !text.matches(pattern)) {
            patternErrors.add(document.formatError(
                    field, schema.path("patternErrorMessage").asText("must match " + pattern)));
        }
    }

    private boolean checkRange(
            String field, double amount, JsonNode schema, String min, String max, String verb, String unit) {
        boolean belowMin = schema.has(min) && amount < schema.get(min).asDouble();
        boolean aboveMax = schema.has(max) && amount > schema.get(max).asDouble();
        if (belowMin || aboveMax) {
            String bound = belowMin ? "at least " + schema.get(min) : "at most " + schema.get(max);
            boolean empty = belowMin && !unit.isEmpty() && amount == 0;
            addError(field, empty ? "must not be empty" : "must " + verb + " " + bound + unit);
        }
        return !belowMin && !aboveMax;
    }

    /** Suggests a parent field or a spelling: incorrect indentation is as common as a typo. */
    private String formatUnknownFieldHint(String name, JsonNode schema) {
        List<String> known = Lists.newArrayList(schema.path("properties").fieldNames());
        List<String> parentFields = findParentFields(name, "", root).toList();
        String suggestion = NameSuggester.formatSuggestion(name, known);
        if (!parentFields.isEmpty() && suggestion.isEmpty()) {
            return "; does it belong under " + String.join(" or ", parentFields) + "?";
        }
        return suggestion.isEmpty() ? "; valid fields are " + String.join(", ", known) : suggestion;
    }

    private static Stream<String> findParentFields(String name, String field, JsonNode schema) {
        if (schema.has("items")) {
            return findParentFields(name, field + "[]", schema.get("items"));
        }
        JsonNode members = schema.path("properties");
        Stream<String> nested = members.properties().stream()
                .flatMap(member -> findParentFields(name, joinPath(field, member.getKey()), member.getValue()));
        return members.has(name) ? Stream.concat(Stream.of(field.isEmpty() ? "the top level" : field), nested) : nested;
    }

    private void addError(String field, String problem) {
        if (structureErrors.size() < MAX_ERRORS) {
            structureErrors.add(document.formatError(field, problem));
        }
    }

    private static String joinPath(String field, String name) {
        return field.isEmpty() ? name : field + "." + name;
    }

    private static List<String> toStrings(JsonNode list) {
        return Streams.stream(list).map(JsonNode::asText).toList();
    }
}
