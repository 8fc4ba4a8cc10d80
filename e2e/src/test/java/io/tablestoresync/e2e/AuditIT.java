package io.tablestoresync.e2e;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Checks everything that {@link Recorder} captured during the other tests, so it must run after them. */
@Isolated
@Order(Integer.MAX_VALUE)
class AuditIT {
    /** Every secret key in the tests contains the first value; the last two are the prefixes of STS keys and tokens. */
    private static final String[] SECRETS = {
        Emulator.KEY_SECRET,
        Base64.getEncoder().encodeToString(Emulator.KEY_SECRET.getBytes(UTF_8)),
        "sts-secret-",
        "sts-token-"
    };

    private Recorder recorder;

    @RegisterExtension
    final BeforeEachCallback findRecorder = context -> recorder = Recorder.of(context);

    @Test
    void leaksNoSecretToLogsEventsStatusOrMetrics() throws IOException {
        List<JsonNode> objects = recorder.getObjects();
        assertThat(objects.stream().map(object -> object.path("kind").asText()).distinct())
                .contains("DataSource", "SyncJob", "SyncSchedule", "Event", "Job", "CronJob", "ConfigMap", "Pod");
        objects.forEach(object -> assertThat(object.toString()).doesNotContain(SECRETS));

        assertThat(recorder.getMetrics())
                .isNotEmpty()
                .allSatisfy(metrics -> assertThat(metrics).doesNotContain(SECRETS));

        assertThat(recorder.getLogFiles())
                .filteredOn(log -> log.toFile().length() > 0)
                .anyMatch(log -> log.toString().contains("_operator_"))
                .anyMatch(log -> log.toString().contains("_worker_"));
        for (Path log : recorder.getLogFiles()) {
            assertThat(Files.readString(log)).as("%s", log).doesNotContain(SECRETS);
        }
    }

    /** Detects stale fixtures of {@link ArgoCdTest}: a current status must have the same health as its capture. */
    @Test
    void matchesHealthOfCapturedResources() throws IOException {
        List<JsonNode> resources = recorder.getObjects().stream()
                .filter(object -> object.path("apiVersion").asText().startsWith("tablestoresync.io/"))
                .toList();
        Map<String, JsonNode> capture = new TreeMap<>();
        resources.forEach(resource -> capture.putIfAbsent(ArgoCd.getState(resource), stripMetadata(resource)));
        Documents.YAML.writeValue(new File("target/captured-resources.yaml"), capture);

        assertThat(resources).isNotEmpty();
        for (JsonNode resource : resources) {
            String health = ArgoCd.evaluateHealth(resource).path("status").asText();
            JsonNode captured = ArgoCd.CAPTURED.path(ArgoCd.getState(resource));
            assertThat(health).isIn("Healthy", "Progressing", "Degraded", "Suspended");
            if (captured.isObject()) {
                assertThat(health)
                        .as("%s", resource)
                        .isEqualTo(
                                ArgoCd.evaluateHealth(captured).path("status").asText());
            }
        }
    }

    private static JsonNode stripMetadata(JsonNode resource) {
        ObjectNode copy = resource.deepCopy();
        copy.withObjectProperty("metadata").retain("name", "generation");
        return copy;
    }
}
