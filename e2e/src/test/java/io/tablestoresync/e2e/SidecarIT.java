package io.tablestoresync.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SidecarIT {
    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    private final Kubectl kubectl = namespace.kubectl;

    @Test
    void finishesWhileSidecarKeepsRunning() {
        runWithInjector(0, () -> {
            namespace.applySyncJob("run", "thousand", "pod: {labels: {mesh: enabled}}");

            namespace.waitForExactCopy("syncjob/run", "thousand", 1000);

            Polling.waitUntilAsserted(() -> assertThat(namespace.getRecorder().getObjects())
                    .filteredOn(
                            object -> object.at("/metadata/namespace").asText().equals(kubectl.namespace()))
                    .as("a pod whose sidecar outlived its worker")
                    .anyMatch(pod -> hasContainerState(pod, "sidecar", "running")
                            && hasContainerState(pod, "worker", "terminated")));
        });
    }

    /** Five containers leave each 2,457 bytes of termination message, and a plan of 200 columns takes more. */
    @Test
    void reportsResultWithTruncatedTerminationMessage() {
        String fields = IntStream.range(0, 200)
                .mapToObj(index -> "{name: constant_%d, value: x}".formatted(index))
                .collect(Collectors.joining(", "));

        runWithInjector(3, () -> {
            namespace.applySyncJob(
                    "plan", "thousand", "dryRun: true, fields: [%s], pod: {labels: {mesh: enabled}}".formatted(fields));

            assertThat(namespace
                            .waitForPhase("syncjob/plan", "Planned")
                            .path("message")
                            .asText())
                    .contains("kubelet truncated")
                    .doesNotContain("report was lost");
        });
    }

    private void runWithInjector(int initContainerCount, Runnable scenario) {
        assumeTrue(
                kubectl.tryRun("", "get", "mutatingadmissionpolicies").exitCode() == 0,
                "the cluster has MutatingAdmissionPolicies");
        namespace.applySecretAndDataSources();
        String injector = formatInjectorPolicy(initContainerCount);
        kubectl.runWithInput(injector, "create", "--filename=-");
        try {
            Polling.waitUntil(this::dryRunPod, pod -> pod.contains("sidecar"));
            scenario.run();
        } finally {
            kubectl.runWithInput(injector, "delete", "--filename=-");
        }
    }

    /** A policy that injects a server before the pod's own container, as a service mesh does. */
    private String formatInjectorPolicy(int initContainerCount) {
        String image = Installation.KUBECTL
                .get("deployment/" + Emulator.NAME)
                .at("/spec/template/spec/containers/0/image")
                .asText();
        String initContainers = IntStream.range(0, initContainerCount)
                .mapToObj(index -> """
                        , JSONPatch{op: "add", path: "/spec/initContainers/-", value: Object.spec.initContainers{\
                        name: "init-%d", image: "%s", args: ["--help"], \
                        securityContext: Object.spec.initContainers.securityContext{allowPrivilegeEscalation: false, \
                        capabilities: Object.spec.initContainers.securityContext.capabilities{drop: ["ALL"]}}}}""".formatted(index, image))
                .collect(Collectors.joining());
        return """
                apiVersion: admissionregistration.k8s.io/v1beta1
                kind: MutatingAdmissionPolicy
                metadata: {name: %1$s}
                spec:
                  reinvocationPolicy: Never
                  matchConstraints:
                    objectSelector: {matchLabels: {mesh: enabled}}
                    namespaceSelector: {matchLabels: {kubernetes.io/metadata.name: %1$s}}
                    resourceRules: [{apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}]
                  mutations:
                    - patchType: JSONPatch
                      jsonPatch:
                        expression: >
                          [JSONPatch{op: "add", path: "/spec/containers/0", value: Object.spec.containers{
                            name: "sidecar", image: "%2$s", args: ["--access-key=a:b", "--instance=idle"],
                            securityContext: Object.spec.containers.securityContext{
                              allowPrivilegeEscalation: false,
                              capabilities: Object.spec.containers.securityContext.capabilities{drop: ["ALL"]}}}},
                           JSONPatch{op: "add", path: "/spec/initContainers", value: []}%3$s]
                ---
                apiVersion: admissionregistration.k8s.io/v1beta1
                kind: MutatingAdmissionPolicyBinding
                metadata: {name: %1$s}
                spec: {policyName: %1$s}
                """.formatted(kubectl.namespace(), image, initContainers);
    }

    /** A policy takes effect asynchronously, so callers poll with this dry run. */
    private String dryRunPod() {
        return kubectl.tryRun("""
                apiVersion: v1
                kind: Pod
                metadata: {name: trial, labels: {mesh: enabled}}
                spec:
                  securityContext: {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
                  containers:
                    - {name: own, image: none, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
                """, "create", "--dry-run=server", "--output=yaml", "--filename=-")
                .stdout();
    }

    private static boolean hasContainerState(JsonNode pod, String container, String state) {
        return pod.at("/status/containerStatuses")
                .valueStream()
                .anyMatch(status -> status.path("name").asText().equals(container)
                        && status.path("state").has(state));
    }
}
