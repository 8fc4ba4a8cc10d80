package io.tablestoresync.worker.app.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.tablestoresync.api.resolve.InvalidSpecException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.Base64;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;

/** Deserializes a spec or a Secret, applying the validation of the API server and of the operator. */
final class SpecReader {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .defaultSetterInfo(JsonSetter.Value.forContentNulls(Nulls.SKIP))
            .build();
    private static final Map<String, JsonNode> SCHEMAS = new ConcurrentHashMap<>();

    private SpecReader() {}

    static <T> T read(ManifestDocument document, Class<T> type, Consumer<T> rules) {
        SchemaValidator validator = checkSchema(document);

        try {
            T spec = MAPPER.treeToValue(document.content().get("spec"), type);
            // The rules run before the patterns, because their error messages are more specific.
            rules.accept(spec);
            validator.requireMatchingPatterns();
            return spec;
        } catch (InvalidSpecException e) {
            throw document.createError(e);
        } catch (JsonProcessingException e) {
            throw new IllegalStateException(
                    "The schema of %s does not match its Java type".formatted(document.getKind()), e);
        }
    }

    /** Errors never include a value. */
    static Map<String, String> readSecretValues(ManifestDocument secret) {
        checkSchema(secret).requireMatchingPatterns();
        Map<String, String> values = new HashMap<>();
        for (var entry : secret.content().path("data").properties()) {
            try {
                String base64 = entry.getValue().asText("").replaceAll("\\s", "");
                values.put(entry.getKey(), new String(Base64.getDecoder().decode(base64), UTF_8));
            } catch (IllegalArgumentException e) {
                throw secret.createError("data." + entry.getKey(), "is not Base64; use stringData for plain text");
            }
        }
        for (var entry : secret.content().path("stringData").properties()) {
            values.put(entry.getKey(), entry.getValue().asText(""));
        }
        return values;
    }

    private static SchemaValidator checkSchema(ManifestDocument document) {
        return SchemaValidator.checkStructure(
                document, SCHEMAS.computeIfAbsent(document.getKind(), SpecReader::loadSchema));
    }

    private static JsonNode loadSchema(String kind) {
        try (InputStream in =
                SpecReader.class.getResourceAsStream("/schemas/" + kind.toLowerCase(Locale.ROOT) + ".json")) {
            return MAPPER.readTree(in);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
