package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The rules in docs/concepts/guarantees.md that prevent stale data from overwriting newer data. */
class StaleDataProtectionTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    @BeforeEach
    void fillSource() {
        environment.fillSource(200);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failsOnRecreatedTableAndRestartsOnRerun(boolean recreateTarget) {
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 10);
        TestJob job = environment.createJob();
        WorkerHandle worker = job.start();
        blocker.waitUntilBlocked();
        worker.stop();
        TestEnvironment.recreateTable(recreateTarget ? environment.target : environment.source);
        blocker.unblock();

        TestEnvironment.assertFailed(job.run(), "TableChanged", recreateTarget ? "shanghai/cpu" : "hangzhou/cpu");

        TestEnvironment.recreateTable(environment.target);
        environment.assertExactCopy(job.withEdits("rerun: '2'").run());
    }

    @Test
    void detectsTargetRecreatedWhileWorkerRuns() {
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 10);
        WorkerHandle worker = environment.createJob().start();
        blocker.waitUntilBlocked();
        worker.disconnect();
        TestEnvironment.recreateTable(environment.target);
        worker.reconnect();
        blocker.unblock();

        TestEnvironment.assertFailed(worker.waitForResult(), "TableChanged");
    }

    @Test
    void returnsStoredResultToLatePodWithoutWrites() {
        TestJob job = environment.createJob();
        Report finished = job.run();
        long writeCount = environment.countWriteRequests();

        assertThat(job.run()).isEqualTo(finished);
        assertThat(job.withEdits("workers: 4").run()).isEqualTo(finished);
        assertThat(environment.countWriteRequests()).isEqualTo(writeCount);
    }

    @Test
    void skipsRecreatedJobDespiteRenamedDataSourceAndDroppedSource() {
        Report finished = environment.createJob().run();
        environment.source.deleteTimeseriesTable(new DeleteTimeseriesTableRequest("cpu"));
        long writeCount = environment.countWriteRequests();
        var renamed = Map.of(
                "old",
                environment.buildDataSource("Source", "cn-beijing"),
                "shanghai",
                environment.buildDataSource("target", null));

        Report recreatedReport = environment
                .startWorker(
                        environment
                                .createJob("source: {dataSource: old}")
                                .withNewUid()
                                .toRequest(renamed),
                        Timings.LONG_LEASES)
                .waitForResult();

        assertThat(recreatedReport.phase()).isEqualTo(Phase.SKIPPED);
        assertThat(recreatedReport.reason()).isEqualTo(Reason.AlreadyDone);
        assertThat(recreatedReport.message()).contains(finished.completionTime());
        assertThat(environment.countWriteRequests()).isEqualTo(writeCount);
    }

    @Test
    void copiesAgainAfterRerunNewTargetOrRevertedEdit() {
        TestJob job = environment.createJob();
        job.run();

        assertCopiesAgain(job.withNewUid().withEdits("rerun: '2'"));

        TestJob recreatedJob = environment.createJob("rerun: '2'").withNewUid().withNewUid();
        TestEnvironment.recreateTable(environment.target);
        assertCopiesAgain(recreatedJob);

        recreatedJob.withEdits("source: {measurement: memory}").run();
        assertCopiesAgain(recreatedJob.withEdits("workers: 1").withEdits("workers: 1"));
    }

    @Test
    void neverSkipsVerifyJob() {
        environment.createJob().withName("copy").run();
        TestJob verify = environment.createJob("mode: Verify");
        assertThat(verify.run().phase()).isEqualTo(Phase.SUCCEEDED);
        TestEnvironment.putRows(environment.target, List.of(TestEnvironment.buildRowVersion(5, -1)));

        TestEnvironment.assertFailed(verify.withNewUid().run(), "VerificationFailed", "1 different");
    }

    @Test
    void rejectsPodOfEarlierGeneration() {
        TestJob old = environment.createJob();
        old.withEdits("source: {measurement: memory}").run();
        long writeCount = environment.countWriteRequests();

        TestEnvironment.assertFailed(old.run(), "Superseded");
        assertThat(environment.countWriteRequests()).isEqualTo(writeCount);
    }

    @Test
    void startsEditedJobOnlyAfterPreviousRunStops() {
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 0);
        TestJob job = environment.createJob("source: {measurement: memory}");
        WorkerHandle old = job.start();
        blocker.waitUntilBlocked();

        WorkerHandle edited = job.withEdits("source: {measurement: null}").start();

        Polling.waitUntil(() -> edited.getProgress().reason().equals(Reason.TargetBusy));
        old.stop();
        blocker.unblock();
        environment.assertExactCopy(edited.waitForResult());
    }

    @Test
    void blocksOverlappingRunButNotDisjointRun() {
        Set<String> writerKeyIds = ConcurrentHashMap.newKeySet();
        Registration blockedWrites = environment.inject(TestEnvironment.PUT_OPERATION, call -> {
            writerKeyIds.add(call.getAccessKeyId());
            return call.getPoints().get(0).measurement().equals("cpu") ? Outcome.reset() : Outcome.pass();
        });
        WorkerHandle holder = environment
                .createJob("source: {measurement: cpu}")
                .withName("first")
                .start();
        Polling.waitUntil(() -> writerKeyIds.contains(holder.getAccessKeyId()));

        assertThat(environment
                        .createJob("source: {measurement: memory}")
                        .withName("disjoint")
                        .run()
                        .phase())
                .isEqualTo(Phase.SUCCEEDED);
        WorkerHandle conflictingWorker =
                environment.createJob().withName("second").start();

        Polling.waitUntil(() -> conflictingWorker.getProgress().reason().equals(Reason.TargetBusy));
        assertThat(conflictingWorker.getProgress().phase()).isEqualTo(Phase.PENDING);
        assertThat(conflictingWorker.getProgress().message()).contains("SyncJob/default/first");
        assertThat(writerKeyIds).doesNotContain(conflictingWorker.getAccessKeyId());
        blockedWrites.close();
        assertThat(holder.waitForResult().phase()).isEqualTo(Phase.SUCCEEDED);
        environment.assertExactCopy(conflictingWorker.waitForResult());
    }

    @Test
    void renewsLeasesWhileRequestLimitIsExhausted() {
        environment.inject(TestEnvironment.PUT_OPERATION, call -> Outcome.hang());
        WorkerHandle worker =
                environment.createJob("limits: {requestsInFlight: 1}").start();
        Polling.waitUntil(() -> environment.countRowsSent() > 0);
        long renewalCount = environment.countRequests("target/BatchWriteRow");

        Polling.waitUntil(() -> environment.countRequests("target/BatchWriteRow") > renewalCount + 5);
        assertThat(worker.stop().phase()).isEqualTo(Phase.SUSPENDED);
    }

    @Test
    void writesOnlyTargetAndConfiguredStateTable() {
        Set<String> writtenTables = ConcurrentHashMap.newKeySet();
        environment.inject(call -> {
            if (call.getRowCount() > 0) {
                writtenTables.add(call.getInstance() + "/" + call.getTable());
            }
            return Outcome.pass();
        });

        environment.assertExactCopy(
                environment.createJob("state: {table: progress}").run());
        assertThat(writtenTables).containsExactlyInAnyOrder("target/cpu", "target/progress");
    }

    private void assertCopiesAgain(TestJob job) {
        long sentRowCount = environment.countRowsSent();
        environment.assertExactCopy(job.run());
        assertThat(environment.countRowsSent() - sentRowCount).isGreaterThanOrEqualTo(200);
    }
}
