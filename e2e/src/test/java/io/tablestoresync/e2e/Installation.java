package io.tablestoresync.e2e;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;

/** The operator, as e2e/run installed it. */
final class Installation {
    static final String NAME = "tablestore-sync";
    static final String CHART = "target/chart.tgz";
    static final String SERVICE_ACCOUNT = "system:serviceaccount:tablestore-sync:tablestore-sync";
    static final Kubectl KUBECTL = new Kubectl(NAME);
    static final Emulator EMULATOR = new Emulator(KUBECTL);
    static final CommandLine HELM = CommandLine.inCluster("helm", "--namespace=" + NAME);

    private static final String OPERATOR = "--selector=app.kubernetes.io/component=operator";

    private Installation() {}

    /** Changes the given values, and keeps the others. */
    static void upgrade(String... options) {
        HELM.with("upgrade", NAME, CHART, "--reuse-values").with(options).run("");
    }

    static String getValues() {
        return HELM.with("get", "values", NAME, "--output=yaml").run("");
    }

    static void install(String values) {
        HELM.with("upgrade", "--install", NAME, CHART, "--values=-").run(values);
        waitForRollout();
    }

    /** Waits until only pods of the latest revision remain, and one of them is the leader. */
    static void waitForRollout() {
        KUBECTL.run("rollout", "status", "deployment/" + NAME);
        Polling.waitUntil(Installation::listPods, pods -> pods.size() == 2 && pods.contains(getLeader()));
    }

    static List<String> listPods() {
        return KUBECTL.list("pods", OPERATOR).stream()
                .map(pod -> pod.at("/metadata/name").asText())
                .toList();
    }

    static String getLeader() {
        return getHolder(KUBECTL.get("lease/" + NAME));
    }

    static String waitForLeaderOtherThan(String previousLeader) {
        return getHolder(KUBECTL.waitUntil(
                "lease/" + NAME,
                lease -> !getHolder(lease).isEmpty() && !getHolder(lease).equals(previousLeader)));
    }

    /** Waits until the leader has completed {@code count} reconciliations since it started. */
    static void waitForReconciliations(int count) {
        Polling.waitUntilAsserted(() -> assertThat(KUBECTL.getMetrics(getLeader())
                        .lines()
                        .filter(line -> line.startsWith("operator_sdk_reconciliations_success_total"))
                        .mapToDouble(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                        .sum())
                .isGreaterThanOrEqualTo(count));
    }

    private static String getHolder(JsonNode lease) {
        return lease.at("/spec/holderIdentity").asText();
    }
}
