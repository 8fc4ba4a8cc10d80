package io.tablestoresync.api.resource;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;

/** Generates a kind's field reference page from the schema in its CRD. */
final class FieldReference {
    private static final String HEADER = "| Field | Type | Description |\n|---|---|---|\n";

    private final StringBuilder page = new StringBuilder();
    private final List<String> rules = new ArrayList<>();

    private FieldReference() {}

    static String generatePage(String kind, JsonNode schema) {
        FieldReference reference = new FieldReference();
        StringBuilder page = reference.page;
        page.append("<!-- Generated from the CRD by: %s -->\n".formatted(CrdManifest.REGENERATE));
        page.append("# %s fields\n\n%s See [%1$s](../concepts/%s.md) for how to use it.\n"
                .formatted(kind, schema.get("description").asText(), kind.toLowerCase(Locale.ROOT)));
        reference.collectRules("", schema);
        page.append("\n## Spec\n\n").append(HEADER);
        reference.appendFields("", schema.at("/properties/spec"));
        page.append("\nThe API server also enforces these rules:\n\n");
        reference.rules.forEach(rule -> page.append("- ").append(rule).append('\n'));
        page.append("\n## Status\n\n").append(HEADER);
        reference.appendFields("", schema.at("/properties/status"));
        return page.toString();
    }

    private void appendFields(String path, JsonNode schema) {
        if (schema.has("items")) {
            appendFields(path + "[]", schema.get("items"));
            return;
        }
        collectRules(path, schema);
        List<String> required = toStrings(schema.path("required"));
        for (Map.Entry<String, JsonNode> member : schema.path("properties").properties()) {
            String field = path.isEmpty() ? member.getKey() : path + "." + member.getKey();
            JsonNode fieldSchema = member.getValue();
            boolean template = field.equals("template");
            page.append("| `%s` | %s | %s%s |\n"
                    .formatted(
                            field,
                            template ? "[SyncJob spec](syncjob.md#spec)" : formatType(fieldSchema),
                            required.contains(member.getKey()) ? "**Required.** " : "",
                            escapeMarkdown(fieldSchema.path("description").asText())));
            if (!template) {
                appendFields(field, fieldSchema);
            }
        }
    }

    private void collectRules(String path, JsonNode schema) {
        for (JsonNode rule : schema.path("x-kubernetes-validations")) {
            rules.add((path.isEmpty() ? "" : "`" + path + "`: ")
                    + escapeMarkdown(rule.get("message").asText()));
        }
    }

    private static String formatType(JsonNode schema) {
        if (schema.has("enum")) {
            return toStrings(schema.get("enum")).stream().collect(Collectors.joining("`, `", "`", "`"));
        }
        if (schema.has("items")) {
            return "list of " + formatType(schema.get("items")) + formatMaximum(schema, "maxItems", " items");
        }
        if (schema.has("additionalProperties")) {
            return "map of " + formatType(schema.get("additionalProperties"))
                    + formatMaximum(schema, "maxProperties", " entries");
        }
        String minimum =
                schema.has("minimum") ? ", at least " + schema.get("minimum").asLong() : "";
        return schema.path("type").asText("string or integer")
                + minimum
                + formatMaximum(schema, "maximum", "")
                + formatMaximum(schema, "maxLength", " characters");
    }

    private static String formatMaximum(JsonNode schema, String keyword, String unit) {
        long maximum = schema.path(keyword).asLong(Integer.MAX_VALUE);
        return maximum == Integer.MAX_VALUE ? "" : ", at most " + maximum + unit;
    }

    private static String escapeMarkdown(String text) {
        return text.replaceAll("[|*$<]", "\\\\$0");
    }

    private static List<String> toStrings(JsonNode list) {
        return Streams.stream(list).map(JsonNode::asText).toList();
    }
}
