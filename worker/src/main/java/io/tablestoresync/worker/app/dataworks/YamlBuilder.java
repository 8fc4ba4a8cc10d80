package io.tablestoresync.worker.app.dataworks;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.base.Splitter;
import com.google.common.collect.Streams;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds a YAML mapping with comments. Values and comments are escaped, so they cannot inject YAML. */
final class YamlBuilder {
    private static final ObjectMapper JSON = new ObjectMapper();
    private static final int COMMENT_WIDTH = 110;

    /** kubectl reads YAML 1.1, where even y and n are booleans. */
    private static final Pattern PLAIN =
            Pattern.compile("(?!(?i:y|n|yes|no|on|off|true|false|null)$)[A-Za-z_][-A-Za-z0-9_./]*");

    private static final Pattern UNPRINTABLE = Pattern.compile("[\\p{C}\\p{Zl}\\p{Zp}]");

    /** Each entry maps an indent to its lines. */
    private final List<Function<String, Stream<String>>> entries = new ArrayList<>();

    static YamlBuilder createResource(String kind, String name) {
        YamlBuilder resource = new YamlBuilder();
        resource.put("apiVersion", "tablestoresync.io/v1alpha1").put("kind", kind);
        resource.addMapping("metadata").put("name", name);
        return resource;
    }

    /** Writes the value on one line. */
    YamlBuilder put(String key, Object value) {
        addLine(formatScalar(key) + ": " + formatFlow(JSON.valueToTree(value)));
        return this;
    }

    /** Writes one item per line. */
    void putList(String key, List<?> items) {
        addLine(key + ":");
        items.forEach(item -> addLine("  - " + formatFlow(JSON.valueToTree(item))));
    }

    /** Adds a nested mapping, which is omitted if it stays empty. */
    YamlBuilder addMapping(String key) {
        YamlBuilder inner = new YamlBuilder();
        entries.add(indent -> inner.entries.isEmpty()
                ? Stream.empty()
                : Stream.concat(Stream.of(indent + key + ":"), inner.renderLines(indent + "  ")));
        return inner;
    }

    /** Reserves this position for entries that are added later. */
    YamlBuilder addSection() {
        YamlBuilder section = new YamlBuilder();
        entries.add(section::renderLines);
        return section;
    }

    void addComment(String text) {
        StringBuilder line = new StringBuilder("#");
        for (String word : Splitter.on(' ').split(escapeUnprintable(text))) {
            if (line.length() > 1 && line.length() + word.length() >= COMMENT_WIDTH) {
                addLine(line.toString());
                line.setLength(1);
            }
            line.append(' ').append(word);
        }
        addLine(line.toString());
    }

    /** Adds an unwrapped comment, so that it can be pasted. */
    void addUnwrappedComment(String text) {
        addLine("#   " + escapeUnprintable(text));
    }

    String toYaml() {
        return renderLines("").collect(Collectors.joining("\n", "", "\n"));
    }

    /** Returns a string literal that is valid in both YAML and CEL. */
    static String quote(String text) {
        return '"' + escapeUnprintable(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    private void addLine(String line) {
        entries.add(indent -> Stream.of(indent + line));
    }

    private Stream<String> renderLines(String indent) {
        return entries.stream().flatMap(entry -> entry.apply(indent));
    }

    private static String formatFlow(JsonNode value) {
        if (value.isArray()) {
            return Streams.stream(value).map(YamlBuilder::formatFlow).collect(Collectors.joining(", ", "[", "]"));
        }
        if (value.isObject()) {
            return value.properties().stream()
                    .filter(member -> !member.getValue().isNull())
                    .map(member -> formatScalar(member.getKey()) + ": " + formatFlow(member.getValue()))
                    .collect(Collectors.joining(", ", "{", "}"));
        }
        if (value.isNumber()) {
            return value.decimalValue().stripTrailingZeros().toPlainString();
        }
        return value.isTextual() ? formatScalar(value.asText()) : value.asText();
    }

    private static String formatScalar(String text) {
        return PLAIN.matcher(text).matches() ? text : quote(text);
    }

    private static String escapeUnprintable(String text) {
        return UNPRINTABLE.matcher(text).replaceAll(match -> {
            int character = match.group().codePointAt(0);
            return Matcher.quoteReplacement(
                    character > 0xFFFF ? "\\U%08x".formatted(character) : "\\u%04x".formatted(character));
        });
    }
}
