package io.tablestoresync.operator.syncjob;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.TestControlLoop;
import io.tablestoresync.operator.observe.OwnedJobs;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.ReconcilePlan;
import io.tablestoresync.operator.resources.Json;
import java.time.Instant;

/** One SyncJob and its DataSources on the mock server. */
final class SyncJobFixture {
    final TestControlLoop loop;

    private final MockApiServer api;
    private SyncJob syncJob;
    private Settings settings = Fixtures.SETTINGS;

    SyncJobFixture(MockApiServer api) {
        this.api = api;
        this.loop = new TestControlLoop(api);
    }

    SyncJobStatus applyWithoutDataSources(String spec) {
        return applyWithName("cpu", spec);
    }

    SyncJobStatus applyWithName(String name, String spec) {
        syncJob = api.create(Fixtures.createSyncJob(name, spec));
        return reconcile();
    }

    SyncJobStatus applySpec(String spec) {
        createDataSources();
        return applyWithoutDataSources(spec);
    }

    void createDataSources() {
        api.create(Fixtures.createDataSource("from", ""));
        api.create(Fixtures.createDataSource("to", ""));
    }

    /** Returns the pod of a run that has copied 4,200 rows. */
    FakePod startRun(String spec) {
        applySpec(spec);
        FakePod pod = loop.startPod(0).setReport(Reports.createCopyReport(4200));
        reconcile();
        return pod;
    }

    SyncJobStatus completeRun(Report result) {
        return finishPod(startRun(""), result);
    }

    SyncJobStatus runToEnd(Report result) {
        return finishPod(loop.startPod(0), result);
    }

    private SyncJobStatus finishPod(FakePod pod, Report result) {
        boolean failed = result.phase() == Phase.FAILED;
        pod.exitWithReport(failed ? PodContract.EXIT_FAILED : PodContract.EXIT_DONE, result);
        api.finishJob(loop.getJob(), failed ? "Failed" : "Complete");
        return reconcile();
    }

    void editWithoutReconcile(String spec) {
        api.editSpec(syncJob, spec);
    }

    SyncJobStatus editSpec(String spec) {
        editWithoutReconcile(spec);
        return reconcile();
    }

    SyncJobStatus editDataSource(String name, String spec) {
        api.editSpec(Fixtures.createDataSource(name, ""), spec);
        return reconcile();
    }

    SyncJobStatus upgradeOperator() {
        settings = Fixtures.createSettings("worker:2");
        return reconcile();
    }

    SyncJobStatus reconcile() {
        return loop.reconcile(syncJob, this::createPlan);
    }

    void reconcileUnchecked() {
        loop.reconcileUnchecked(syncJob, this::createPlan);
    }

    SyncJob fetchSyncJob() {
        return api.getClient().resource(syncJob).get();
    }

    void reconcileAsCached(SyncJob cached) {
        loop.reconcileAsCached(cached, this::createPlan);
    }

    /** Returns the request of the only Job. */
    RunRequest getRequest() {
        assertThat(api.listConfigMaps())
                .singleElement()
                .extracting(map -> map.getMetadata().getName())
                .isEqualTo(loop.getJob().getMetadata().getName());
        return Json.createApiSerialization()
                .unmarshal(api.listConfigMaps().get(0).getData().get("request.json"), RunRequest.class);
    }

    private ReconcilePlan<SyncJobStatus> createPlan(SyncJob job, OwnedJobs ownedJobs, Instant now) {
        return api.createDependencyCheck(job, job.getSpec().dependsOn())
                .applyTo(blocker -> new RunPlanner(job, api.findDataSources(job.getSpec()), blocker, ownedJobs, now)
                        .createPlan(new SpecValidator(settings), settings));
    }
}
