package io.tablestoresync.worker.app.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.collect.ImmutableMap;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

class LoggingTest {
    private static final Logger LOG = LoggerFactory.getLogger(LoggingTest.class);
    private static final Instant TIME = Instant.parse("2026-01-01T00:00:00Z");

    @Test
    void writesKeyValuePairsInBothFormats() {
        LogLine line = new LogLine(
                TIME,
                Level.WARN,
                "Retrying",
                ImmutableMap.of("table", "cpu", "attempt", 3, "replay", true, "message", "a b", "rate", Double.NaN));

        assertThat(line.toText())
                .isEqualTo(
                        "2026-01-01T00:00:00.000Z WARN Retrying table=cpu attempt=3 replay=true message=\"a b\" rate=NaN");
        assertThat(line.toJson()).isEqualTo("""
                {"time":"2026-01-01T00:00:00.000Z","level":"WARN","message":"Retrying",\
                "table":"cpu","attempt":3,"replay":true,"_message":"a b","rate":"NaN"}""");
    }

    @ParameterizedTest
    @ValueSource(strings = {"a\nb\r", "\033[2J\u009b", "a\u2028b\u0085", "\\\" x=\"$1", "", "杭州😀"})
    void keepsAnyValueOnOneLine(String value) throws IOException {
        LogLine line = new LogLine(TIME, Level.INFO, value, Map.of("table", value));
        ObjectMapper mapper = new ObjectMapper();
        JsonNode json = mapper.readTree(line.toJson());

        assertThat(line.toText() + line.toJson()).doesNotContainPattern("[\\p{Cc}\\u2028]");
        assertThat(json.get("message").asText()).isEqualTo(value);
        assertThat(json.get("table").asText()).isEqualTo(value);
        assertThat(mapper.readValue(line.toText().replaceFirst(".* table=", ""), String.class))
                .isEqualTo(value);
    }

    @Test
    void convertsFluentAndClassicCallsWithoutExceptionMessages() {
        try (LogCapture log = new LogCapture()) {
            LOG.atDebug()
                    .addKeyValue("test", "fluent")
                    .addKeyValue("absent", (Object) null)
                    .log("Read {} rows", 5);
            LOG.warn("Lost {}", "lease", new ArithmeticException("row value"));

            assertThat(log.getLinesWith("test", "fluent"))
                    .singleElement()
                    .extracting(LogLine::level, LogLine::message, LogLine::fields)
                    .containsExactly(Level.DEBUG, "Read 5 rows", Map.of("test", "fluent"));
            assertThat(log.getLines())
                    .map(LogLine::toText)
                    .anyMatch(line -> line.endsWith(" WARN Lost lease exception=java.lang.ArithmeticException"));
        }
    }

    @Test
    void discardsLibraryLoggers() {
        try (LogCapture log = new LogCapture()) {
            LoggerFactory.getLogger("com.alicloud.openservices.tablestore").error("library row");

            assertThat(log.getLines()).noneMatch(line -> line.message().equals("library row"));
        }
    }

    @Test
    void printsLogLinesAboveTheStatus() {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        Console console = new Console(new PrintStream(output, false, UTF_8));

        console.printLine("first");
        console.setStatus("two\nlines");
        console.printLine("second");
        console.setStatus("");
        console.printLine("last");

        assertThat(output.toString(UTF_8).replace("\033[A\r\033[J", "<erase 2>"))
                .isEqualTo("first\ntwo\nlines<erase 2>second\ntwo\nlines<erase 2>last\n");
    }
}
