package io.tablestoresync.worker.engine.state;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.JsonSerializer;
import com.fasterxml.jackson.databind.MapperFeature;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.SerializerProvider;
import com.fasterxml.jackson.databind.json.JsonMapper;
import com.fasterxml.jackson.databind.module.SimpleModule;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.time.Instant;
import java.util.function.LongFunction;
import java.util.function.ToLongFunction;

/**
 * The JSON of stored state, requests and reports. Unknown properties, which a later release may add, are ignored.
 * Instants and durations are numbers of milliseconds.
 */
public final class Json {
    private static final ObjectMapper MAPPER = JsonMapper.builder()
            .defaultPropertyInclusion(
                    JsonInclude.Value.construct(JsonInclude.Include.NON_NULL, JsonInclude.Include.NON_NULL))
            .disable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
            // A method named getX or isX must not add a property to a stored format.
            .enable(MapperFeature.REQUIRE_SETTERS_FOR_GETTERS)
            .addModule(createMillisModule(Instant.class, Instant::toEpochMilli, Instant::ofEpochMilli))
            .addModule(createMillisModule(Duration.class, Duration::toMillis, Duration::ofMillis))
            .build();

    private Json() {}

    public static String write(Object value) {
        try {
            return MAPPER.writeValueAsString(value);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static <T> T read(String json, Class<T> type) {
        return parse(json, type, "");
    }

    static <T> T readStored(String json, Class<T> type, String entry) {
        return parse(json, type, " in state table entry '" + entry + "'");
    }

    private static <T> T parse(String json, Class<T> type, String location) {
        try {
            return MAPPER.readValue(json, type);
        } catch (JsonProcessingException e) {
            // Jackson's message would quote the JSON, which may contain row keys.
            throw new RunFailure(
                    Reason.StateUnusable,
                    "Cannot deserialize %s: invalid JSON%s.".formatted(type.getSimpleName(), location));
        }
    }

    private static <T> SimpleModule createMillisModule(
            Class<T> type, ToLongFunction<T> toMillis, LongFunction<T> fromMillis) {
        return new SimpleModule(type.getName())
                .addSerializer(type, new JsonSerializer<T>() {
                    @Override
                    public void serialize(T value, JsonGenerator out, SerializerProvider provider) throws IOException {
                        out.writeNumber(toMillis.applyAsLong(value));
                    }
                })
                .addDeserializer(type, new JsonDeserializer<T>() {
                    @Override
                    public T deserialize(JsonParser in, DeserializationContext context) throws IOException {
                        return fromMillis.apply(in.getLongValue());
                    }
                });
    }
}
