package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

@Order(2)
class CopyIT {
    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;

    @Test
    void runsSampleSyncJob() {
        kubectl.run("apply", "--filename=../config/samples/syncjob.yaml");

        namespace.waitForPhase("syncjob/cpu", "Succeeded");
        kubectl.run("wait", "--for=condition=Complete", "tsj/cpu");
        namespace.waitUntilIdle();

        EMULATOR.assertCopied("cpu", "cpu", 10_000);
        assertThat(kubectl.run("get", "syncjobs"))
                .containsPattern("NAME +MODE +SOURCE +TARGET +PHASE +REASON +PROGRESS +ROWS +RATE +LAG +AGE")
                .containsPattern("cpu +Full +source/cpu +target/cpu +Succeeded +Completed +100% +10k ");
        assertThat(kubectl.run("get", "datasources"))
                .containsPattern("NAME +INSTANCE +ENDPOINT +RESULT +AGE")
                .containsPattern("source +source +" + EMULATOR.getEndpoint() + " +Connected");
        assertThat(namespace.user.run("describe", "syncjob/cpu"))
                .containsPattern("Normal +Starting")
                .containsPattern("Normal +Completed");
    }

    @Test
    void copiesMillionRowsWithProgress() {
        namespace.applySecretAndDataSources();
        // At this rate the copy takes longer than any timeout.
        namespace.applySyncJob("big", "million", "limits: {rowsPerSecond: 1000}");

        JsonNode live = namespace.waitForStatus(
                "syncjob/big",
                status -> status.path("rowsPerSecond").asLong() > 0
                        && status.at("/rows/read").asLong() > 0);
        assertThat(live.path("phase").asText()).isEqualTo("Running");
        assertThat(live.at("/summary/rate").asText()).endsWith("/s");

        namespace.edit("syncjob/big", "limits: null");
        namespace.waitForExactCopy("syncjob/big", "million", 1_000_000);
        EMULATOR.assertCopied("million", namespace.table, 1_000_000);
    }

    @Test
    void acceptsMaxLengthNamesWithDots() {
        String name = "a.b-".repeat(63) + "z";
        namespace.applySecretAndDataSources();
        namespace.applyDataSource(name, "source", EMULATOR.getEndpoint(), "keys");
        namespace.applySyncJob(name, "thousand", "workers: 2");

        namespace.waitForExactCopy("syncjob/" + name, "thousand", 1000);
        namespace.waitForPhase("datasource/" + name, "Succeeded");
    }

    @Test
    void skipsRecreatedJobUntilRerunChanges() {
        namespace.applySecretAndDataSources();
        namespace.applySyncJob("again", "thousand", "");
        namespace.waitForPhase("syncjob/again", "Succeeded");

        kubectl.run("delete", "syncjob/again");
        namespace.applySyncJob("again", "thousand", "");
        assertThat(namespace
                        .waitForPhase("syncjob/again", "Skipped")
                        .path("reason")
                        .asText())
                .isEqualTo("AlreadyDone");

        namespace.runAction("syncjob/again", "rerun");
        namespace.waitForExactCopy("syncjob/again", "thousand", 1000);
    }

    @Test
    void verifiesCopyAndReportsMissingRows() {
        namespace.applySecretAndDataSources();
        namespace.applySyncJob("checked", "thousand", "");
        assertThat(namespace.waitForPhase("syncjob/checked", "Succeeded").has("verification"))
                .isFalse();

        namespace.edit("syncjob/checked", "verify: true");
        assertThat(namespace.waitForPhase("syncjob/checked", "Succeeded").path("verification"))
                .isNotEmpty()
                .allMatch(count -> count.asLong() == 0);

        namespace.applySyncJob("unequal", "larger", "mode: Verify");
        assertThat(namespace
                        .waitForPhase("syncjob/unequal", "Failed")
                        .at("/verification/missing")
                        .asLong())
                .isBetween(2000L, 3000L);
    }
}
