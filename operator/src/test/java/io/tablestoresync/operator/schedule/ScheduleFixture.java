package io.tablestoresync.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.SyncSchedule;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.TestControlLoop;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.resources.ChildMetadata;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** One SyncSchedule and its DataSources on the mock server. The test acts as the CronJob controller. */
final class ScheduleFixture {

    final TestControlLoop loop;

    private final MockApiServer api;
    private SyncSchedule schedule;
    private Settings settings = Fixtures.SETTINGS;

    ScheduleFixture(MockApiServer api) {
        this.api = api;
        this.loop = new TestControlLoop(api);
    }

    SyncScheduleStatus applySpec(String spec) {
        return applySpec("cpu", spec);
    }

    SyncScheduleStatus applySpec(String name, String spec) {
        api.create(Fixtures.createDataSource("from", ""));
        api.create(Fixtures.createDataSource("to", ""));
        schedule = api.create(Fixtures.createSyncSchedule(name, spec));
        return reconcile();
    }

    SyncScheduleStatus editSpec(String spec) {
        api.editSpec(schedule, spec);
        return reconcile();
    }

    /** Deletes and recreates the schedule before its Jobs are garbage collected. */
    SyncScheduleStatus recreateSchedule() {
        api.getClient().resource(schedule).delete();
        Instant nextSecond = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        await().forever().until(Instant::now, nextSecond::isBefore);
        schedule = api.create(Fixtures.createSyncSchedule(schedule.getMetadata().getName(), ""));
        return reconcile();
    }

    void setRunNow(String value) {
        api.annotate(schedule, "tablestoresync.io/run-now", value);
    }

    SyncScheduleStatus upgradeOperator() {
        settings = Fixtures.createSettings("worker:2");
        return reconcile();
    }

    CronJob getCronJob() {
        assertThat(api.listCronJobs()).hasSize(1);
        return api.listCronJobs().get(0);
    }

    /** The mock server's timestamps have a resolution of one second, so Jobs are ordered by name. */
    Job createJob(String name) {
        var template = getCronJob().getSpec().getJobTemplate();
        return api.create(new JobBuilder()
                .withNewMetadataLike(template.getMetadata())
                .withNamespace(Fixtures.NAMESPACE)
                .withName(name)
                .endMetadata()
                .withSpec(template.getSpec())
                .build());
    }

    void finishWithoutReconcile(Job job, Report result) {
        boolean failed = result.phase() == Phase.FAILED;
        loop.startPod(job, 0).exitWithReport(failed ? PodContract.EXIT_FAILED : PodContract.EXIT_DONE, result);
        api.finishJob(job, failed ? "Failed" : "Complete");
    }

    SyncScheduleStatus completeRun(String name, Report result) {
        finishWithoutReconcile(createJob(name), result);
        return reconcile();
    }

    Report createSuccessReport() {
        return Reports.createStreamReport(Phase.SUCCEEDED, Reason.Completed, loop.getTime());
    }

    SyncScheduleStatus reconcile() {
        Optional<CronJob> cached = api.listCronJobs().stream()
                .filter(cronJob -> ChildMetadata.getOwnerName(cronJob) != null)
                .findAny();
        return loop.reconcile(
                schedule,
                (current, ownedJobs, now) -> api.createDependencyCheck(
                                current, current.getSpec().dependsOn())
                        .applyTo(blocker -> new SchedulePlanner(
                                        current,
                                        api.findDataSources(current.getSpec().template()),
                                        blocker,
                                        cached,
                                        ownedJobs,
                                        now)
                                .createPlan(new SpecValidator(settings), settings)));
    }
}
