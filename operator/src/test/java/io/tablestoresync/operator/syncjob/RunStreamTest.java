package io.tablestoresync.operator.syncjob;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Window;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.StatusAssertions;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests runs that read a stream. */
class RunStreamTest {

    private static final String STOP = "stopAt: '2027-06-01T00:00:00Z'";

    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final SyncJobFixture run = new SyncJobFixture(api);

    @Test
    void isReadyAndPolledSlowlyOnlyWhileCaughtUp() {
        FakePod pod = startCaughtUpRun();

        SyncJobStatus status = run.reconcile();
        assertThat(StatusAssertions.getTrueConditions(status)).containsExactly("Ready");
        assertThat(status.lag()).isEqualTo("1s");
        assertThat(run.loop.getRequeueAfter()).contains(Duration.ofSeconds(10));

        pod.setReport(Reports.createStreamReport(Phase.RUNNING, Reason.CatchingUp, run.loop.getTime()));
        assertThat(StatusAssertions.getTrueConditions(run.reconcile())).containsExactly("Reconciling");
        assertThat(run.loop.getRequeueAfter()).contains(Duration.ofSeconds(2));
    }

    @Test
    void reportsFailedTableWhileRunning() {
        startCaughtUpRun().setReport(Reports.createStreamReport(Phase.RUNNING, Reason.TableFailed, run.loop.getTime()));

        assertThat(StatusAssertions.getTrueConditions(run.reconcile())).containsExactly("Reconciling");
        assertThat(api.listEvents()).endsWith("Warning TableFailed");
        assertThat(run.loop.getRequeueAfter()).contains(Duration.ofSeconds(10));
    }

    @Test
    void toleratesOneMissedPoll() {
        startCaughtUpRun().stopResponding();

        assertThat(run.reconcile())
                .extracting(SyncJobStatus::reason, SyncJobStatus::lag)
                .containsExactly("CaughtUp", null);
        assertThat(run.reconcile().reason()).isEqualTo("ProgressUnavailable");
    }

    @Test
    void replacesOnlyUnfinishedJobOnStopAt() {
        FakePod first = startCaughtUpRun();
        run.editSpec(STOP);
        first.exitWithoutReport(PodContract.EXIT_STOPPED, "Error");

        assertThat(run.reconcile().rows().read()).isEqualTo(5);
        assertThat(run.getRequest().spec().stopAt()).isNotNull();

        Instant end = run.loop.getTime();
        run.loop
                .startPod(0)
                .exitWithReport(
                        PodContract.EXIT_DONE, Reports.createStreamReport(Phase.SUCCEEDED, Reason.Completed, end));
        run.reconcile();
        run.loop.advanceClock(Duration.ofDays(2));
        SyncJobStatus done = run.editSpec("stopAt: '2028-01-01T00:00:00Z', settleTime: 1s");

        assertThat(StatusAssertions.getTrueConditions(done)).containsOnly("Ready", "Complete", "Finished");
        assertThat(done.syncedThrough()).isEqualTo(end.toString());
        assertThat(done.window()).isEqualTo(new Window("2027-01-01T00:00:00Z", end.toString(), null));
        assertThat(done.parameters()).containsEntry("day", "20270101");
        assertThat(done.lag()).isNull();
    }

    @Test
    void warnsOnceOfRetentionWhileSuspended() {
        FakePod pod = startCaughtUpRun();
        run.editSpec("suspend: true");
        pod.exitWithoutReport(PodContract.EXIT_STOPPED, "Error");
        assertThat(StatusAssertions.getTrueConditions(run.reconcile())).isEmpty();
        assertThat(run.loop.getRequeueAfter()).contains(Duration.ofHours(12).plusSeconds(1));

        run.loop.advanceClock(run.loop.getRequeueAfter().orElseThrow());
        assertThat(StatusAssertions.getTrueConditions(run.reconcile())).containsExactly("RetentionLow");
        run.loop.advanceClock(Duration.ofHours(1));
        assertThat(api.recordWrites(run::reconcile)).isEmpty();
        assertThat(api.listEvents()).containsOnlyOnce("Warning RetentionLow");

        run.editSpec("suspend: false");
        run.loop.startPod(0).setReport(Reports.createStreamReport(Phase.RUNNING, Reason.CaughtUp, run.loop.getTime()));
        assertThat(StatusAssertions.getTrueConditions(run.reconcile())).containsExactly("Ready");
    }

    @Test
    void warnsOfRetentionAfterFailure() {
        startCaughtUpRun().exitWithReport(PodContract.EXIT_FAILED, Reports.WRONG_KEY);
        run.loop.advanceClock(Duration.ofHours(13));

        assertThat(StatusAssertions.getTrueConditions(run.reconcile()))
                .containsOnly("Stalled", "Failed", "Finished", "RetentionLow");
    }

    @Test
    void replacesEvictedContinuousJobWithoutBackoff() {
        FakePod pod = startCaughtUpRun();
        run.loop.advanceClock(Duration.ofMinutes(5));
        pod.evict();

        assertJobIsReplaced();
    }

    @Test
    void toleratesInfrequentCrashes() {
        FakePod pod = startCaughtUpRun();
        run.loop.advanceClock(Duration.ofDays(2));
        pod.exitWithoutReport(1, "Error");
        api.finishJob(run.loop.getJob(), "Failed");

        assertJobIsReplaced();
    }

    @Test
    void failsOnCrashLoop() {
        FakePod pod = startCaughtUpRun();
        run.loop.advanceClock(Duration.ofMinutes(5));
        pod.exitWithoutReport(1, "Error");
        assertThat(run.reconcile().reason()).isEqualTo("WorkerCrashed");
        api.finishJob(run.loop.getJob(), "Failed");

        assertThat(run.reconcile().phase()).isEqualTo(Phase.FAILED);
    }

    @Test
    void showsTableTemplateUntilWorkerResolvesIt() {
        SyncJobStatus status =
                run.applySpec("timeZone: UTC, parameters: {day: $bizdate}, target: {table: 'cpu_${day}'}");
        assertThat(status.summary().target()).isEqualTo("to/cpu_${day}");

        run.loop.startPod(0).exitWithReport(PodContract.EXIT_DONE, Reports.COPIED);
        assertThat(run.reconcile().summary().target()).isEqualTo("to/cpu");
    }

    @Test
    void reportsOutageWithinThirtySecondsAndRecoversWithOneEventEach() {
        FakePod pod = startCaughtUpRun();
        Duration workerDelay = Duration.ofSeconds(10);
        assertThat(workerDelay.plus(run.loop.getRequeueAfter().orElseThrow())).isLessThan(Duration.ofSeconds(30));

        pod.setReport(Reports.RETRYING);
        assertThat(run.reconcile().message()).contains("OTSServerUnavailable");
        pod.stopResponding();
        run.reconcile();
        pod.setReport(
                Reports.RETRYING.withState(Phase.RUNNING, Reason.Retrying, "Requests are failing with OTSTimeout."));
        assertThat(StatusAssertions.getTrueConditions(run.reconcile())).containsExactly("Reconciling");

        pod.setReport(Reports.createStreamReport(Phase.RUNNING, Reason.CaughtUp, run.loop.getTime()));
        run.reconcile();
        assertThat(StatusAssertions.getTrueConditions(run.reconcile())).containsExactly("Ready");
        assertThat(api.listEvents())
                .containsExactly("Normal Starting", "Normal CaughtUp", "Warning Retrying", "Normal CaughtUp");
    }

    private FakePod startCaughtUpRun() {
        run.applySpec("mode: Continuous");
        FakePod pod = run.loop
                .startPod(0)
                .setReport(Reports.createStreamReport(Phase.RUNNING, Reason.CaughtUp, run.loop.getTime()));
        run.reconcile();
        return pod;
    }

    private void assertJobIsReplaced() {
        String uid = run.loop.getJob().getMetadata().getUid();
        run.reconcile();

        assertThat(run.reconcile().reason()).isEqualTo("Starting");
        assertThat(run.loop.getJob().getMetadata().getUid()).isNotEqualTo(uid);
    }
}
