package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** A new namespace at Pod Security level "restricted", and the operations of a user with only our edit role. */
final class TestNamespace implements BeforeEachCallback, AfterEachCallback {
    static final String SETTLE_TIME = "settleTime: 2s";

    private final String id = UUID.randomUUID().toString().substring(0, 8);

    /** Runs as the administrator, who also creates the Secrets. */
    final Kubectl kubectl = new Kubectl("e2e-" + id);

    final Kubectl user = kubectl.impersonate("tenant");

    /** A target table that no other test writes. */
    final String table = "copy_" + id;

    private Recorder recorder;

    @Override
    public void beforeEach(ExtensionContext context) {
        recorder = Recorder.of(context);
        kubectl.runWithInput("""
                apiVersion: v1
                kind: Namespace
                metadata: {name: %s, labels: {pod-security.kubernetes.io/enforce: restricted}}
                ---
                apiVersion: rbac.authorization.k8s.io/v1
                kind: RoleBinding
                metadata: {name: tenant}
                roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: tablestore-sync-edit}
                subjects: [{kind: User, name: tenant}]
                """.formatted(kubectl.namespace()), "create", "--filename=-");
        // The API server's RBAC cache is updated asynchronously.
        Polling.waitUntil(() -> user.isAllowed("create", "syncjobs"));
    }

    @Override
    public void afterEach(ExtensionContext context) {
        try {
            if (context.getExecutionException().isPresent()) {
                System.out.printf(
                        "%s failed in %s.%n%s%n",
                        context.getDisplayName(),
                        kubectl.namespace(),
                        new FailureDump(kubectl, getRecorder()).format());
            }
        } finally {
            kubectl.run("delete", "tablestore", "--all");
            kubectl.run("delete", "namespace", kubectl.namespace(), "--wait=false");
        }
    }

    Recorder getRecorder() {
        return requireNonNull(recorder);
    }

    void applySecretAndDataSources() {
        applySecret("keys", Emulator.KEY_SECRET);
        applyDataSources();
    }

    void applyDataSources() {
        apply(formatDataSources());
    }

    static String formatDataSources() {
        return formatDataSource("source", "source", EMULATOR.getEndpoint(), "keys")
                + formatDataSource("target", "target", EMULATOR.getEndpoint(), "keys");
    }

    void applySecret(String name, String secret) {
        applySecret(name, Emulator.KEY_ID, secret);
    }

    void applySecret(String name, String keyId, String secret) {
        kubectl.runWithInput("""
                apiVersion: v1
                kind: Secret
                metadata: {name: %s}
                stringData: {accessKeyId: %s, accessKeySecret: %s}
                """.formatted(name, keyId, secret), "apply", "--filename=-");
    }

    void applyDataSource(String name, String instance, String endpoint, String secret) {
        apply(formatDataSource(name, instance, endpoint, secret));
    }

    /** Copies {@code source} to {@link #table}. {@code extraFields} are spec fields in YAML flow style. */
    void applySyncJob(String name, String source, String extraFields) {
        apply(formatManifest("SyncJob", name, formatCopySpec(source) + extraFields));
    }

    /** Like {@link #applySyncJob}; {@code extraFields} are template fields. */
    void applySyncSchedule(String name, String cron, String source, String extraFields) {
        apply(formatManifest(
                "SyncSchedule",
                name,
                "schedule: '%s', template: {%s}".formatted(cron, formatCopySpec(source) + extraFields)));
    }

    /** Applies a schedule that runs only on request and copies {@code thousand}. Returns the target table name. */
    String applyYearlyCopy() {
        String target = table + "_yearly";
        apply(formatManifest("SyncSchedule", "yearly", """
                schedule: '@yearly', template: {mode: Full, source: {dataSource: source, table: thousand}, \
                target: {dataSource: target, table: %s}}""".formatted(target)));
        waitForReason("syncschedule/yearly", "Scheduled");
        return target;
    }

    void apply(String manifests) {
        user.runWithInput(manifests, "apply", "--filename=-");
    }

    static String formatManifest(String kind, String name, String spec) {
        return """
                ---
                apiVersion: tablestoresync.io/v1alpha1
                kind: %s
                metadata: {name: %s}
                spec: {%s}
                """.formatted(kind, name, spec);
    }

    String formatCopySpec(String source) {
        return "source: {dataSource: source, table: %s}, target: {dataSource: target, table: %s}, "
                .formatted(source, table);
    }

    void evict(String pod) {
        kubectl.runWithInput(
                "{\"apiVersion\": \"policy/v1\", \"kind\": \"Eviction\", \"metadata\": {\"name\": \"%s\"}}"
                        .formatted(pod),
                "create",
                "--raw=/api/v1/namespaces/%s/pods/%s/eviction".formatted(kubectl.namespace(), pod),
                "--filename=-");
    }

    void edit(String resource, String spec) {
        user.run("patch", resource, "--type=merge", "--patch=spec: {" + spec + "}");
    }

    /** Applies the patch of an Argo CD resource action. */
    void runAction(String resource, String action) {
        JsonNode live = user.get(resource, "--show-managed-fields");
        assertThat(ArgoCd.getEnabledActions(live)).contains(action);
        user.run("patch", resource, "--type=merge", "--patch=" + ArgoCd.computePatch(action, live));
    }

    /** Creates a Job from the schedule's CronJob, and returns its entry in {@code status.runs} when it has finished. */
    JsonNode runManually(String schedule, String job) {
        kubectl.run("create", "job", job, "--from=cronjob/" + schedule);
        return waitForRun(schedule, job);
    }

    JsonNode waitForRun(String schedule, String job) {
        Predicate<JsonNode> ended = run -> run.path("jobName").asText().equals(job) && run.has("completionTime");
        return waitForStatus(
                        "syncschedule/" + schedule,
                        status -> status.path("runs").valueStream().anyMatch(ended))
                .path("runs")
                .valueStream()
                .filter(ended)
                .findAny()
                .orElseThrow();
    }

    JsonNode waitForPhase(String resource, String phase) {
        return waitForStatus(resource, status -> status.path("phase").asText().equals(phase));
    }

    /** Waits for {@code reason}, with a message that contains all {@code fragments}. */
    JsonNode waitForReason(String resource, String reason, String... fragments) {
        return waitForStatus(
                resource,
                status -> status.path("reason").asText().equals(reason) && messageContains(status, fragments));
    }

    /** Matches on {@code fragments}, because on a busy node a probe can first fail for another cause and be retried. */
    void waitForFailedProbe(String dataSource, String... fragments) {
        waitForStatus(
                "datasource/" + dataSource,
                status -> status.path("phase").asText().equals("Failed") && messageContains(status, fragments));
    }

    JsonNode waitForRowsAbove(String syncJob, long rowCount) {
        return waitForStatus(
                syncJob, status -> status.path("phase").asText().equals("Running") && getRowsRead(status) > rowCount);
    }

    static long getRowsRead(JsonNode status) {
        return status.at("/rows/read").asLong();
    }

    /** Waits for a matching status of the current generation. Fails early if the run finishes with another status. */
    JsonNode waitForStatus(String resource, Predicate<JsonNode> predicate) {
        JsonNode status = user.waitUntil(
                        resource,
                        current -> current.at("/status/observedGeneration").equals(current.at("/metadata/generation"))
                                && (predicate.test(current.get("status"))
                                        || current.get("status").has("completionTime")))
                .get("status");
        assertThat(predicate.test(status))
                .as("%s ended with %s", resource, status)
                .isTrue();
        return status;
    }

    /** Waits until exactly {@code count} worker pods are running. */
    List<String> waitForWorkers(int count) {
        return Polling.waitUntil(
                () -> kubectl.run(
                                "get",
                                "pods",
                                "--selector=app.kubernetes.io/component=worker",
                                "--field-selector=status.phase=Running",
                                "--output=custom-columns=:metadata.name",
                                "--no-headers")
                        .lines()
                        .toList(),
                pods -> pods.size() == count);
    }

    /** Waits for success, and checks the counts and every row. */
    void waitForExactCopy(String syncJob, String source, long rowCount) {
        JsonNode status = waitForPhase(syncJob, "Succeeded");
        assertThat(getRowsRead(status)).isEqualTo(rowCount);
        assertThat(status.at("/rows/written").asLong()).isEqualTo(rowCount);
        EMULATOR.assertSameRows(source, table, rowCount);
    }

    /** Stops a Continuous job whose source is idle, and returns its final status. */
    JsonNode cutOver(String syncJob) {
        Instant stopAt = Polling.waitForNextSecond();
        edit(syncJob, "verify: true, stopAt: '%s'".formatted(stopAt));
        JsonNode done = waitForPhase(syncJob, "Succeeded");
        assertThat(Instant.parse(done.path("syncedThrough").asText())).isAfterOrEqualTo(stopAt);
        assertThat(done.path("verification")).isNotEmpty().allMatch(count -> count.asLong() == 0);
        return done;
    }

    /** Waits until no probe or run is active, and the operator has recorded the event for each status. */
    void waitUntilIdle() {
        kubectl.waitFor("condition=Ready", "datasources", "--all");
        kubectl.waitFor("condition=Complete", "jobs", "--all");
        List<String> reasons = kubectl.list("tablestore").stream()
                .map(resource -> resource.at("/metadata/uid") + " " + resource.at("/status/reason"))
                .toList();
        Polling.waitUntilAsserted(() -> assertThat(kubectl.list("events"))
                .map(event -> event.at("/involvedObject/uid") + " " + event.path("reason"))
                .containsAll(reasons));
    }

    /** Changes whenever the operator writes to a child or records an event. */
    String getChildVersions() {
        return getResourceVersions("jobs,cronjobs,configmaps")
                + getResourceVersions("events", "--field-selector=source=tablestore-sync");
    }

    String getResourceVersions(String... resources) {
        return kubectl.commandLine()
                .with("get", "--output=custom-columns=:kind,:metadata.name,:metadata.resourceVersion")
                .with(resources)
                .run("");
    }

    private static boolean messageContains(JsonNode status, String... fragments) {
        return Stream.of(fragments).allMatch(status.path("message").asText()::contains);
    }

    private static String formatDataSource(String name, String instance, String endpoint, String secret) {
        return formatManifest(
                "DataSource",
                name,
                "instance: %s, endpoint: '%s', credentials: {secretRef: {name: %s}}"
                        .formatted(instance, endpoint, secret));
    }
}
