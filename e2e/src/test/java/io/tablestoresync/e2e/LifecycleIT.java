package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Isolated;

/** Upgrades and uninstalls the operator. The jobs are Continuous, so that they never finish first. */
@Isolated
class LifecycleIT {
    private static final String COPY = "syncjob/copy";
    private static final String CRD = "crd/syncjobs.tablestoresync.io";
    private static final String SPEC_FIELDS = "/spec/versions/0/schema/openAPIV3Schema/properties/spec/properties";

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    @RegisterExtension
    final TestNamespace secondNamespace = new TestNamespace();

    @RegisterExtension
    final TestNamespace unlistedNamespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;
    private final Kubectl operatorKubectl = Installation.KUBECTL;

    @Test
    void keepsJobRunningDuringUpgradeToWatchNamespaces() {
        String values = Installation.getValues();
        LiveTable source = startCopy();
        List<String> workers = namespace.waitForWorkers(2);
        List<String> operators = Installation.listPods();
        installOlderCrd();
        try {
            Installation.upgrade(
                    "--set=watchNamespaces={%s,%s}".formatted(kubectl.namespace(), secondNamespace.kubectl.namespace()),
                    "--set=logFormat=json,worker.labels.team=data");
            Installation.waitForRollout();
            assertThat(Installation.listPods()).doesNotContainAnyElementsOf(operators);
            assertThat(operatorKubectl.get(CRD).at(SPEC_FIELDS).has("timeout")).isTrue();
            assertWatchesOnlyListedNamespaces();
            waitForProgress();
            assertThat(namespace.waitForWorkers(2)).isEqualTo(workers);

            finishCopy(source);
            assertLatestJobHasNewDefaults();
            String log = operatorKubectl.run("logs", Installation.getLeader());
            assertIsJson(log);
            assertThat(log).doesNotContainIgnoringCase("forbidden");
        } finally {
            Installation.install(values);
        }
        unlistedNamespace.waitForReason(COPY, "DataSourceNotFound");
    }

    @Test
    void keepsResourcesAndRunsAcrossReinstallWithKustomize() throws IOException {
        String values = Installation.getValues();
        Path overlay = writeReleaseOverlay();
        LiveTable source = startCopy();
        List<String> workers = namespace.waitForWorkers(2);
        String scheduled = namespace.applyYearlyCopy();
        List<JsonNode> resources = kubectl.get("tablestore").findValues("uid");
        try {
            // The emulator represents Tablestore, so it must survive the uninstall.
            operatorKubectl.run("annotate", "deployment,service,secret", Emulator.NAME, "helm.sh/resource-policy=keep");
            Installation.upgrade("--set=emulator.enabled=false,operator.replicas=0");
            Installation.HELM.with("uninstall", Installation.NAME).run("");
            Polling.waitUntil(Installation::listPods, List::isEmpty);

            assertThat(kubectl.get("tablestore").findValues("uid")).isEqualTo(resources);
            long copied = EMULATOR.countRows("target/" + namespace.table);
            Polling.waitUntil(() -> EMULATOR.countRows("target/" + namespace.table), rows -> rows > copied);
            kubectl.run("create", "job", "unwatched", "--from=cronjob/yearly");
            kubectl.waitFor("condition=Complete", "job/unwatched");

            operatorKubectl.run("apply", "--kustomize=" + overlay);
            Installation.waitForRollout();
            assertThat(namespace.waitForRun("yearly", "unwatched").path("phase").asText())
                    .isEqualTo("Succeeded");
            assertThat(namespace.waitForWorkers(2)).isEqualTo(workers);
            finishCopy(source);

            kubectl.run("delete", "tablestore", "--all");
            EMULATOR.assertSameRows("thousand", scheduled, 1000);
        } finally {
            operatorKubectl.run("delete", "--kustomize=../config/install", "--ignore-not-found");
            Installation.install(values);
        }
    }

    private LiveTable startCopy() {
        namespace.applySecretAndDataSources();
        LiveTable source = LiveTable.fill(namespace, 1000);
        source.startWriting();
        namespace.applySyncJob("copy", source.name(), "mode: Continuous, workers: 2, " + TestNamespace.SETTLE_TIME);
        namespace.waitForReason(COPY, "CaughtUp");
        return source;
    }

    /** Simulates a previous Helm release whose CRD lacks a field. */
    private void installOlderCrd() {
        JsonNode crd = operatorKubectl.get(CRD);
        crd.withObjectProperty("metadata").retain("name", "labels", "annotations");
        crd.withObject(SPEC_FIELDS).remove("timeout");
        operatorKubectl.runWithInput(
                crd.toString(), "apply", "--server-side", "--field-manager=helm", "--force-conflicts", "--filename=-");
    }

    private void waitForProgress() {
        namespace.waitForRowsAbove(
                COPY, TestNamespace.getRowsRead(kubectl.get(COPY).path("status")));
    }

    private void finishCopy(LiveTable source) {
        source.stopWriting();
        namespace.cutOver(COPY);
        EMULATOR.assertSameRows(source.name(), namespace.table, source.countRows());
    }

    private void assertWatchesOnlyListedNamespaces() {
        Kubectl operator = unlistedNamespace.kubectl.impersonate(Installation.SERVICE_ACCOUNT);
        assertThat(operator.isAllowed("create", "jobs")).isFalse();
        assertThat(operator.isAllowed("list", "syncjobs")).isFalse();
        unlistedNamespace.applySyncJob("copy", "thousand", "");

        secondNamespace.applySecretAndDataSources();
        String target = secondNamespace.applyYearlyCopy();
        secondNamespace.runAction("syncschedule/yearly", "run-now");
        secondNamespace.waitForPhase("syncschedule/yearly", "Succeeded");
        secondNamespace.waitUntilIdle();
        EMULATOR.assertSameRows("thousand", target, 1000);

        assertThat(unlistedNamespace.kubectl.get(COPY).path("status").has("phase"))
                .isFalse();
    }

    private void assertLatestJobHasNewDefaults() {
        String job = "job/" + kubectl.get(COPY).at("/status/jobName").asText();
        // The first pod to finish reports the result, and the other may have logged nothing yet.
        kubectl.waitFor("condition=Complete", job);
        JsonNode pod = kubectl.get(job).at("/spec/template");
        assertThat(pod.at("/metadata/labels/team").asText()).isEqualTo("data");

        assertIsJson(kubectl.run("logs", job));
    }

    private static void assertIsJson(String log) {
        assertThat(log.lines())
                .isNotEmpty()
                .allMatch(line -> Documents.parseJson(line).has("level"));
    }

    /** The overlay of docs/how-to/install.md, with the release's images and settings. */
    private Path writeReleaseOverlay() throws IOException {
        JsonNode image = Documents.parseJson(Installation.HELM
                        .with("get", "values", Installation.NAME, "--all", "--output=json")
                        .run(""))
                .path("image");
        Path overlay = Files.createDirectories(Path.of("target/overlay"));
        Files.writeString(
                overlay.resolve("settings.yaml"),
                operatorKubectl
                        .get("configmap/tablestore-sync-settings")
                        .at("/data/settings.yaml")
                        .asText());
        Files.writeString(overlay.resolve("kustomization.yaml"), """
                resources: [../../../config]
                images:
                  - {name: tablestore-sync/operator, newName: "%1$s/operator", newTag: %2$s}
                  - {name: tablestore-sync/worker, newName: "%1$s/worker", newTag: %2$s}
                configMapGenerator:
                  - {name: tablestore-sync-settings, namespace: tablestore-sync, behavior: replace, files: [settings.yaml]}
                """.formatted(
                        image.path("repository").asText(), image.path("tag").asText()));
        return overlay;
    }
}
