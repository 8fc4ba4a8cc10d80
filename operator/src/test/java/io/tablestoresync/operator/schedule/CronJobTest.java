package io.tablestoresync.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.CronJobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.StatusAssertions;
import io.tablestoresync.operator.resources.Json;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests the CronJob and the ConfigMaps of a schedule. */
class CronJobTest {

    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final ScheduleFixture schedule = new ScheduleFixture(api);

    @Test
    void createsCronJobAndRequest() {
        SyncScheduleStatus status = schedule.applySpec("");

        CronJobSpec spec = schedule.getCronJob().getSpec();
        assertThat(spec)
                .extracting(
                        "schedule",
                        "timeZone",
                        "concurrencyPolicy",
                        "startingDeadlineSeconds",
                        "suspend",
                        "successfulJobsHistoryLimit",
                        "failedJobsHistoryLimit")
                .containsExactly("@hourly", "UTC", "Forbid", null, false, 10, 10);
        JobSpec job = spec.getJobTemplate().getSpec();
        assertThat(job.getTtlSecondsAfterFinished()).isNull();
        assertThat(job.getTemplate().getSpec().getContainers().get(0).getEnv())
                .extracting(EnvVar::getName)
                .contains(PodContract.JOB_UID_VARIABLE);
        RunRequest request = Json.createApiSerialization()
                .unmarshal(api.listConfigMaps().get(0).getData().get("request.json"), RunRequest.class);
        assertThat(request.schedule().cron()).isEqualTo("@hourly");
        assertThat(request.spec().mode()).isEqualTo(Mode.INCREMENTAL);
        assertThat(status.cronJobName()).isEqualTo("cpu");
        assertThat(StatusAssertions.getTrueConditions(status)).containsExactly("Ready");
        assertThat(status.nextRunTime())
                .endsWith(":00:00Z")
                .isEqualTo(schedule.loop
                        .getTime()
                        .plus(schedule.loop.getRequeueAfter().orElseThrow())
                        .toString());
    }

    @Test
    void computesNextRunFromStartAtAndTimeZone() {
        SyncScheduleStatus status =
                schedule.applySpec("schedule: '@daily', timeZone: asia/shanghai, startAt: 20990101");

        assertThat(status.nextRunTime()).isEqualTo("2098-12-31T16:00:00Z");
        assertThat(schedule.getCronJob().getSpec().getTimeZone()).isEqualTo("Asia/Shanghai");
    }

    @Test
    void shortensNameToFitPodHostName() {
        assertThat(schedule.applySpec("x".repeat(52), "").cronJobName() + "-29981234-63")
                .hasSize(63);
    }

    @Test
    void writesNothingWhenIdle() {
        schedule.applySpec("schedule: '@yearly'");
        schedule.completeRun("one", schedule.createSuccessReport());
        schedule.loop.advanceClock(Duration.ofSeconds(30));

        assertThat(api.recordWrites(schedule::reconcile)).isEmpty();
    }

    @Test
    void appliesSuspensionAndNewImage() {
        schedule.applySpec("");

        assertThat(schedule.editSpec("suspend: true"))
                .extracting(SyncScheduleStatus::phase, SyncScheduleStatus::nextRunTime)
                .containsExactly(Phase.SUSPENDED, null);
        assertThat(schedule.getCronJob().getSpec().getSuspend()).isTrue();

        schedule.upgradeOperator();
        assertThat(Json.createApiSerialization().asJson(schedule.getCronJob())).contains("worker:2");
    }

    @Test
    void suspendsWhileDataSourceIsMissing() {
        schedule.applySpec("");
        api.getClient().resource(Fixtures.createDataSource("to", "")).delete();

        assertThat(schedule.reconcile().reason()).isEqualTo("DataSourceNotFound");
        assertThat(schedule.getCronJob().getSpec().getSuspend()).isTrue();
        assertThat(api.recordWrites(schedule::reconcile)).isEmpty();

        api.create(Fixtures.createDataSource("to", ""));
        assertThat(schedule.reconcile().reason()).isEqualTo("Scheduled");
        assertThat(schedule.getCronJob().getSpec().getSuspend()).isFalse();
    }

    @Test
    void suspendsWhenEndpointIsDisallowed() {
        schedule.applySpec("");
        api.editSpec(Fixtures.createDataSource("to", ""), "endpoint: 'https://elsewhere.example'");

        assertThat(schedule.reconcile().reason()).isEqualTo("EndpointNotAllowed");
        schedule.setRunNow("anyway");
        schedule.reconcile();

        assertThat(schedule.getCronJob().getSpec().getSuspend()).isTrue();
        assertThat(api.listJobs()).isEmpty();
    }

    @Test
    void ignoresDeletedCronJobWhenSuspending() {
        schedule.applySpec("");
        api.getClient().resource(Fixtures.createDataSource("to", "")).delete();
        api.injectErrorOnce("PATCH cronjobs/cpu", 404);

        assertThat(api.recordWrites(schedule::reconcile))
                .startsWith("PATCH cronjobs/cpu", "PUT syncschedules/cpu/status");
    }

    @Test
    void stallsOnInvalidCronExpression() {
        assertThat(StatusAssertions.getTrueConditions(schedule.applySpec("schedule: '61 * * * *'")))
                .containsExactly("Stalled");
        assertThat(api.listCronJobs()).isEmpty();
    }

    @Test
    void doesNotModifyUnownedCronJob() {
        CronJob unowned = api.create(new CronJobBuilder()
                .withNewMetadata()
                .withNamespace(Fixtures.NAMESPACE)
                .withName("cpu")
                .endMetadata()
                .build());

        assertThat(schedule.applySpec("").reason()).isEqualTo("JobRejected");
        assertThat(schedule.getCronJob()).isEqualTo(unowned);
    }

    @Test
    void retainsOldRequestWhileInUse() {
        schedule.applySpec("");
        Job running = schedule.createJob("one");
        schedule.editSpec("template: {workers: 2}");
        schedule.editSpec("template: {workers: 3}");
        schedule.reconcile();
        assertThat(api.listConfigMaps()).hasSize(3);

        schedule.loop.advanceClock(Duration.ofMinutes(2));
        schedule.reconcile();
        assertThat(api.listConfigMaps()).hasSize(2);

        schedule.finishWithoutReconcile(running, schedule.createSuccessReport());
        schedule.reconcile();
        assertThat(api.listConfigMaps())
                .singleElement()
                .matches(map -> map.getData().get("request.json").contains("\"workers\":3"));
    }

    @Test
    void deletesPendingJobAfterSpecEdit() {
        schedule.applySpec("template: {pod: {nodeSelector: {pool: typo}}}");
        schedule.loop.startPod(schedule.createJob("one"), 0).setUnschedulable();
        assertThat(StatusAssertions.getTrueConditions(schedule.reconcile())).containsExactly("Reconciling");
        assertThat(api.listJobs()).hasSize(1);

        schedule.editSpec("template: {pod: {nodeSelector: {pool: batch}}}");

        assertThat(api.listJobs()).isEmpty();
        assertThat(schedule.reconcile().lastResult().message()).contains("deleted before it finished");
    }

    @Test
    void deletesSidecarBlockedJobAfterStoringResult() {
        schedule.applySpec("");
        schedule.loop
                .startPod(schedule.createJob("one"), 0)
                .exitWithReport(PodContract.EXIT_DONE, schedule.createSuccessReport())
                .keepSidecarRunning();
        schedule.loop.advanceClock(Duration.ofMinutes(1));

        schedule.reconcile();
        assertThat(api.listJobs()).hasSize(1);
        schedule.reconcile();

        assertThat(api.listJobs()).isEmpty();
        assertThat(schedule.reconcile().lastResult().phase()).isEqualTo(Phase.SUCCEEDED);
    }

    @Test
    void startsOneJobPerRunNowValue() {
        schedule.applySpec("suspend: true");
        schedule.setRunNow("first");
        api.injectErrorOnce("POST jobs", 403);
        assertThat(schedule.reconcile().reason()).isEqualTo("JobRejected");

        schedule.reconcile();
        assertThat(schedule.reconcile().runNow()).isEqualTo("first");
        Job job = schedule.loop.getJob();
        assertThat(job.hasOwnerReferenceFor(schedule.getCronJob())).isTrue();
        assertThat(job.getSpec())
                .isEqualTo(schedule.getCronJob().getSpec().getJobTemplate().getSpec());

        api.getClient().resource(job).delete();
        schedule.reconcile();
        assertThat(api.listJobs()).isEmpty();

        schedule.setRunNow("second");
        schedule.reconcile();
        assertThat(api.listJobs()).hasSize(1);
    }

    @Test
    void checksDependenciesOnlyBeforeFirstRun() {
        SyncJob load = api.create(Fixtures.createSyncJob("load", ""));
        SyncScheduleStatus blocked = schedule.applySpec("dependsOn: [load]");
        assertThat(blocked.reason()).isEqualTo("WaitingForDependency");
        assertThat(StatusAssertions.getTrueConditions(blocked)).containsExactly("Reconciling");
        assertThat(blocked.owedRunTime()).isNull();
        assertThat(api.listCronJobs()).isEmpty();

        assertThat(schedule.editSpec("dependsOn: null").reason()).isEqualTo("Scheduled");
        api.getClient().resource(load).delete();
        assertThat(schedule.editSpec("dependsOn: [load], template: {workers: 2}")
                        .reason())
                .isEqualTo("Scheduled");
        assertThat(schedule.getCronJob().getSpec().getSuspend()).isFalse();

        assertThat(schedule.editSpec("template: {source: {table: disk}}").reason())
                .isEqualTo("DependencyNotFound");
        assertThat(schedule.getCronJob().getSpec().getSuspend()).isTrue();
    }

    @Test
    void keepsScheduledTimePendingUntilSuccess() {
        String first = schedule.applySpec("").nextRunTime();
        schedule.loop.advanceClock(Duration.ofHours(3));

        SyncScheduleStatus behind = schedule.completeRun("one", Reports.WRONG_KEY);
        assertThat(behind.owedRunTime()).isEqualTo(first).isNotEqualTo(behind.nextRunTime());
        assertThat(behind.lastSuccessTime()).isNull();

        assertThat(schedule.completeRun("two", schedule.createSuccessReport()).lastSuccessTime())
                .isEqualTo(schedule.loop.getTime().toString());
        assertThat(schedule.editSpec("suspend: true").owedRunTime()).isNull();
    }

    @Test
    void emitsEventForEveryResult() {
        schedule.applySpec("");

        schedule.completeRun("a", schedule.createSuccessReport());
        schedule.completeRun("b", schedule.createSuccessReport());

        assertThat(api.listEvents()).containsExactly("Normal Scheduled", "Normal Completed", "Normal Completed");
    }

    @Test
    void deletesJobOnLostNode() {
        schedule.applySpec("");
        schedule.loop.startPod(schedule.createJob("one"), 0).stopResponding().markDeleted();
        schedule.loop.advanceClock(Duration.ofMinutes(2));
        schedule.reconcile();

        assertThat(api.listJobs()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"ImagePullBackOff, ImagePullFailed", "PodInitializing, PodNotStarted", ", Unschedulable"})
    void deletesJobAfterStartDeadline(String waitingReason, String expectedReason) {
        schedule.applySpec("");
        FakePod pod = schedule.loop.startPod(schedule.createJob("one"), 0);
        if (waitingReason == null) {
            pod.setUnschedulable();
        } else {
            pod.setWaiting(waitingReason);
        }
        schedule.loop.advanceClock(Duration.ofMinutes(14));
        assertThat(schedule.reconcile().lastResult()).isNull();

        schedule.loop.advanceClock(Duration.ofMinutes(2));
        schedule.reconcile();
        assertThat(schedule.loop.getRequeueAfter().orElseThrow()).isLessThanOrEqualTo(Duration.ofMinutes(1));
        schedule.reconcile();

        assertThat(api.listJobs()).isEmpty();
        SyncScheduleStatus status = schedule.reconcile();
        assertThat(status).extracting("phase", "reason").containsExactly(Phase.FAILED, expectedReason);
        assertThat(status.message()).contains("did not start within 15m");
        assertThat(schedule.completeRun("two", schedule.createSuccessReport()).phase())
                .isEqualTo(Phase.SUCCEEDED);
    }

    @Test
    void deletesJobThatCannotCreatePodsAfterStartDeadline() {
        schedule.applySpec("");
        schedule.createJob("one");
        schedule.loop.advanceClock(Duration.ofHours(1));
        assertThat(schedule.reconcile().lastResult()).isNull();

        schedule.loop.setWarning("exceeded quota");
        assertThat(schedule.reconcile().lastResult().reason()).isEqualTo("PodNotCreated");
        schedule.reconcile();
        assertThat(api.listJobs()).isEmpty();
    }

    @Test
    void suspendsStartDeadlineWhileAnyWorkerRunsAndRestartsItOnExit() {
        schedule.applySpec("template: {workers: 2}");
        Job job = schedule.createJob("one");
        FakePod running = schedule.loop.startPod(job, 0).setReport(Reports.createCopyReport(100));
        schedule.loop.startPod(job, 1).setUnschedulable();
        schedule.loop.advanceClock(Duration.ofHours(3));
        assertThat(schedule.reconcile().lastResult()).isNull();

        running.evict();
        schedule.loop.advanceClock(Duration.ofMinutes(14));
        assertThat(schedule.reconcile().lastResult()).isNull();
        assertThat(api.listJobs()).hasSize(1);
    }
}
