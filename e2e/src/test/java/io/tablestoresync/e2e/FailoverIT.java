package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Leader failover of the operator. */
@Isolated
class FailoverIT {
    private static final String RUN = "syncjob/run";

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;
    private final Kubectl operatorKubectl = Installation.KUBECTL;

    @Test
    void completesAfterWorkerAndLeaderAreForceDeleted() {
        String leader = Installation.getLeader();
        namespace.applySecretAndDataSources();
        // Points are copied, but the run cannot finish until it has read the series attributes.
        EMULATOR.post("faults?operation=QueryTimeseriesMeta&table=medium&status=500&code=OTSInternalServerError");
        String job;
        JsonNode uid;
        List<String> pods;
        try {
            namespace.applySyncJob("run", "medium", "workers: 3, limits: {rowsPerSecond: 15000}");
            job = "job/" + namespace.waitForRowsAbove(RUN, 0).path("jobName").asText();
            pods = namespace.waitForWorkers(3);
            uid = kubectl.get(job).at("/metadata/uid");

            assertThat(Installation.listPods())
                    .filteredOn(pod -> !pod.equals(leader))
                    .singleElement()
                    .satisfies(standby -> assertThat(namespace.getRecorder().scrape(operatorKubectl, standby))
                            .doesNotContain("tablestore_sync_status"));

            kubectl.run("delete", "pod", pods.get(0), "--force", "--grace-period=0");
            operatorKubectl.run("delete", "pod", leader, "--force", "--grace-period=0");
        } finally {
            EMULATOR.delete("faults");
        }

        namespace.waitForExactCopy(RUN, "medium", 300_000);
        assertThat(kubectl.get(job).at("/metadata/uid")).isEqualTo(uid);
        kubectl.waitFor("jsonpath={.status.phase}=Succeeded", "pod/" + pods.get(1), "pod/" + pods.get(2));
        Installation.waitForLeaderOtherThan(leader);
        Installation.waitForRollout();
    }

    @Test
    void takesOverExpiredLeaseWithoutWrites() {
        namespace.applySecretAndDataSources();
        namespace.applySyncJob("done", "thousand", "");
        namespace.applySyncJob("paused", "thousand", "suspend: true");
        namespace.applySyncJob("invalid", "thousand", "timeZone: Mars");
        namespace.applySyncSchedule("yearly", "@yearly", "thousand", "");
        namespace.waitForPhase("syncjob/done", "Succeeded");
        namespace.waitForPhase("syncjob/paused", "Suspended");
        namespace.waitForReason("syncjob/invalid", "InvalidSpec");
        namespace.waitForReason("syncschedule/yearly", "Scheduled");
        namespace.waitUntilIdle();
        String before = namespace.getResourceVersions("tablestore") + namespace.getChildVersions();

        // Simulates a node failure: the lease has a holder that neither renews nor releases it.
        revokeLeadership("patch", "lease/" + Installation.NAME, "--type=merge", "--patch=spec: {holderIdentity: gone}");
        Installation.waitForLeaderOtherThan("gone");
        Installation.waitForRollout();

        Installation.waitForReconciliations(6);
        assertThat(namespace.getResourceVersions("tablestore") + namespace.getChildVersions())
                .isEqualTo(before);
    }

    @Test
    void stopsReconcilingWhileLeaseCannotBeRenewed() {
        String values = Installation.getValues();
        try {
            revokeLeadership("delete", "rolebinding/tablestore-sync-lease");
            namespace.applySyncJob("run", "thousand", "skip: true");
            assertThat(kubectl.get(RUN).path("status").has("phase")).isFalse();
        } finally {
            Installation.install(values);
        }
        namespace.waitForPhase(RUN, "Skipped");
    }

    /** Runs {@code command}, and waits until the leader has exited, restarted and serves metrics again. */
    private void revokeLeadership(String... command) {
        String leader = Installation.getLeader();
        int restartCount = getRestartCount(operatorKubectl.get("pod/" + leader));

        operatorKubectl.run(command);

        operatorKubectl.waitUntil("pod/" + leader, pod -> getRestartCount(pod) > restartCount);
        assertThat(operatorKubectl.run("logs", "--previous", leader)).contains("this replica has lost the lease");
        Polling.waitUntilAsserted(
                () -> assertThat(operatorKubectl.getMetrics(leader)).isNotEmpty());
    }

    private static int getRestartCount(JsonNode pod) {
        return pod.at("/status/containerStatuses/0/restartCount").asInt();
    }
}
