package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.PodContract;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** RBAC permissions and worker credentials. */
class AccessIT {
    private static final String RUN = "syncjob/run";

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;

    @Test
    void grantsEachRoleOnlyItsPermissions() {
        assertThat(namespace.user.isAllowed("create", "syncjobs")).isTrue();
        assertThat(namespace.user.isAllowed("update", "syncjobs", "--subresource=status"))
                .isFalse();
        assertThat(namespace.user.isAllowed("get", "secrets")).isFalse();
        assertThat(namespace.user.isAllowed("create", "jobs")).isFalse();
        assertThat(namespace.user.isAllowed("create", "configmaps")).isFalse();
        assertThat(namespace.user.isAllowed("list", "syncjobs", "--namespace=default"))
                .isFalse();

        kubectl.run("create", "rolebinding", "viewer", "--clusterrole=view", "--user=viewer");
        kubectl.run("create", "rolebinding", "owner", "--clusterrole=admin", "--user=owner");
        Polling.waitUntil(() -> kubectl.impersonate("owner").isAllowed("delete", "syncschedules"));
        Polling.waitUntil(() -> kubectl.impersonate("viewer").isAllowed("list", "datasources"));
        assertThat(kubectl.impersonate("viewer").isAllowed("patch", "datasources"))
                .isFalse();

        Kubectl operator = kubectl.impersonate(Installation.SERVICE_ACCOUNT);
        assertThat(operator.run("auth", "can-i", "--list"))
                .contains("syncjobs")
                .doesNotContain("secrets", "leases", "*.");
        assertThat(operator.isAllowed("patch", "syncjobs")).isFalse();
        assertThat(operator.isAllowed("delete", "syncjobs")).isFalse();
    }

    @Test
    void rejectsDisallowedServiceAccountAndMetadata() {
        namespace.applySecretAndDataSources();
        namespace.applySyncJob("run", "thousand", "pod: {serviceAccountName: privileged}");
        namespace.waitForReason(RUN, "ServiceAccountNotAllowed");

        namespace.edit(RUN, "pod: {serviceAccountName: null, annotations: {sidecar.istio.io/proxyImage: mine}}");
        namespace.waitForReason(RUN, "PodMetadataNotAllowed");
        assertThat(kubectl.list("jobs", "--selector=tablestoresync.io/syncjob")).isEmpty();
    }

    /** The STS emulator's keys expire after 30 seconds, and the rate limit makes the copy take longer. */
    @Test
    void renewsAssumedRoleAndRejectsUnknownRole() {
        namespace.apply(formatRoleDataSource("source", "source", "sync")
                + formatRoleDataSource("target", "target", "sync")
                + formatRoleDataSource("denied", "source", "other"));
        namespace.applySyncJob("run", "larger", "limits: {rowsPerSecond: 75}");

        namespace.waitForFailedProbe("denied", "role/other");
        namespace.user.run("delete", "datasource/denied");
        namespace.waitForExactCopy(RUN, "larger", 3000);
    }

    @Test
    void reloadsRotatedSecretDuringRun() {
        namespace.applySecret("keys", "retiring", Emulator.KEY_SECRET + "-retiring");
        namespace.applyDataSources();
        LiveTable source = LiveTable.fill(namespace, 1000);
        namespace.applySyncJob("run", source.name(), "mode: Continuous, " + TestNamespace.SETTLE_TIME);
        namespace.waitForReason(RUN, "CaughtUp");
        namespace.waitForPhase("datasource/source", "Succeeded");
        namespace.waitForPhase("datasource/target", "Succeeded");
        String pod = namespace.waitForWorkers(1).get(0);

        namespace.applySecret("keys", Emulator.KEY_SECRET);
        Polling.waitUntil(() -> readMountedKeyId(pod), text -> text.contains("class " + Emulator.KEY_ID));
        EMULATOR.delete("access-keys?id=retiring");
        source.writeRows();

        Polling.waitUntil(() -> EMULATOR.countRows("target/" + namespace.table), rows -> rows == source.countRows());
        assertThat(namespace.waitForWorkers(1)).containsExactly(pod);
    }

    /** The image has no {@code cat}, so java reads the file as an argument file and prints it in an error. */
    private String readMountedKeyId(String pod) {
        // The kubelet refreshes volumes once a minute, or when the pod changes.
        kubectl.run("annotate", "--overwrite", "pod/" + pod, "looked=" + Instant.now());
        return kubectl.tryRun("", "exec", pod, "--", "java", "@" + PodContract.SECRETS_DIRECTORY + "/keys/accessKeyId")
                .stderr();
    }

    private static String formatRoleDataSource(String name, String instance, String role) {
        return TestNamespace.formatManifest(
                "DataSource",
                name,
                "instance: %s, endpoint: '%s', credentials: {roleArn: 'acs:ram::1:role/%s'}"
                        .formatted(instance, EMULATOR.getEndpoint(), role));
    }
}
