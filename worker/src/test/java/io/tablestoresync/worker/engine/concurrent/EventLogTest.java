package io.tablestoresync.worker.engine.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.worker.app.log.LogCapture;
import io.tablestoresync.worker.app.log.LogLine;
import java.util.Map;
import java.util.UUID;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.event.Level;

class EventLogTest {
    private final String testId = UUID.randomUUID().toString();
    private final LogCapture capture = new LogCapture();
    private final EventLog log = new EventLog().withField("test", testId);

    @AfterEach
    void closeCapture() {
        capture.close();
    }

    @Test
    void addsEventAndLatestValueOfEachField() {
        log.withField("table", "first")
                .withField("table", "second")
                .atInfo("stage")
                .addKeyValue("unit", "s0")
                .log("Message.");
        log.atInfo("stage").log("Message.");

        assertThat(capture.getLinesWith("test", testId))
                .extracting(LogLine::fields)
                .containsExactly(
                        Map.of("event", "stage", "test", testId, "table", "second", "unit", "s0"),
                        Map.of("event", "stage", "test", testId));
    }

    @Test
    void limitsLinesOfOneEventAcrossTables() {
        IntStream.range(0, 1000)
                .forEach(index -> log.withField("table", index).atInfo("stage").log("Message."));

        assertThat(capture.getLinesWith("test", testId))
                .extracting(line -> line.fields().get("table"))
                .containsExactlyElementsOf(IntStream.range(0, 20).boxed().toList());
    }

    @Test
    void limitsEachEventAndLevelSeparately() {
        IntStream.range(0, 100)
                .forEach(index -> log.atLevel(Level.DEBUG, "retry").log("Frequent."));

        log.atWarn("retry").log("Other level.");
        log.atLevel(Level.DEBUG, "stage").log("Other event.");

        assertThat(capture.getLinesWith("test", testId))
                .extracting(LogLine::message)
                .hasSize(22)
                .endsWith("Other level.", "Other event.");
    }
}
