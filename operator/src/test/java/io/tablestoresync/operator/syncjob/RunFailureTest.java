package io.tablestoresync.operator.syncjob;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabric8.kubernetes.client.KubernetesClientException;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.StatusAssertions;
import io.tablestoresync.operator.resources.Json;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that every error appears in status, and which errors fail the run. */
class RunFailureTest {
    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final SyncJobFixture run = new SyncJobFixture(api);

    @Test
    void waitsForItsDataSources() {
        SyncJobStatus waiting = run.applyWithoutDataSources("");
        assertThat(waiting.message()).contains("DataSource 'from'");
        assertThat(StatusAssertions.getTrueConditions(waiting)).containsExactly("Reconciling");
        assertThat(api.listEvents()).containsExactly("Warning DataSourceNotFound");

        run.createDataSources();
        assertThat(run.reconcile().reason()).isEqualTo("Starting");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timeZone: Mars                             | timeZone: UTC                       | InvalidSpec
            pod: {resources: {limits: {memory: lots}}} | pod: null                           | InvalidSpec
            pod: {serviceAccountName: admin}           | pod: {serviceAccountName: allowed}  | ServiceAccountNotAllowed
            source: {filter: 'fields.load >'}          | source: {filter: 'fields.load > 1'} | InvalidSpec
            pod: {annotations: {cloud.example/role: a}} | pod: {annotations: null, labels: {team: a}} | PodMetadataNotAllowed
            pod: {labels: {cloud.example/inject: a}}   | pod: null                           | PodMetadataNotAllowed
            """)
    void stallsUntilInvalidSpecIsCorrected(String invalidSpec, String correction, String reason) {
        SyncJobStatus rejected = run.applySpec(invalidSpec);
        assertThat(rejected.reason()).isEqualTo(reason);
        assertThat(StatusAssertions.getTrueConditions(rejected)).containsOnly("Stalled", "Finished");
        assertThat(api.listJobs()).isEmpty();

        assertThat(run.editSpec(correction).reason()).isEqualTo("Starting");
    }

    @ParameterizedTest
    @CsvSource({"https://elsewhere.example, EndpointNotAllowed", "https://me:hunter2@to.invalid, InvalidDataSource"})
    void stopsUntilInvalidDataSourceIsCorrected(String endpoint, String reason) {
        run.startRun("");
        SyncJobStatus rejected = run.editDataSource("to", "endpoint: '%s'".formatted(endpoint));
        assertThat(rejected.reason()).isEqualTo(reason);
        assertThat(rejected.toString()).doesNotContain("hunter2");
        assertThat(api.listJobs()).isEmpty();

        run.loop.removePods();
        assertThat(run.editDataSource("to", "endpoint: 'https://to.invalid'").reason())
                .isEqualTo("Starting");
    }

    @Test
    void retriesRejectedJob() {
        api.injectErrorOnce("POST jobs", 403);
        assertThat(run.applySpec("").message()).isEqualTo("The API server rejected the Job: injected error");
        assertThat(run.loop.getRequeueAfter()).isPresent();

        assertThat(run.reconcile().reason()).isEqualTo("Starting");
        assertThat(run.getRequest().generation()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource({
        "ErrImagePull, ImagePullFailed",
        "ImagePullBackOff, ImagePullFailed",
        "CreateContainerConfigError, PodNotStarted"
    })
    void reportsContainerWaitingReason(String waiting, String reason) {
        run.applySpec("");
        run.loop.startPod(0).setWaiting(waiting);

        SyncJobStatus status = run.reconcile();

        assertThat(status.reason()).isEqualTo(reason);
        assertThat(status.message()).contains("details of " + waiting);
    }

    @Test
    void reportsAndRetriesApiServerError() {
        api.injectErrorOnce("POST jobs", 500);

        SyncJobStatus waiting = run.applySpec("");

        assertThat(waiting.reason()).isEqualTo("ApiServerError");
        assertThat(StatusAssertions.getTrueConditions(waiting)).containsExactly("Reconciling");
        assertThat(run.reconcile().reason()).isEqualTo("Starting");
    }

    @Test
    void distinguishesQuotaConflictFromExistingJob() {
        api.injectErrorOnce("POST jobs", 409);

        assertThatThrownBy(() -> run.applySpec("")).isInstanceOf(KubernetesClientException.class);

        assertThat(run.reconcile().jobName())
                .isEqualTo(run.loop.getJob().getMetadata().getName());
    }

    @Test
    void rejectsRoleArnWithoutRrsa() {
        run.applySpec("");

        assertThat(run.editDataSource("to", "credentials: {secretRef: null, roleArn: 'acs:ram::1:role/sync'}")
                        .reason())
                .isEqualTo("RrsaNotConfigured");
    }

    @Test
    void showsAMissingSecretUntilThePodStarts() {
        run.applySpec("");
        FakePod pod = run.loop.startPod(0);
        run.loop.setWarning("MountVolume.SetUp failed for volume \"secret-0\" : secret \"keys\" not found");
        run.loop.advanceClock(Duration.ofSeconds(5));
        assertThat(run.reconcile().message()).startsWith("Waiting for Secret 'keys'");

        pod.setReport(Reports.createCopyReport(100));
        assertThat(run.reconcile().reason()).isEqualTo("Copying");
    }

    @Test
    void reportsPodCreationErrorAndBacksOff() {
        run.applySpec("");
        run.loop.setWarning("exceeded quota");
        run.loop.advanceClock(Duration.ofHours(1));

        assertThat(run.reconcile().message()).endsWith("cannot create a pod: exceeded quota");
        assertThat(run.loop.getRequeueAfter()).contains(Duration.ofMinutes(1));
    }

    @Test
    void reportsPodErrorWithOtherPodsProgress() {
        run.startRun("workers: 2");
        run.loop.startPod(1).setUnschedulable();

        assertThat(run.reconcile())
                .extracting(SyncJobStatus::phase, SyncJobStatus::reason, SyncJobStatus::rowsPerSecond)
                .containsExactly(Phase.RUNNING, "Unschedulable", 1500L);
    }

    @ParameterizedTest
    @CsvSource({
        "137, OOMKilled, OOMKilled",
        "3, Error, OOMKilled",
        "1, Error, WorkerCrashed",
        "128, StartError, PodNotStarted"
    })
    void reportsCrashBeforeAndAfterJobFailure(int code, String kubeletReason, String reason) {
        run.startRun("").exitWithoutReport(code, kubeletReason);
        assertThat(run.reconcile())
                .extracting(SyncJobStatus::phase, SyncJobStatus::reason)
                .containsExactly(Phase.PENDING, reason);

        FakePod second = run.loop.startPod(0).setReport(Reports.createCopyReport(5000));
        assertThat(run.reconcile().reason()).isEqualTo("Copying");

        api.create(second.exitWithoutReport(code, kubeletReason).getPod());
        api.finishJob(run.loop.getJob(), "FailureTarget");
        SyncJobStatus failed = run.reconcile();
        assertThat(failed)
                .extracting(SyncJobStatus::phase, SyncJobStatus::reason)
                .containsExactly(Phase.FAILED, reason);
        assertThat(failed.rows().read()).isEqualTo(5000);
    }

    @Test
    void reportsNoErrorForEviction() {
        run.startRun("").evict();

        assertThat(run.reconcile().reason()).isEqualTo("Starting");
    }

    @Test
    void failsOnExitCodeWithoutReport() {
        run.startRun("").exitWithoutReport(PodContract.EXIT_FAILED, "Error");

        assertThat(run.reconcile())
                .extracting(SyncJobStatus::phase, SyncJobStatus::reason)
                .containsExactly(Phase.FAILED, "JobFailed");
    }

    @Test
    void failsImmediatelyIfNeverReachable() {
        run.applySpec("");
        run.loop.startPod(0).exitWithReport(PodContract.EXIT_UNREACHABLE, Reports.UNREACHABLE);

        assertThat(run.reconcile())
                .extracting(SyncJobStatus::phase, SyncJobStatus::message)
                .containsExactly(Phase.FAILED, Reports.UNREACHABLE.message());
        assertThat(run.loop.getJob().getSpec().getActiveDeadlineSeconds()).isEqualTo(1);
        assertThat(api.recordWrites(run::reconcile)).isEmpty();
    }

    @Test
    void toleratesUnreachableExitWhileAnotherPodRuns() {
        run.applySpec("workers: 2");
        run.loop.startPod(0).exitWithReport(PodContract.EXIT_UNREACHABLE, Reports.UNREACHABLE);
        FakePod sibling = run.loop.startPod(1).stopResponding();
        assertThat(run.reconcile().phase()).isEqualTo(Phase.PENDING);

        sibling.setReport(Reports.createCopyReport(100));
        assertThat(run.reconcile().phase()).isEqualTo(Phase.RUNNING);
    }

    @Test
    void toleratesTenMinutesPerOutageAfterStart() {
        run.startRun("").evict();
        assertThat(exitUnreachableAfter(0)).isEqualTo(Phase.PENDING);
        assertThat(exitUnreachableAfter(9)).isEqualTo(Phase.PENDING);

        FakePod recovered = run.loop.startPod(0).setReport(Reports.createCopyReport(5000));
        run.reconcile();
        recovered.evict();
        assertThat(exitUnreachableAfter(5)).isEqualTo(Phase.PENDING);
        assertThat(exitUnreachableAfter(9)).isEqualTo(Phase.PENDING);
        assertThat(exitUnreachableAfter(1)).isEqualTo(Phase.FAILED);
    }

    @Test
    void excludesSuspensionFromOutageTime() {
        run.startRun("").evict();
        exitUnreachableAfter(0);
        run.editSpec("suspend: true");
        run.loop.advanceClock(Duration.ofDays(1));
        run.editSpec("suspend: false");

        assertThat(exitUnreachableAfter(0)).isEqualTo(Phase.PENDING);
    }

    @Test
    void reportsRetryingPodWhileOtherPodsProgress() {
        run.startRun("workers: 2");
        run.loop.startPod(1).setReport(Reports.RETRYING);

        assertThat(run.reconcile())
                .extracting(SyncJobStatus::reason, SyncJobStatus::rowsPerSecond)
                .containsExactly("Retrying", 1500L);
    }

    @Test
    void doesNotResetOutageTimerForRetryingPod() {
        run.startRun("").evict();
        exitUnreachableAfter(0);

        FakePod replacement = run.loop.startPod(0).setReport(Reports.RETRYING);
        run.reconcile();
        replacement.evict();

        assertThat(exitUnreachableAfter(11)).isEqualTo(Phase.FAILED);
    }

    @Test
    void preservesResultWithUnknownStoredReason() {
        run.completeRun(Reports.WRONG_KEY);
        String json = Json.createApiSerialization()
                .asJson(run.fetchSyncJob())
                .replace("AuthenticationFailed", "FutureReason");
        api.getClient()
                .resource(Json.createApiSerialization().unmarshal(json, SyncJob.class))
                .updateStatus();

        assertThat(run.reconcile())
                .extracting("phase", "reason", "message")
                .containsExactly(Phase.FAILED, "Unknown", "FutureReason: " + Reports.WRONG_KEY.message());
        assertThat(api.recordWrites(run::reconcile)).isEmpty();
    }

    private Phase exitUnreachableAfter(int minutes) {
        run.loop.advanceClock(Duration.ofMinutes(minutes));
        run.loop.startPod(0).exitWithReport(PodContract.EXIT_UNREACHABLE, Reports.UNREACHABLE);
        SyncJobStatus status = run.reconcile();
        assertThat(status.reason()).isEqualTo("Unreachable");
        return status.phase();
    }
}
