package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class GitOpsIT {
    private static final String TRACKED = """
            metadata: {labels: {app.kubernetes.io/instance: from-git}, annotations: {argocd.argoproj.io/tracking-id: from-git}, \
            """;

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;

    @Test
    void ignoresRepeatedApply() {
        String pod = "pod: {resources: {limits: {cpu: 1000m}}}";
        String manifests = (TestNamespace.formatDataSources()
                        + TestNamespace.formatManifest(
                                "SyncJob", "once", namespace.formatCopySpec("thousand") + "rerun: 1, " + pod)
                        + TestNamespace.formatManifest(
                                "SyncSchedule",
                                "yearly",
                                "schedule: '@yearly', template: {%s}"
                                        .formatted(namespace.formatCopySpec("thousand") + pod)))
                .replace("metadata: {", TRACKED);
        namespace.applySecret("keys", Emulator.KEY_SECRET);
        namespace.apply(manifests);
        namespace.waitForPhase("syncjob/once", "Succeeded");
        namespace.waitForReason("syncschedule/yearly", "Scheduled");
        namespace.waitUntilIdle();
        String resources = namespace.getResourceVersions("tablestore");
        String children = namespace.getChildVersions();
        List<JsonNode> statuses = kubectl.get("tablestore").findValues("status");

        namespace.apply(manifests);
        assertThat(namespace.getResourceVersions("tablestore")).isEqualTo(resources);

        // The first server-side apply only records its manager.
        applyAsArgoCd(manifests);
        String adopted = namespace.getResourceVersions("tablestore");
        applyAsArgoCd(manifests);
        namespace.user.runWithInput(
                manifests, "diff", "--server-side", "--field-manager=argocd-controller", "--filename=-");
        EMULATOR.assertSameRows("thousand", namespace.table, 1000);

        assertThat(namespace.getResourceVersions("tablestore")).isEqualTo(adopted);
        assertThat(namespace.getChildVersions()).isEqualTo(children);
        assertThat(kubectl.get("tablestore").findValues("status")).isEqualTo(statuses);
        assertThat(kubectl.list("tablestore")).allSatisfy(resource -> {
            assertThat(resource.at("/metadata/generation").asInt()).isOne();
            assertThat(resource.path("metadata").has("finalizers")).isFalse();
        });
        assertThat(kubectl.list("jobs,cronjobs,pods,configmaps", "--selector=app.kubernetes.io/name=tablestore-sync"))
                .isNotEmpty()
                .allSatisfy(child -> {
                    assertThat(child.toString()).doesNotContain("from-git");
                    assertThat(child.at("/metadata/ownerReferences")).hasSize(1);
                });
        assertThat(ArgoCd.getEnabledActions(kubectl.get("syncjob/once", "--show-managed-fields")))
                .as("rerun is managed by Git")
                .isEmpty();
    }

    @Test
    void setsJobTtlAndDoesNotRerunDeletedJob() {
        namespace.applySecretAndDataSources();
        namespace.applySyncJob("once", "thousand", "");
        JsonNode done = namespace.waitForPhase("syncjob/once", "Succeeded");
        String job = "job/" + done.path("jobName").asText();
        namespace.waitUntilIdle();
        assertThat(kubectl.get(job).at("/spec/ttlSecondsAfterFinished").asInt()).isEqualTo(7 * 24 * 3600);

        kubectl.run("delete", job);
        // An edit that starts no new run; its observedGeneration proves that the operator has reconciled.
        namespace.edit("syncjob/once", "workers: 2");

        assertThat(namespace.waitForPhase("syncjob/once", "Succeeded").path("completionTime"))
                .isEqualTo(done.path("completionTime"));
        assertThat(kubectl.list("jobs", "--selector=tablestoresync.io/syncjob")).isEmpty();
    }

    @Test
    void waitsForDependenciesAndReportsBlocker() {
        namespace.applySecretAndDataSources();
        namespace.applySyncJob("last", "thousand", "mode: Verify, dependsOn: [load, optional]");
        namespace.apply(TestNamespace.formatManifest(
                "SyncSchedule",
                "after",
                "schedule: '@yearly', dependsOn: [last], template: {%s}"
                        .formatted(namespace.formatCopySpec("thousand"))));
        namespace.waitForReason("syncjob/last", "DependencyNotFound", "load");

        namespace.applySyncJob("load", "thousand", "dependsOn: [last]");
        namespace.applySyncJob("optional", "no_such_table", "");
        namespace.waitForReason("syncjob/load", "DependencyCycle", "load", "last");

        namespace.edit("syncjob/load", "dependsOn: null");
        namespace.waitForPhase("syncjob/load", "Succeeded");
        namespace.waitForReason("syncjob/last", "DependencyFailed", "optional");
        assertThat(kubectl.list("jobs", "--selector=tablestoresync.io/syncjob=last"))
                .isEmpty();
        assertThat(kubectl.list("cronjobs")).isEmpty();

        namespace.edit("syncjob/optional", "skip: true");
        namespace.waitForPhase("syncjob/optional", "Skipped");
        namespace.waitForPhase("syncjob/last", "Succeeded");
        namespace.waitForReason("syncschedule/after", "Scheduled");
    }

    private void applyAsArgoCd(String manifests) {
        namespace.user.runWithInput(
                manifests, "apply", "--server-side", "--field-manager=argocd-controller", "--filename=-");
    }
}
