package io.tablestoresync.operator.syncjob;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.StatusAssertions;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests dependsOn, skip and dryRun. */
class DependencyTest {
    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final SyncJobFixture load = new SyncJobFixture(api);
    private final SyncJobFixture next = new SyncJobFixture(api);

    @BeforeEach
    void createDataSources() {
        load.createDataSources();
    }

    @Test
    void waitsForAllDependencies() {
        SyncJobStatus blocked = next.applyWithName("next", "dependsOn: [load, index]");
        assertThat(blocked.reason()).isEqualTo("DependencyNotFound");
        assertThat(blocked.message()).contains("'index', 'load'");

        load.applyWithName("load", "");
        new SyncJobFixture(api).applyWithName("index", "skip: true");
        blocked = next.reconcile();
        assertThat(blocked.message()).isEqualTo("Waiting for SyncJob 'load'.");
        assertThat(StatusAssertions.getTrueConditions(blocked)).containsExactly("Reconciling");
        assertThat(api.recordWrites(next::reconcile)).isEmpty();
        assertThat(api.listJobsOf("next")).isEmpty();

        load.runToEnd(Reports.COPIED);
        assertThat(next.reconcile().reason()).isEqualTo("Starting");
    }

    @Test
    void propagatesFailureUntilSkipped() {
        load.applyWithName("load", "");
        load.runToEnd(Reports.WRONG_KEY);

        SyncJobStatus blocked = next.applyWithName("next", "dependsOn: [load]");
        assertThat(blocked.message()).contains("'load' (AuthenticationFailed)");
        assertThat(StatusAssertions.getTrueConditions(blocked)).containsOnly("Stalled", "Finished");
        assertThat(new SyncJobFixture(api)
                        .applyWithName("last", "dependsOn: [next]")
                        .message())
                .contains("'next' (DependencyFailed)");

        load.editSpec("skip: true");
        assertThat(next.reconcile().reason()).isEqualTo("Starting");
    }

    @Test
    void ignoresSuccessOfPreviousGeneration() {
        load.applyWithName("load", "");
        load.runToEnd(Reports.COPIED);
        load.editWithoutReconcile("rerun: 2");

        assertThat(next.applyWithName("next", "dependsOn: [load]").reason()).isEqualTo("WaitingForDependency");
    }

    @Test
    void acceptsCaughtUpContinuousDependency() {
        load.applyWithName("load", "mode: Continuous");
        FakePod pod = load.loop
                .startPod(0)
                .setReport(Reports.createStreamReport(Phase.RUNNING, Reason.CatchingUp, load.loop.getTime()));
        load.reconcile();
        assertThat(next.applyWithName("next", "dependsOn: [load]").reason()).isEqualTo("WaitingForDependency");

        pod.setReport(Reports.createStreamReport(Phase.RUNNING, Reason.CaughtUp, load.loop.getTime()));
        load.reconcile();
        assertThat(next.reconcile().reason()).isEqualTo("Starting");
    }

    @Test
    void reportsCycleUntilRemoved() {
        SyncJobFixture last = new SyncJobFixture(api);
        load.applyWithName("load", "dependsOn: [last]");
        next.applyWithName("next", "dependsOn: [load]");

        SyncJobStatus stuck = last.applyWithName("last", "dependsOn: [next]");
        assertThat(stuck.message()).endsWith("last -> next -> load -> last.");
        assertThat(StatusAssertions.getTrueConditions(stuck)).containsOnly("Stalled", "Finished");
        assertThat(load.reconcile().reason()).isEqualTo("DependencyCycle");
        assertThat(next.reconcile().reason()).isEqualTo("DependencyCycle");

        assertThat(load.editSpec("dependsOn: null").reason()).isEqualTo("Starting");
        assertThat(next.reconcile().reason()).isEqualTo("WaitingForDependency");
        assertThat(last.reconcile().reason()).isEqualTo("WaitingForDependency");
    }

    @Test
    void excludesStartedJobFromCycles() {
        load.applyWithName("load", "");
        load.editSpec("dependsOn: [next]");

        assertThat(next.applyWithName("next", "dependsOn: [load]").reason()).isEqualTo("WaitingForDependency");
    }

    @Test
    void checksDependenciesOnlyBeforeRunStarts() {
        load.applyWithName("load", "skip: true");
        String job = next.applyWithName("next", "dependsOn: [load]").jobName();

        load.editSpec("skip: false");
        assertThat(next.editSpec("dependsOn: [missing]").jobName()).isEqualTo(job);
        next.editSpec("suspend: true");
        assertThat(next.editSpec("suspend: false").reason()).isEqualTo("Starting");

        next.runToEnd(Reports.COPIED);
        assertThat(next.editSpec("dependsOn: null").phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(next.editSpec("dependsOn: [load], rerun: 2").reason()).isEqualTo("WaitingForDependency");
    }

    @Test
    void reportsInvalidSpecBeforeDependencies() {
        assertThat(next.applyWithName("next", "dependsOn: [load, next]").reason())
                .isEqualTo("InvalidSpec");
    }

    @Test
    void completesSkipOnlyAfterPodsStop() {
        load.applyWithName("load", "");
        FakePod pod = load.loop.startPod(0).setReport(Reports.createCopyReport(4200));
        load.reconcile();

        assertThat(load.editSpec("skip: true").reason()).isEqualTo("Stopping");
        pod.exitWithoutReport(PodContract.EXIT_STOPPED, "Error");
        assertThat(StatusAssertions.getTrueConditions(load.reconcile())).containsOnly("Ready", "Complete", "Finished");
        assertThat(api.listJobs()).isEmpty();

        assertThat(load.editSpec("skip: false"))
                .extracting(SyncJobStatus::reason, status -> status.rows().read())
                .containsExactly("Starting", 4200L);
    }

    @Test
    void skipsWithoutDataSource() {
        assertThat(load.applyWithName("load", "skip: true, source: {dataSource: gone}")
                        .phase())
                .isEqualTo(Phase.SKIPPED);
    }

    @ParameterizedTest
    @CsvSource({"SUCCEEDED, SUCCEEDED", "FAILED, SKIPPED"})
    void doesNotRerunOnSkipOrDependsOnEdit(Phase result, Phase whileSkipped) {
        load.applyWithName("load", "");
        load.runToEnd(Reports.COPIED.withState(result, Reason.Completed, "It ended."));

        assertThat(api.recordWrites(() -> {
                    assertThat(load.editSpec("skip: true").phase()).isEqualTo(whileSkipped);
                    assertThat(load.editSpec("skip: false").phase()).isEqualTo(result);
                    assertThat(load.editSpec("dependsOn: [other]").phase()).isEqualTo(result);
                }))
                .noneMatch(write -> write.contains(" jobs"));
    }

    @Test
    void doesNotSatisfyDependencyWithDryRun() {
        load.applyWithName("load", "dryRun: true");
        SyncJobStatus planned = load.runToEnd(Reports.PLANNED);
        assertThat(planned.phase()).isEqualTo(Phase.PLANNED);
        assertThat(planned.tables()).isEqualTo(Reports.PLANNED.tables());
        assertThat(api.recordWrites(load::reconcile)).isEmpty();
        assertThat(next.applyWithName("next", "dependsOn: [load]").message()).contains("a dry run");

        assertThat(load.editSpec("dryRun: false").reason()).isEqualTo("Starting");
        assertThat(load.getRequest().spec().dryRun()).isFalse();
    }

    @Test
    void reportsPlannedForDryRunWithoutReport() {
        load.applyWithName("load", "dryRun: true");
        load.loop.startPod(0).exitWithoutReport(PodContract.EXIT_DONE, "Completed");

        assertThat(load.reconcile().phase()).isEqualTo(Phase.PLANNED);
        assertThat(next.applyWithName("next", "dependsOn: [load]").reason()).isEqualTo("WaitingForDependency");
    }

    @Test
    void repeatsDryRunAfterAnyEdit() {
        load.applyWithName("load", "dryRun: true");
        load.runToEnd(Reports.PLANNED);

        assertThat(load.editSpec("target: {createIfMissing: false}").reason()).isEqualTo("Starting");
    }
}
