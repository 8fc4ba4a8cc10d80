package io.tablestoresync.operator.resources;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import com.google.common.hash.Hashing;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.PodSpec;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.ResourceRequirements;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.utils.KubernetesSerialization;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.policy.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class JobManifestsTest {
    @Test
    void matchesExpectedYaml() throws IOException {
        JobManifests manifests = buildManifests("cpu", """
                rerun: $(HOME),
                pod: {
                  labels: {team: a, app.kubernetes.io/component: mine}, annotations: {note: $(HOME), tablestoresync.io/owner: other},
                  nodeSelector: {pool: batch}, tolerations: [{key: batch, operator: Exists}],
                  priorityClassName: low, serviceAccountName: allowed}
                """);
        KubernetesSerialization yaml = Json.createApiSerialization();

        assertThat(yaml.asYaml(manifests.request()) + yaml.asYaml(manifests.job()))
                .isEqualTo(Files.readString(Path.of("src/test/resources/worker-job.yaml")));
    }

    @Test
    void shortensLongNamesToDistinctValidNames() {
        String prefix = "a.b-".repeat(63);
        ObjectMeta one = buildManifests(prefix + "x", "").job().getMetadata();
        ObjectMeta other = buildManifests(prefix + "y", "").job().getMetadata();

        assertThat(one.getName() + "-63-abcde").matches("[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?");
        assertThat(one.getLabels().values()).allMatch(value -> value.matches("[a-z0-9]([-a-z0-9.]{0,61}[a-z0-9])?"));
        assertThat(one.getName()).isNotEqualTo(other.getName());
        assertThat(one.getLabels()).isNotEqualTo(other.getLabels());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            requests: {cpu: 2}                              | 384Mi | 512Mi
            requests: {memory: 1Gi}                         | 1Gi   | 1Gi
            limits: {memory: 128Mi}                         | 128Mi | 128Mi
            limits: {memory: 2Gi}                           | 384Mi | 2Gi
            requests: {memory: 1Gi}, limits: {memory: 2Gi}  | 1Gi   | 2Gi
            """)
    void overridesDefaultResources(String resources, String request, String limit) {
        assertMemory("pod: {resources: {%s}}".formatted(resources), request, limit);
    }

    @Test
    void raisesMemoryLimitForMultipleTables() {
        String many = "source: {table: null, tables: {include: ['*']}}";

        assertMemory(many, "384Mi", "2Gi");
        assertMemory(many + ", pod: {resources: {limits: {memory: 1Gi}}}", "384Mi", "1Gi");
    }

    private static void assertMemory(String overlay, String request, String limit) {
        ResourceRequirements merged = buildManifests("cpu", overlay)
                .job()
                .getSpec()
                .getTemplate()
                .getSpec()
                .getContainers()
                .get(0)
                .getResources();

        assertThat(merged.getRequests().get("memory")).hasToString(request);
        assertThat(merged.getLimits().get("memory")).hasToString(limit);
    }

    /** A release that changed this hash would replace every running Job. */
    @Test
    void hashesSortedJsonWithoutNulls() {
        String json =
                "{\"source\":{\"dataSource\":\"from\",\"table\":\"cpu\"},\"target\":{\"dataSource\":\"to\"},\"workers\":2}";

        assertThat(Json.computeHashWithout(
                        Fixtures.createSyncJob("cpu", "workers: 2, suspend: true")
                                .getSpec(),
                        "suspend"))
                .isEqualTo(Hashing.sha256().hashString(json, UTF_8).toString().substring(0, 16));
    }

    @Test
    void overridesAdministratorDefaultsExceptLabels() {
        Settings settings = Fixtures.createSettings("worker:1", """
            worker: {logFormat: json, nodeSelector: {pool: batch, os: linux}, tolerations: [{key: batch}],
                     labels: {network: closed}, annotations: {note: theirs}, priorityClassName: low}
            """);
        String chosen = "pod: {nodeSelector: {pool: fast}, tolerations: [{key: fast}], labels: {network: open}}";

        PodTemplateSpec pod = buildManifests("cpu", chosen, "secretRef: {name: keys}", settings)
                .job()
                .getSpec()
                .getTemplate();

        assertThat(pod.getSpec().getNodeSelector()).isEqualTo(Map.of("pool", "fast", "os", "linux"));
        assertThat(pod.getSpec().getTolerations())
                .extracting(Toleration::getKey)
                .containsExactly("batch", "fast");
        assertThat(pod.getSpec().getPriorityClassName()).isEqualTo("low");
        assertThat(pod.getMetadata().getLabels()).containsEntry("network", "closed");
        assertThat(pod.getMetadata().getAnnotations()).containsEntry("note", "theirs");
        assertThat(getEnvironment(pod.getSpec())).containsEntry("TABLESTORE_SYNC_LOG_FORMAT", "json");
    }

    @Test
    void mountsStsTokenOnlyForRoleArn() {
        Settings settings = Fixtures.createSettings(
                "worker:1", "rrsa: {oidcProviderArn: provider, stsEndpoint: 'https://sts.invalid'}");

        PodSpec withRole = buildManifests("cpu", "", "secretRef: null, roleArn: 'acs:ram::1:role/sync'", settings)
                .job()
                .getSpec()
                .getTemplate()
                .getSpec();
        Job withKeys =
                buildManifests("cpu", "", "secretRef: {name: keys}", settings).job();

        assertThat(withRole.getAutomountServiceAccountToken()).isFalse();
        assertThat(withRole.getVolumes())
                .filteredOn(volume -> volume.getProjected() != null)
                .flatExtracting(volume -> volume.getProjected().getSources())
                .extracting("serviceAccountToken.audience", "serviceAccountToken.path")
                .containsExactly(tuple("sts.aliyuncs.com", "token"));
        assertThat(withRole.getContainers().get(0).getVolumeMounts())
                .extracting(mount -> mount.getMountPath() + "/token")
                .contains(getEnvironment(withRole).get("ALIBABA_CLOUD_OIDC_TOKEN_FILE"));
        assertThat(getEnvironment(withRole))
                .containsEntry("ALIBABA_CLOUD_OIDC_PROVIDER_ARN", "provider")
                .containsEntry("ALIBABA_CLOUD_STS_ENDPOINT", "https://sts.invalid");
        assertThat(Json.createApiSerialization().asJson(withKeys))
                .doesNotContain("serviceAccountToken", "ALIBABA_CLOUD");
    }

    @Test
    void passesWorkerLogLevelInEnvironment() {
        Settings settings = Fixtures.createSettings("worker:1", "worker: {logLevel: debug}");
        PodSpec pod = buildManifests("cpu", "", "secretRef: {name: keys}", settings)
                .job()
                .getSpec()
                .getTemplate()
                .getSpec();

        assertThat(getEnvironment(pod)).containsEntry("TABLESTORE_SYNC_LOG_LEVEL", "debug");
    }

    @Test
    void rejectsInvalidLogLevelAndStartDeadline() {
        assertThatThrownBy(() -> Fixtures.createSettings("worker:1", "worker: {logLevel: verbose}"))
                .hasMessageContaining("worker.logLevel must be debug, info, warn or error, but is 'verbose'");
        assertThatThrownBy(() -> Fixtures.createSettings("worker:1", "scheduleStartDeadlineSeconds: 0"))
                .hasMessageContaining("scheduleStartDeadlineSeconds must be positive");
    }

    public record RecordWithGetters(String name) {
        public int getLength() {
            return name.length();
        }

        public boolean isBlank() {
            return name.isBlank();
        }
    }

    @Test
    void serializesOnlyRecordComponents() {
        assertThat(List.of(
                        Json.toJson(new RecordWithGetters("a")),
                        Json.createApiSerialization().asJson(new RecordWithGetters("a"))))
                .containsOnly("{\"name\":\"a\"}");
    }

    private static Map<String, String> getEnvironment(PodSpec pod) {
        return pod.getContainers().get(0).getEnv().stream()
                .collect(Collectors.toMap(EnvVar::getName, EnvVar::getValue));
    }

    private static JobManifests buildManifests(String name, String overlay) {
        return buildManifests(name, overlay, "secretRef: {name: to.keys}", Fixtures.SETTINGS);
    }

    private static JobManifests buildManifests(
            String name, String overlay, String targetCredentials, Settings settings) {
        SyncJob owner = Fixtures.createSyncJob(name, overlay);
        owner.getMetadata().setUid("uid");
        owner.getMetadata().setLabels(Map.of("app.kubernetes.io/instance", "not-copied"));
        Map<String, DataSourceSpec> dataSources = Map.of(
                "from", Fixtures.createDataSource("from", "").getSpec(),
                "to",
                        Fixtures.createDataSource("to", "credentials: {%s}".formatted(targetCredentials))
                                .getSpec());
        RunRequest request = new RunRequest(Fixtures.NAMESPACE, name, "uid", 1, owner.getSpec(), dataSources, null);
        JobDefinition definition = new JobDefinition(
                owner,
                JobRole.WORKER,
                "inputs",
                request,
                dataSources.values(),
                owner.getSpec().pod(),
                2,
                6);
        return JobManifests.of(definition, settings);
    }
}
