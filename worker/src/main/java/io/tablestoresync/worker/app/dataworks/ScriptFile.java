package io.tablestoresync.worker.app.dataworks;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tablestoresync.worker.app.manifest.InputFile;
import java.io.IOException;
import java.io.UncheckedIOException;

/** Parses a script with the lenient JSON syntax that DataWorks and DataX accept. */
record ScriptFile(InputFile file) {
    private static final ObjectMapper JSON = JsonMapper.builder(JsonFactory.builder()
                    .enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS)
                    .enable(JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES)
                    .enable(JsonReadFeature.ALLOW_TRAILING_COMMA)
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(InputFile.MAX_NESTING_DEPTH)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .enable(DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .build();

    JsonNode parse() {
        try {
            return JSON.readTree(file.text());
        } catch (StreamConstraintsException e) {
            throw new ScriptException(
                    "%s: is nested deeper than %d levels, or contains a key or number that is too long"
                            .formatted(file.name(), InputFile.MAX_NESTING_DEPTH));
        } catch (JsonProcessingException e) {
            JsonLocation location = e.getLocation();
            String problem = sanitizeParseError(e.getOriginalMessage());
            throw new ScriptException("%s:%d:%d: invalid JSON: %s"
                    .formatted(file.name(), location.getLineNr(), location.getColumnNr(), problem));
        }
    }

    /** Returns {@code file:line} of {@code value}, or of its nearest existing ancestor. */
    String getLocation(JsonPointer value) {
        try (JsonParser parser = JSON.createParser(file.text())) {
            while (parser.nextToken() != null) {
                if (parser.getParsingContext().pathAsPointer().equals(value)) {
                    return file.name() + ":" + parser.currentTokenLocation().getLineNr();
                }
            }
            return value.matches() ? file.name() : getLocation(value.head());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Rewrites Jackson's {@code message}, which can include an unrecognized token such as an access key. */
    private static String sanitizeParseError(String message) {
        if (message.contains("(code 160)")) {
            return "a no-break space, as in text copied from a web page";
        }
        if (message.startsWith("Unrecognized token") || message.startsWith("Non-standard token")) {
            return "a value needs quotes";
        }
        return message.startsWith("Trailing token")
                ? "unexpected content after the end of the script"
                : message.replaceFirst("(?s) \\((for|start marker) .*", "");
    }
}
