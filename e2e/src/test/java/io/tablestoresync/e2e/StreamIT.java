package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** These tests wait for wall-clock time, so they start first. */
@Order(1)
class StreamIT {

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;

    @Test
    void convergesAfterMissedSlots() {
        String schedule = "syncschedule/minutely";
        LiveTable source = LiveTable.fill(namespace, 2000);
        namespace.applySecretAndDataSources();
        namespace.applySyncSchedule("minutely", "* * * * *", source.name(), TestNamespace.SETTLE_TIME);
        namespace.waitForStatus(schedule, status -> status.has("nextRunTime"));
        JsonNode first = namespace.runManually("minutely", "first");
        source.startWriting();

        namespace.runAction(schedule, "suspend");
        assertThat(namespace.waitForPhase(schedule, "Suspended").has("nextRunTime"))
                .isFalse();
        // Far enough ahead that the CronJob controller has observed the suspension.
        Instant missed = Instant.now().plusSeconds(70).truncatedTo(ChronoUnit.MINUTES);
        source.splitShard();
        JsonNode whileSuspended = namespace.runManually("minutely", "while-suspended");
        Polling.waitUntilAfter(missed.plusSeconds(2));
        assertThat(listJobsSince(missed))
                .noneMatch(job -> job.at("/metadata/name").asText().startsWith("minutely-"));

        namespace.runAction(schedule, "resume");
        source.stopWriting();
        Instant lastWriteTime = Polling.waitForNextSecond();
        JsonNode status = namespace.waitForStatus(
                schedule,
                current -> Instant.parse(current.path("syncedThrough").asText()).isAfter(lastWriteTime));

        EMULATOR.assertCopied(source.name(), namespace.table, source.countRows());
        assertThat(first.path("phase").asText()).as("%s", first).isNotEqualTo("Failed");
        assertThat(whileSuspended.path("phase").asText())
                .as("%s", whileSuspended)
                .isEqualTo("Succeeded");
        assertThat(status.path("runs").findValuesAsText("phase")).doesNotContain("Failed");
        assertThat(kubectl.run("get", "tss"))
                .containsPattern("NAME +SCHEDULE +PHASE +REASON +LAST RESULT +SYNCED THROUGH +NEXT RUN +AGE")
                .containsPattern("minutely +[* ]+\\w+ +\\w+ +Succeeded +\\S+Z +\\S+:00Z");
    }

    @Test
    void cutsOverAfterEvictions() {
        String job = "syncjob/move";
        LiveTable source = LiveTable.fill(namespace, 2000);
        source.splitShard();
        source.startWriting();
        namespace.applySecretAndDataSources();
        namespace.applySyncJob(
                "move",
                source.name(),
                "mode: Continuous, workers: 2, retry: {attempts: 1}, " + TestNamespace.SETTLE_TIME);
        JsonNode caughtUp = namespace.waitForStatus(
                job, status -> status.path("reason").asText().equals("CaughtUp") && status.has("lag"));
        kubectl.waitFor("condition=Ready", job);

        List<String> evicted = namespace.waitForWorkers(2);
        evicted.forEach(namespace::evict);
        source.splitShard();
        Polling.waitUntil(
                () -> namespace.waitForWorkers(2), pods -> pods.stream().noneMatch(evicted::contains));
        source.waitForMoreRows();

        source.stopWriting();
        assertThat(namespace.cutOver(job).path("startTime")).isEqualTo(caughtUp.path("startTime"));
        EMULATOR.assertCopied(source.name(), namespace.table, source.countRows());

        namespace.applySyncJob("renamed", source.name(), "mode: Continuous");
        namespace.waitForReason("syncjob/renamed", "OverwritePrimary", "/move finished a cutover");
        namespace.edit("datasource/target", "readOnly: true");
        namespace.applySyncJob("read-only", source.name(), "mode: Full");
        namespace.waitForReason("syncjob/read-only", "ReadOnly", "DataSource target");
        assertThat(kubectl.get(job).at("/status/phase").asText()).isEqualTo("Succeeded");
    }

    @Test
    void replicatesOnlyParameterizedWindow() {
        LiveTable source = LiveTable.fill(namespace, 1000);
        Instant from = Polling.waitForNextSecond();
        source.writeRows();
        Instant to = Polling.waitForNextSecond();
        long inWindow = source.countRows() - 1000;
        source.writeRows();

        namespace.applySecretAndDataSources();
        namespace.applySyncJob("window", source.name(), """
                mode: Incremental, timeZone: Asia/Shanghai, scheduledTime: '%s', window: {from: '${start}', to: '${end}'}, \
                parameters: {start: '$[yyyymmddhh24miss-%d/24/60/60]', end: $cyctime, unquoted: 20260101120000}, %s\
                """.formatted(
                        to, Duration.between(from, to).toSeconds(), TestNamespace.SETTLE_TIME));
        JsonNode done = namespace.waitForPhase("syncjob/window", "Succeeded");

        assertThat(Instant.parse(done.at("/window/from").asText())).isEqualTo(from);
        assertThat(Instant.parse(done.at("/window/to").asText())).isEqualTo(to);
        assertThat(done.at("/parameters/end").asText()).matches("[0-9]{14}");
        assertThat(done.at("/parameters/unquoted").asText()).isEqualTo("20260101120000");
        assertThat(EMULATOR.countRows("target/" + namespace.table)).isEqualTo(inWindow);
    }

    private List<JsonNode> listJobsSince(Instant time) {
        return kubectl.list("jobs", "--selector=tablestoresync.io/syncschedule").stream()
                .filter(job -> !Instant.parse(
                                job.at("/metadata/creationTimestamp").asText())
                        .isBefore(time))
                .toList();
    }
}
