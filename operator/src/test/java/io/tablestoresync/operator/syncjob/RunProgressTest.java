package io.tablestoresync.operator.syncjob;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests a SyncJob from creation to completion, without edits. */
class RunProgressTest {
    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final SyncJobFixture run = new SyncJobFixture(api);

    @Test
    void startsOneJobWithoutWaitingForProbes() {
        SyncJobStatus status = run.applySpec("workers: 3, target: {table: '${instance}_${table}'}");

        assertThat(status.reason()).isEqualTo("Starting");
        assertThat(status.jobName()).isEqualTo(run.loop.getJob().getMetadata().getName());
        assertThat(status.summary())
                .isEqualTo(new SyncJobStatus.Summary("Full", "from/cpu", "to/from_db_cpu", null, null));
        assertThat(run.loop.getJob().getSpec().getParallelism()).isEqualTo(3);
        assertThat(run.loop.getJob().getSpec().getBackoffLimit()).isEqualTo(9);
        assertThat(run.getRequest().dataSources()).containsOnlyKeys("from", "to");
    }

    @Test
    void showsTablePatternThenTableCount() {
        SyncJobStatus starting =
                run.applySpec("source: {table: null, tables: {include: ['dev_*']}}, target: {table: 'prd_${table}'}");
        assertThat(starting.summary()).extracting("source", "target").containsExactly("from/dev_*", "to/prd_*");

        SyncJobStatus done = run.runToEnd(Reports.COPIED_MANY);
        assertThat(done.summary()).extracting("source", "target").containsExactly("from/500 tables", "to/prd_*");
        assertThat(done.tableCounts().dropped()).isEqualTo(1);
        assertThat(run.editSpec("workers: 2").phase()).isEqualTo(Phase.SUCCEEDED);
    }

    @Test
    void showsTheMostAdvancedReport() {
        run.applySpec("workers: 4");
        run.loop.startPod(0).setReport(Reports.createCopyReport(1000));
        run.loop.startPod(1).setReport(Reports.createCopyReport(4200));
        run.loop.startPod(2).setReport(Reports.BUSY);
        run.loop.startPod(3).stopResponding();

        SyncJobStatus status = run.reconcile();

        assertThat(status.phase()).isEqualTo(Phase.RUNNING);
        assertThat(status.progress()).isEqualTo("42%");
        assertThat(status.summary().rows()).isEqualTo("4.2k");
        assertThat(status.summary().rate()).isEqualTo("1.5k/s");
        assertThat(run.loop.getRequeueAfter()).contains(Duration.ofSeconds(2));
    }

    @Test
    void staysPendingWhileTheTargetIsBusy() {
        run.applySpec("");
        run.loop.startPod(0).setReport(Reports.BUSY);

        assertThat(run.reconcile())
                .extracting(SyncJobStatus::phase, SyncJobStatus::reason)
                .containsExactly(Phase.PENDING, "TargetBusy");
    }

    @Test
    void takesTheFirstResultWithoutWaitingForTheJob() {
        FakePod first = run.startRun("workers: 2");
        run.loop.startPod(1).setReport(Reports.createCopyReport(9000));
        first.exitWithReport(PodContract.EXIT_DONE, Reports.COPIED);

        assertThat(Reports.COPIED)
                .usingRecursiveComparison()
                .ignoringFields("stream", "reason", "progress")
                .isEqualTo(run.reconcile());
        assertThat(run.reconcile()).extracting("reason", "progress").containsExactly("Completed", "100%");
        assertThat(run.loop.getRequeueAfter()).isEmpty();
        assertThat(api.listEvents()).containsExactly("Normal Starting", "Normal Copying", "Normal Completed");
    }

    @Test
    void writesNothingOnRepeatedReconcile() {
        run.applySpec("");
        assertThat(recordNextReconcileWrites()).isEmpty();

        FakePod pod = run.loop.startPod(0).setReport(Reports.createCopyReport(4200));
        run.reconcile();
        assertThat(recordNextReconcileWrites()).isEmpty();

        pod.exitWithReport(PodContract.EXIT_DONE, Reports.COPIED);
        run.reconcile();
        assertThat(recordNextReconcileWrites()).isEmpty();
    }

    @Test
    void keepsTheCountsWhenAPollIsMissed() {
        run.startRun("").stopResponding();

        SyncJobStatus status = run.reconcile();

        assertThat(status.phase()).isEqualTo(Phase.RUNNING);
        assertThat(status.rows().read()).isEqualTo(4200);
        assertThat(status.rowsPerSecond()).isNull();
    }

    @Test
    void reportsUnavailableProgress() {
        run.applySpec("");
        run.loop.startPod(0).stopResponding();
        assertThat(run.reconcile().reason()).isEqualTo("Starting");

        run.loop.advanceClock(Duration.ofMinutes(1));
        assertThat(run.reconcile())
                .extracting(SyncJobStatus::phase, SyncJobStatus::reason)
                .containsExactly(Phase.RUNNING, "ProgressUnavailable");
        assertThat(run.loop.getRequeueAfter()).contains(Duration.ofSeconds(10));
    }

    @Test
    void recreatesDeletedJob() {
        FakePod pod = run.startRun("");
        api.getClient().resource(run.loop.getJob()).delete();
        assertThat(run.reconcile().reason()).isEqualTo("Stopping");
        assertThat(api.listJobs()).isEmpty();

        pod.exitWithoutReport(PodContract.EXIT_STOPPED, "Error");
        assertThat(run.reconcile().rows().read()).isEqualTo(4200);
        assertThat(run.getRequest().name()).isEqualTo("cpu");
    }

    @Test
    void fetchesJobMissingFromCache() {
        run.startRun("");
        run.loop.simulateStaleJobCache();

        assertThat(recordNextReconcileWrites()).isEmpty();
    }

    @Test
    void fetchesTerminationMessageMissingFromCache() {
        run.applySpec("");
        api.create(run.loop
                .startPod(0)
                .exitWithReport(PodContract.EXIT_FAILED, Reports.WRONG_KEY)
                .getPod());
        run.loop.removePods();
        api.finishJob(run.loop.getJob(), "FailureTarget");

        assertThat(run.reconcile().reason()).isEqualTo("AuthenticationFailed");
    }

    @Test
    void replacesAJobWhosePodsWereCollectedUnread() {
        run.startRun("");
        run.loop.removePods();
        api.finishJob(run.loop.getJob(), "Complete");

        run.reconcile();

        assertThat(run.reconcile().reason()).isEqualTo("Starting");
        assertThat(run.loop.getJob().getStatus()).isNull();
    }

    @Test
    void replacesAJobWhosePodsAreStuckOnALostNode() {
        run.startRun("").markDeleted();
        String uid = run.loop.getJob().getMetadata().getUid();
        run.reconcile();
        assertThat(run.loop.getJob().getMetadata().getUid()).isEqualTo(uid);

        run.loop.advanceClock(Duration.ofMinutes(2));
        run.reconcile();
        run.reconcile();
        assertThat(run.loop.getJob().getMetadata().getUid()).isNotEqualTo(uid);
    }

    @Test
    void adoptsItsJobAfterALostStatusWrite() {
        run.applyWithoutDataSources("");
        run.createDataSources();
        api.injectErrorOnce("PUT syncjobs/cpu/status", 409);
        run.reconcileUnchecked();
        assertThat(run.loop.getRequeueAfter()).isPresent();
        run.loop.startPod(0).exitWithReport(PodContract.EXIT_DONE, Reports.COPIED);

        assertThat(run.reconcile().phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(api.listJobs()).hasSize(1);
    }

    @Test
    void doesNotOverwriteNewerStatus() {
        FakePod pod = run.startRun("");
        SyncJob stale = run.fetchSyncJob();
        SyncJob finished = run.fetchSyncJob();
        finished.setStatus(new SyncJobFixture(api).applyWithName("other", "skip: true"));
        api.getClient().resource(finished).updateStatus();
        pod.setReport(Reports.createCopyReport(5000));

        run.reconcileAsCached(stale);

        assertThat(run.fetchSyncJob().getStatus().phase()).isEqualTo(Phase.SKIPPED);
    }

    @Test
    void ignoresStaleCachedResource() {
        FakePod pod = run.startRun("");
        SyncJob stale = run.fetchSyncJob();
        pod.exitWithReport(PodContract.EXIT_DONE, Reports.COPIED);
        run.reconcile();
        api.getClient().resource(run.loop.getJob()).delete();

        assertThat(api.recordWrites(() -> run.reconcileAsCached(stale))).isEmpty();
        assertThat(run.loop.getRequeueAfter()).isPresent();
    }

    @Test
    void deletesSidecarBlockedJobAfterSevenDays() {
        run.startRun("").exitWithReport(PodContract.EXIT_DONE, Reports.COPIED).keepSidecarRunning();
        run.loop.advanceClock(Duration.ofDays(6));
        assertThat(run.reconcile().phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(api.listJobs()).hasSize(1);

        run.loop.advanceClock(Duration.ofDays(2));
        assertThat(run.reconcile().phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(api.listJobs()).isEmpty();
    }

    @Test
    void replacesCrashedWorkerDespiteSidecar() {
        run.startRun("").exitWithoutReport(1, "Error").keepSidecarRunning();
        String uid = run.loop.getJob().getMetadata().getUid();
        assertThat(run.reconcile().reason()).isEqualTo("WorkerCrashed");

        run.loop.advanceClock(Duration.ofMinutes(1));
        run.reconcile();
        run.reconcile();

        assertThat(run.loop.getJob().getMetadata().getUid()).isNotEqualTo(uid);
    }

    @Test
    void writesNeitherTheSpecNorTheMetadataOfASyncJob() {
        assertThat(api.recordWrites(() -> run.completeRun(Reports.COPIED)))
                .filteredOn(write -> write.contains("syncjobs/"))
                .containsOnly("PUT syncjobs/cpu/status");
        assertThat(run.fetchSyncJob().getMetadata().getFinalizers()).isEmpty();
    }

    private List<String> recordNextReconcileWrites() {
        run.loop.advanceClock(Duration.ofSeconds(5));
        return api.recordWrites(run::reconcile);
    }
}
