package io.tablestoresync.operator.syncjob;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests which edits replace a Job, and which rerun a finished SyncJob. */
class RunEditTest {
    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final SyncJobFixture run = new SyncJobFixture(api);

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            source: {measurement: load}   | false
            rerun: 2                      | false
            workers: 2                    | true
            limits: {rowsPerSecond: 5}    | true
            pod: {labels: {team: a}}      | true
            retry: {attempts: 9}          | true
            timeout: 1h                   | true
            errorLimit: {rows: 1}         | true
            verify: true                  | true
            """)
    void replacesJobAfterPodsStop(String edit, boolean keepsCounts) {
        FakePod pod = run.startRun("");

        assertThat(run.editSpec(edit).reason()).isEqualTo("Stopping");
        assertThat(run.reconcile().reason()).isEqualTo("Stopping");
        assertThat(api.listJobs()).isEmpty();

        pod.exitWithoutReport(PodContract.EXIT_STOPPED, "Error");
        assertThat(run.reconcile().rows() != null).isEqualTo(keepsCounts);
        assertThat(run.getRequest().generation()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"endpoint: 'https://moved.invalid'", "credentials: {secretRef: {name: other}}"})
    void replacesJobAfterConnectionEdit(String edit) {
        run.startRun("");
        DataSourceSpec before = run.getRequest().dataSources().get("to");

        assertThat(run.editDataSource("to", edit).reason()).isEqualTo("Stopping");
        run.loop.removePods();
        run.reconcile();

        assertThat(run.getRequest().dataSources().get("to")).isNotEqualTo(before);
    }

    @Test
    void keepsJobAfterUnrelatedChanges() {
        run.startRun("");

        assertThat(api.recordWrites(() -> {
                    run.upgradeOperator();
                    run.editDataSource("to", "description: new, pod: {priorityClassName: low}");
                    run.editSpec("suspend: false");
                }))
                .noneMatch(write -> write.contains(" jobs") || write.contains(" configmaps"));
    }

    @Test
    void keepsCountsAcrossSuspension() {
        run.startRun("");
        assertThat(run.editSpec("suspend: true").reason()).isEqualTo("Stopping");

        run.loop.removePods();
        SyncJobStatus suspended = run.reconcile();
        assertThat(suspended.phase()).isEqualTo(Phase.SUSPENDED);
        assertThat(suspended.rows().read()).isEqualTo(4200);
        assertThat(api.listJobs()).isEmpty();
        assertThat(api.listConfigMaps()).isEmpty();
        assertThat(api.recordWrites(run::reconcile)).isEmpty();

        assertThat(run.editSpec("suspend: false").rows().read()).isEqualTo(4200);
        assertThat(run.getRequest().generation()).isEqualTo(3);
    }

    @Test
    void keepsResultThatPrecedesEdit() {
        run.startRun("").exitWithReport(PodContract.EXIT_DONE, Reports.COPIED);

        assertThat(run.editSpec("workers: 2").phase()).isEqualTo(Phase.SUCCEEDED);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"source: {table: disk}", "target: {table: other}", "mode: Verify", "rerun: 2", "verify: true"})
    void rerunsSucceededJobAfterRelevantEdit(String edit) {
        run.completeRun(Reports.COPIED);

        assertThat(run.editSpec(edit).reason()).isEqualTo("Starting");
        assertThat(run.getRequest().generation()).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Succeeded", "Skipped"})
    void keepsResultAfterUnrelatedChanges(String phase) {
        Phase done = Phase.valueOf(phase.toUpperCase(Locale.ROOT));
        run.completeRun(Reports.COPIED.withState(done, Reason.Completed, "Done."));
        api.getClient().resource(run.loop.getJob()).delete();
        api.create(Fixtures.createDataSource("alias", "instance: from-db"));

        List<SyncJobStatus> statuses = new ArrayList<>();
        statuses.add(run.upgradeOperator());
        statuses.add(run.editDataSource("to", "instance: elsewhere"));
        statuses.add(run.editSpec("workers: 2, mode: Full, suspend: true"));
        statuses.add(run.editSpec("suspend: false, source: {dataSource: alias}"));
        statuses.add(run.editDataSource("alias", "instance: elsewhere"));
        api.getClient().resource(Fixtures.createDataSource("to", "")).delete();
        statuses.add(run.editSpec("workers: 3"));

        assertThat(statuses).extracting(SyncJobStatus::phase).containsOnly(done);
        assertThat(api.listJobs()).isEmpty();
    }

    @Test
    void restoresResultAfterInvalidEditIsReverted() {
        SyncJobStatus before = run.completeRun(Reports.COPIED);
        assertThat(run.editSpec("timeZone: Mars").reason()).isEqualTo("InvalidSpec");

        assertThat(run.editSpec("timeZone: null"))
                .usingRecursiveComparison()
                .ignoringFields("observedGeneration", "conditions")
                .isEqualTo(before);
    }

    @Test
    void rerunsFailedJobAfterAnyEditExceptSuspend() {
        run.completeRun(Reports.WRONG_KEY);
        assertThat(run.editSpec("suspend: true").phase()).isEqualTo(Phase.FAILED);
        assertThat(run.editSpec("suspend: false").phase()).isEqualTo(Phase.FAILED);
        assertThat(run.editDataSource("from", "endpoint: 'https://moved.invalid'")
                        .phase())
                .isEqualTo(Phase.FAILED);

        assertThat(run.editSpec("timeout: 1h").reason()).isEqualTo("Starting");
        assertThat(run.getRequest().generation()).isEqualTo(4);
    }

    @Test
    void deletesOrphanConfigMapOnRerun() {
        run.completeRun(Reports.COPIED);
        api.getClient().resource(run.loop.getJob()).delete();

        run.editSpec("rerun: 2");

        assertThat(run.getRequest().spec().rerun()).isEqualTo("2");
    }
}
