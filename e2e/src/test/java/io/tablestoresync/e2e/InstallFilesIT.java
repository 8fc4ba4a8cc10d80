package io.tablestoresync.e2e;

import static java.util.stream.Collectors.toMap;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks the manifests that Helm and Kustomize render. Nothing is installed. */
class InstallFilesIT {
    private static final CommandLine TEMPLATE =
            Installation.HELM.with("template", Installation.NAME, Installation.CHART);

    private final Kubectl kubectl = new Kubectl("default");

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            watchNamespace={a}                  | watchNamespace
            watchNamespaces={a,a}               | watchNamespaces
            watchNamespaces={}                  | watchNamespaces
            operator.replicas=two               | replicas
            allowedEndpoints={example.invalid}  | allowedEndpoints
            worker.resources.limits.gpu=1       | gpu
            logFormat=xml                       | logFormat
            """)
    void rejectsInvalidChartValueByName(String setting, String expectedName) {
        CommandLine.Result result = TEMPLATE.with("--set=" + setting).tryRun("");

        assertThat(result.exitCode()).isNotZero();
        assertThat(result.stderr()).contains("schema", expectedName);
    }

    @Test
    void rendersSameObjectsWithKustomizeAndHelm() {
        Map<String, JsonNode> chart = normalizeManifests(TEMPLATE.run(""));
        Map<String, JsonNode> kustomized = normalizeManifests(kubectl.run("kustomize", "../config"));

        assertThat(kustomized.remove("Namespace/tablestore-sync")).isNotNull();
        assertThat(kustomized).containsKey("Deployment/tablestore-sync").containsExactlyInAnyOrderEntriesOf(chart);
    }

    @Test
    void bindsNoClusterRoleWithWatchNamespaces() {
        assertThat(Documents.parseYaml(
                        TEMPLATE.with("--set=watchNamespaces={a,b}").run("")))
                .filteredOn(object -> object.has("subjects"))
                .extracting(binding -> binding.path("kind").asText() + " in "
                        + binding.at("/metadata/namespace").asText())
                .containsExactlyInAnyOrder("RoleBinding in a", "RoleBinding in b", "RoleBinding in tablestore-sync");
    }

    @Test
    void propagatesPullSecretsAndNodeSelectors() {
        Map<String, JsonNode> chart = normalizeManifests(TEMPLATE.with(
                        "--set=image.pullSecrets={registry},operator.nodeSelector.pool=system,worker.nodeSelector.pool=batch")
                .run(""));
        JsonNode operator = chart.get("Deployment/tablestore-sync").at("/spec/template/spec");
        JsonNode worker = chart.get("ConfigMap/tablestore-sync-settings").at("/data/settings.yaml/worker");

        assertThat(operator.at("/imagePullSecrets/0/name").asText()).isEqualTo("registry");
        assertThat(operator.at("/nodeSelector/pool").asText()).isEqualTo("system");
        assertThat(worker.at("/imagePullSecrets/0").asText()).isEqualTo("registry");
        assertThat(worker.at("/nodeSelector/pool").asText()).isEqualTo("batch");
    }

    @Test
    void rendersSameAlertsAndDashboard() {
        Map<String, JsonNode> chart = normalizeManifests(
                TEMPLATE.with("--set=monitoring.prometheusRule.enabled=true,monitoring.dashboard.enabled=true")
                        .run(""));

        assertThat(chart.get("PrometheusRule/tablestore-sync").path("spec"))
                .isEqualTo(Documents.readYamlFile("../config/monitoring/alerts.yaml"));
        assertThat(Documents.parseJson(chart.get("ConfigMap/tablestore-sync-dashboard")
                        .at("/data/tablestore-sync.json")
                        .asText()))
                .isEqualTo(Documents.readYamlFile("../config/monitoring/dashboard.json"));
    }

    @Test
    void rendersValidOverlaysThatDifferOnlyInDataSources() {
        Map<String, JsonNode> development = renderSampleOverlay("development");
        Map<String, JsonNode> production = renderSampleOverlay("production");

        assertThat(development)
                .containsOnlyKeys(production.keySet())
                .containsKeys("SyncJob/devices", "SyncSchedule/readings");
        assertThat(development.keySet())
                .filteredOn(name -> !development.get(name).equals(production.get(name)))
                .containsExactlyInAnyOrder("DataSource/source", "DataSource/target");
    }

    @Test
    void mergesArgoCdComponentIntoConfigMap() throws IOException {
        Path install = Files.createDirectories(Path.of("target/argocd"));
        Files.writeString(
                install.resolve("argocd-cm.yaml"),
                "{apiVersion: v1, kind: ConfigMap, metadata: {name: argocd-cm, namespace: argocd}, data: {url: kept}}");
        Files.writeString(
                install.resolve("kustomization.yaml"),
                "{resources: [argocd-cm.yaml], components: [../../../config/argocd]}");

        ObjectNode expected =
                Documents.readYamlFile("../config/argocd/argocd-cm.yaml").withObjectProperty("data");
        assertThat(Documents.parseYaml(kubectl.run("kustomize", install.toString())))
                .singleElement()
                .extracting(configMap -> configMap.path("data"))
                .isEqualTo(expected.put("url", "kept"));
    }

    private Map<String, JsonNode> renderSampleOverlay(String name) {
        String manifests = kubectl.run("kustomize", "../config/samples/kustomize/" + name);
        kubectl.runWithInput(manifests, "apply", "--dry-run=server", "--filename=-");
        return normalizeManifests(manifests);
    }

    /** Indexes objects by kind and name, without Helm's label and checksum and Kustomize's name suffix hash. */
    private static Map<String, JsonNode> normalizeManifests(String manifests) {
        List<JsonNode> objects = Documents.parseYaml(manifests.replaceAll("(tablestore-sync-settings)-\\w+", "$1"));
        for (JsonNode object : objects) {
            object.findParents("app.kubernetes.io/managed-by")
                    .forEach(labels -> ((ObjectNode) labels).remove("app.kubernetes.io/managed-by"));
            if (object.at("/spec/template/metadata") instanceof ObjectNode pod) {
                pod.remove("annotations");
            }
            if (object.at("/data/settings.yaml").isTextual()) {
                object.withObjectProperty("metadata").remove("labels");
                object.withObjectProperty("data")
                        .set(
                                "settings.yaml",
                                Documents.parseYaml(
                                                object.at("/data/settings.yaml").asText())
                                        .get(0));
            }
        }
        return objects.stream()
                .collect(toMap(
                        object -> object.path("kind").asText() + "/"
                                + object.at("/metadata/name").asText(),
                        object -> object));
    }
}
