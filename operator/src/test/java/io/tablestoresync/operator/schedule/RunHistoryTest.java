package io.tablestoresync.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.ScheduledRun;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.StatusAssertions;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests the run history in a schedule's status. */
class RunHistoryTest {

    private static final Report NOT_DUE = Report.create(Phase.SKIPPED, Reason.NotDue, "No scheduled time is pending.");

    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final ScheduleFixture schedule = new ScheduleFixture(api);

    @Test
    void reportsProgressAndKeepsResultAfterJobDeletion() {
        schedule.applySpec("");
        Job job = schedule.createJob("by-hand");
        FakePod pod = schedule.loop.startPod(job, 0).setReport(Reports.createCopyReport(4200));

        SyncScheduleStatus running = schedule.reconcile();
        assertThat(running.phase()).isEqualTo(Phase.RUNNING);
        assertThat(running.jobName()).isEqualTo("by-hand");
        assertThat(running.runs().get(0).progress()).isEqualTo("42%");
        assertThat(StatusAssertions.getTrueConditions(running)).containsExactly("Ready");

        Report result = schedule.createSuccessReport();
        pod.exitWithReport(PodContract.EXIT_DONE, result);
        schedule.reconcile();
        api.getClient().resource(job).delete();
        SyncScheduleStatus done = schedule.reconcile();

        assertThat(done.phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(done.runs()).containsExactly(done.lastResult());
        assertThat(done.syncedThrough()).isEqualTo(result.stream().syncedThrough());
    }

    @Test
    void keepsFailureUntilRunSucceeds() {
        schedule.applySpec("");
        String synced =
                schedule.completeRun("a", schedule.createSuccessReport()).syncedThrough();
        schedule.completeRun("b", Report.create(Phase.FAILED, Reason.StreamLost, "Changes were trimmed."));
        schedule.completeRun("c", NOT_DUE);
        Job next = schedule.createJob("d");
        FakePod pod = schedule.loop.startPod(next, 0).setReport(Reports.createCopyReport(1));

        SyncScheduleStatus status = schedule.reconcile();
        assertThat(status.reason()).isEqualTo("StreamLost");
        assertThat(status.syncedThrough()).isEqualTo(synced);
        assertThat(status.runs())
                .extracting(ScheduledRun::phase)
                .containsExactly(Phase.RUNNING, Phase.SKIPPED, Phase.FAILED, Phase.SUCCEEDED);

        pod.exitWithReport(PodContract.EXIT_DONE, schedule.createSuccessReport());
        assertThat(schedule.reconcile().phase()).isEqualTo(Phase.SUCCEEDED);
    }

    @Test
    void recordsMissedRunsUpToHistoryLimit() {
        schedule.applySpec("schedule: '@yearly'");
        schedule.finishWithoutReconcile(schedule.createJob("run-10"), Reports.WRONG_KEY);
        for (int i = 11; i < 22; i++) {
            schedule.finishWithoutReconcile(schedule.createJob("run-" + i), schedule.createSuccessReport());
        }

        SyncScheduleStatus status = schedule.reconcile();

        assertThat(status.runs()).hasSize(10).first().isEqualTo(status.lastResult());
        assertThat(status.lastResult().jobName()).isEqualTo("run-21");
        assertThat(api.recordWrites(schedule::reconcile)).isEmpty();
    }

    @Test
    void listsTablesOnlyForLatestRun() {
        schedule.applySpec("template: {source: {table: null, tables: {include: ['*']}}}");
        schedule.completeRun("a", Reports.COPIED_MANY);

        SyncScheduleStatus status = schedule.completeRun("b", Reports.COPIED_MANY);

        assertThat(status.lastResult().tables()).isEqualTo(Reports.COPIED_MANY.tables());
        assertThat(status.runs()).extracting(run -> run.tables() != null).containsExactly(true, false);
        assertThat(status.runs()).extracting(ScheduledRun::tableCounts).containsOnly(Reports.COPIED_MANY.tableCounts());
    }

    @Test
    void doesNotCountDryRunAsSuccess() {
        schedule.applySpec("template: {dryRun: true}");

        SyncScheduleStatus status = schedule.completeRun("a", Reports.PLANNED);

        assertThat(status.phase()).isEqualTo(Phase.PLANNED);
        assertThat(status.lastResult().tables()).isEqualTo(Reports.PLANNED.tables());
        assertThat(status.lastSuccessTime()).isNull();
    }

    @Test
    void warnsOfRetentionBetweenRuns() {
        schedule.applySpec("suspend: true");
        schedule.completeRun("a", schedule.createSuccessReport());
        schedule.loop.advanceClock(Duration.ofHours(13));
        assertThat(StatusAssertions.getTrueConditions(schedule.reconcile())).containsExactly("RetentionLow");

        assertThat(StatusAssertions.getTrueConditions(schedule.completeRun("b", schedule.createSuccessReport())))
                .isEmpty();
    }

    @Test
    void ignoresOffsetsOfPreviousCopyHash() {
        schedule.applySpec("");
        Job old = schedule.createJob("a");
        schedule.editSpec("template: {target: {table: other}}");

        schedule.finishWithoutReconcile(old, schedule.createSuccessReport());

        assertThat(schedule.reconcile())
                .extracting(SyncScheduleStatus::syncedThrough, SyncScheduleStatus::retention)
                .containsOnlyNulls();
        assertThat(schedule.completeRun("b", schedule.createSuccessReport()).syncedThrough())
                .isNotNull();
    }

    @Test
    void ignoresJobsOfDeletedSchedule() {
        schedule.applySpec("");
        schedule.completeRun("a", Reports.WRONG_KEY);

        assertThat(schedule.recreateSchedule().runs()).isEmpty();
    }

    @Test
    void resetsOffsetOnlyWhenCopyHashChanges() {
        schedule.applySpec("");
        schedule.completeRun("a", schedule.createSuccessReport());

        assertThat(schedule.editSpec("schedule: '@daily'").syncedThrough()).isNotNull();
        assertThat(schedule.editSpec("template: {target: {table: other}}").syncedThrough())
                .isNull();
    }

    @Test
    void isNotReadyWhileWorkerIsRetrying() {
        schedule.applySpec("");
        FakePod pod = schedule.loop.startPod(schedule.createJob("a"), 0).setReport(Reports.createCopyReport(100));
        schedule.reconcile();
        assertThat(schedule.loop.getRequeueAfter().orElseThrow()).isLessThanOrEqualTo(Duration.ofSeconds(2));

        pod.setReport(Reports.RETRYING);
        schedule.reconcile();
        assertThat(StatusAssertions.getTrueConditions(schedule.reconcile())).containsExactly("Reconciling");

        pod.setReport(Reports.createCopyReport(200));
        assertThat(StatusAssertions.getTrueConditions(schedule.reconcile())).containsExactly("Ready");
        assertThat(api.listEvents())
                .containsExactly("Normal Scheduled", "Normal Copying", "Warning Retrying", "Normal Copying");
    }
}
