package io.tablestoresync.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResumeIT {
    private static final String RUN = "syncjob/run";
    private static final long ROWS = 300_000;

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;

    @Test
    void resumesAfterSuspensionEvictionAndScaling() {
        namespace.applySecretAndDataSources();
        // At this rate the copy is still running after all the interruptions.
        namespace.applySyncJob("run", "medium", "limits: {rowsPerSecond: 200}, retry: {attempts: 1}");
        JsonNode running = namespace.waitForRowsAbove(RUN, 0);

        namespace.runAction(RUN, "suspend");
        long rowsAtSuspension = TestNamespace.getRowsRead(namespace.waitForPhase(RUN, "Suspended"));
        assertThat(rowsAtSuspension).isGreaterThanOrEqualTo(TestNamespace.getRowsRead(running));
        namespace.waitForWorkers(0);

        namespace.runAction(RUN, "resume");
        JsonNode resumed = namespace.waitForRowsAbove(RUN, rowsAtSuspension);
        assertThat(resumed.path("startTime")).isEqualTo(running.path("startTime"));

        String evicted = namespace.waitForWorkers(1).get(0);
        namespace.evict(evicted);
        Polling.waitUntil(() -> namespace.waitForWorkers(1), pods -> !pods.contains(evicted));
        assertThat(kubectl.get("job/" + resumed.path("jobName").asText())
                        .at("/status/failed")
                        .asInt())
                .isZero();

        namespace.edit(RUN, "workers: 2, limits: null");
        namespace.waitForExactCopy(RUN, "medium", ROWS);
        JsonNode done = kubectl.get(RUN).path("status");
        assertThat(done.path("startTime")).isEqualTo(running.path("startTime"));
        assertThat(kubectl.get("job/" + done.path("jobName").asText())
                        .at("/spec/parallelism")
                        .asInt())
                .isEqualTo(2);
    }
}
