package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class FailureIT {
    private static final String RUN = "syncjob/run";

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;

    @Test
    void waitsForMissingDataSourcesAndSecret() {
        namespace.applySyncJob("run", "thousand", "");
        namespace.waitForReason(RUN, "DataSourceNotFound", "'source'");

        namespace.applyDataSources();
        namespace.waitForReason(RUN, "SecretNotFound", "'keys'");

        namespace.applySecret("keys", Emulator.KEY_SECRET);
        namespace.waitForExactCopy(RUN, "thousand", 1000);
    }

    @Test
    void failsOnInvalidKeyAndResumesAfterRerun() {
        namespace.applySecret("keys", "mistyped-" + Emulator.KEY_SECRET);
        namespace.applyDataSources();
        namespace.applySyncJob("run", "thousand", "");

        assertThat(getMessage(namespace.waitForPhase(RUN, "Failed")))
                .containsPattern("DataSource .?(source|target)")
                .doesNotContain("mistyped");
        kubectl.run("wait", "--for=condition=Failed", RUN);
        namespace.waitForPhase("datasource/source", "Failed");

        namespace.applySecret("keys", Emulator.KEY_SECRET);
        // The operator does not watch Secrets, so this waits for a probe retry. It also proves that the kubelet
        // has the new Secret.
        namespace.waitForPhase("datasource/source", "Succeeded");
        namespace.edit(RUN, "rerun: fixed");
        namespace.waitForExactCopy(RUN, "thousand", 1000);
    }

    @Test
    void probesAgainAfterEdit() {
        namespace.applySecret("keys", Emulator.KEY_SECRET);
        namespace.applyDataSource("db", "unknown", EMULATOR.getEndpoint(), "keys");
        namespace.waitForFailedProbe("db", "unknown");

        namespace.edit("datasource/db", "instance: source");
        namespace.waitForPhase("datasource/db", "Succeeded");

        namespace.edit("datasource/db", "endpoint: 'https://elsewhere.invalid'");
        namespace.waitForReason("datasource/db", "EndpointNotAllowed");
    }

    @Test
    void failsRunAndJobOnUnreachableEndpoint() {
        namespace.applySecret("keys", Emulator.KEY_SECRET);
        namespace.applyDataSource("source", "source", "http://127.0.0.1:9", "keys");
        namespace.applyDataSource("target", "target", EMULATOR.getEndpoint(), "keys");
        namespace.applySyncJob("run", "thousand", "");

        JsonNode failed = namespace.waitForPhase(RUN, "Failed");

        assertThat(failed.path("reason").asText()).isEqualTo("Unreachable");
        assertThat(getMessage(failed)).contains("source");
        kubectl.waitFor("condition=Failed", "job/" + failed.path("jobName").asText());
    }

    @Test
    void reportsPodFailuresInStatus() {
        namespace.applySecretAndDataSources();
        namespace.applySyncJob("run", "thousand", "pod: {labels: {'not a label': x}}");
        namespace.waitForReason(RUN, "JobRejected", "not a label");

        namespace.edit(RUN, "pod: {labels: null, priorityClassName: no-such-class}");
        namespace.waitForReason(RUN, "PodNotCreated", "no-such-class");

        namespace.edit(RUN, "pod: {priorityClassName: null, nodeSelector: {pool: none}}");
        namespace.waitForReason(RUN, "Unschedulable", "selector");

        namespace.edit(RUN, "pod: {nodeSelector: null, resources: {limits: {memory: 24Mi}}}, retry: {attempts: 1}");
        JsonNode failed = namespace.waitForPhase(RUN, "Failed");
        // containerd sometimes handles the exit before the kernel's OOM event, and then reports a plain kill.
        if (!getMessage(failed).contains("exited with code 137")) {
            assertThat(failed.path("reason").asText()).as("%s", failed).isEqualTo("OOMKilled");
        }

        namespace.edit(RUN, "pod: null");
        namespace.waitForExactCopy(RUN, "thousand", 1000);
    }

    @Test
    void reportsFailedScheduledRunAndFailedTable() {
        namespace.applySecretAndDataSources();
        namespace.applySyncSchedule("broken", "@yearly", "no_such_table", "");
        namespace.waitForReason("syncschedule/broken", "Scheduled");
        namespace.runAction("syncschedule/broken", "run-now");

        // A wide table cannot be copied to an existing time series table.
        String prefix = "part_" + namespace.table;
        EMULATOR.run(
                "fill",
                "source/" + prefix + "_good=10",
                "source/" + prefix + "_bad=10:wide",
                "target/" + prefix + "_bad=10");
        namespace.apply(TestNamespace.formatManifest("SyncJob", "run", """
                mode: Continuous, source: {dataSource: source, tables: {include: ['%s_*']}}, target: {dataSource: target}""".formatted(prefix)));

        namespace.waitForReason("syncschedule/broken", "TableNotFound", "no_such_table");
        namespace.waitForReason(RUN, "TableFailed", prefix + "_bad");
    }

    private static String getMessage(JsonNode status) {
        return status.path("message").asText();
    }
}
