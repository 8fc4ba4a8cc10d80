package io.tablestoresync.operator.observe;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.operator.status.StatusReason;
import java.io.IOException;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses a worker's progress response or termination message. The kubelet divides 12 KiB among a pod's containers, including injected ones
 * that the worker cannot count, and keeps a prefix of each message. {@link Report} puts its result first for that reason.
 */
final class ReportParser {
    private static final ObjectMapper MAPPER =
            new ObjectMapper().disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES);
    private static final String TRUNCATION_NOTE =
            " The kubelet truncated the worker's report, because the pod has many containers. See the pod's log.";

    private ReportParser() {}

    /** Returns empty unless {@code text} is a complete report: a crashed pod may leave arbitrary text. */
    static Optional<Report> parseCompleteReport(String text) {
        try {
            return MAPPER.readTree(text) instanceof ObjectNode json ? toReport(json) : Optional.empty();
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    static Optional<Report> parseTerminationMessage(@Nullable String text) {
        return text == null ? Optional.empty() : parseCompleteReport(text).or(() -> parseTruncatedReport(text));
    }

    private static Optional<Report> parseTruncatedReport(String text) {
        ObjectNode report = parseCompleteProperties(text);
        // A partial message is still useful, so close the truncated string, without any partial escape.
        String withStringClosed = text.replaceFirst("\\\\+(u\\p{XDigit}{0,3})?\\z", "") + "...\"";
        String message =
                parseCompleteProperties(withStringClosed).path("message").asText();
        report.put("message", (message + TRUNCATION_NOTE).strip());
        // An absent list would leave the tables of the last progress report in status.
        report.putIfAbsent("tables", report.arrayNode());
        return toReport(report);
    }

    private static Optional<Report> toReport(ObjectNode json) {
        if (!Stream.of("phase", "reason", "message").allMatch(json::hasNonNull)) {
            return Optional.empty();
        }
        var cause = StatusReason.parse(
                json.path("reason").asText(), json.path("message").asText());
        json.put("reason", cause.reason().name()).put("message", cause.message());
        try {
            return Optional.of(MAPPER.treeToValue(json, Report.class));
        } catch (JsonProcessingException e) {
            return Optional.empty();
        }
    }

    /** Returns the properties and array items before the truncation. Numbers are skipped: they may have lost digits. */
    private static ObjectNode parseCompleteProperties(String text) {
        ObjectNode object = MAPPER.createObjectNode();
        try (JsonParser parser = MAPPER.createParser(text)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (parser.nextToken() == JsonToken.START_ARRAY) {
                    ArrayNode items = object.putArray(name);
                    while (parser.nextToken() != JsonToken.END_ARRAY) {
                        items.add(parser.<JsonNode>readValueAsTree());
                    }
                } else if (!parser.currentToken().isNumeric()) {
                    object.set(name, parser.readValueAsTree());
                }
            }
            return object;
        } catch (IOException endOfPrefix) {
            return object;
        }
    }
}
