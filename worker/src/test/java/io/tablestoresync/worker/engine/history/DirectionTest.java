package io.tablestoresync.worker.engine.history;

import static io.tablestoresync.worker.fixture.TablePair.Side.SOURCE;
import static io.tablestoresync.worker.fixture.TablePair.Side.TARGET;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A pair of tables is replicated in only one direction at a time. */
class DirectionTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final TestEnvironment environment = wide.environment;

    private static final String ALLOW_OVERWRITE = "target: {allow: [OverwritePrimary]}";

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void rejectsSwappedSidesBeforeAnyWrite(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        assertSucceeded(environment
                .createJob("fields: [{name: jobs, expression: 'fields.jobs - 1'}]")
                .run());
        TestJob swapped = environment.createJob(TablePair.SWAPPED_DATA_SOURCES).withName("swapped");
        long writeCount = environment.countWriteRequests();

        assertFailed(swapped.run(), "OverwritePrimary", "hangzhou/cpu is the primary", "swapped");
        assertFailed(swapped.withEdits("dryRun: true").run(), "OverwritePrimary");
        assertThat(environment.countWriteRequests()).isEqualTo(writeCount);
        assertFailed(swapped.withEdits(TablePair.WILDCARD_TABLES).run(), "OverwritePrimary");
        assertThat(pair.readRows(SOURCE).values()).containsOnly(0L);

        pair.assertEqualTables(swapped.withEdits(ALLOW_OVERWRITE).run());
        assertSucceeded(environment.createJob().withName("forward").run());
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void rejectsTwoDirectionsAtOnceEvenIfAllowed(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        WorkerHandle forward = environment.createJob("mode: Continuous").start();
        forward.waitForReason(Reason.CaughtUp);

        assertFailed(
                environment
                        .createJob(TablePair.SWAPPED_DATA_SOURCES, "mode: Continuous", ALLOW_OVERWRITE)
                        .withName("back")
                        .run(),
                "OppositeDirection",
                "SyncJob/default/cpu");
        pair.writeRows(SOURCE, 0, 10, 1);
        Polling.waitUntil(() -> pair.readRows(TARGET).equals(pair.readRows(SOURCE)));
        assertThat(forward.isDone()).isFalse();
    }

    @RepeatedTest(3)
    void admitsOneOfTwoOppositeJobsThatStartTogether() {
        TablePair.create(wide, TableKind.WIDE, 10);
        WideTestEnvironment.createTable(wide.target, table -> {});
        List<WorkerHandle> workers = List.of(
                environment.createJob("mode: Continuous").start(),
                environment
                        .createJob(TablePair.SWAPPED_DATA_SOURCES, "mode: Continuous")
                        .withName("back")
                        .start());

        Polling.waitUntil(() -> workers.stream()
                .allMatch(worker ->
                        worker.isDone() || worker.getProgress().reason().equals(Reason.CaughtUp)));
        assertThat(workers).filteredOn(worker -> !worker.isDone()).hasSize(1);
        assertThat(workers)
                .filteredOn(WorkerHandle::isDone)
                .allSatisfy(worker -> assertThat(worker.waitForResult().reason())
                        .isIn(Reason.OppositeDirection, Reason.OverwritePrimary));
    }

    @Test
    void failsScheduleAfterDirectionIsReversed() {
        TablePair pair = TablePair.create(wide, TableKind.TIME_SERIES, 10);
        TestJob forward =
                environment.createJob(ALLOW_OVERWRITE, "settleTime: 1ms").withSchedule("0 * * * *", null);
        TestJob reverse = forward.withName("back").withEdits(TablePair.SWAPPED_DATA_SOURCES);
        assertSucceeded(forward.run());
        assertSucceeded(reverse.run());
        pair.writeRows(TARGET, 0, 10, 1);

        assertFailed(forward.run(), "OppositeDirection", "rerun");
        assertSucceeded(reverse.run());
        assertThat(pair.readRows(SOURCE).values()).containsOnly(1L);
        assertSucceeded(forward.withEdits("rerun: '2'").run());
        assertFailed(reverse.run(), "OppositeDirection");
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void reversesTheDirectionWithEachCutover(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        assertSucceeded(pair.createCutover().run());
        pair.writeRows(TARGET, 5, 15, 1);

        pair.assertEqualTables(pair.createCutover(TablePair.SWAPPED_DATA_SOURCES)
                .withName("failback")
                .run());
        assertFailed(
                environment
                        .createJob(TablePair.SWAPPED_DATA_SOURCES)
                        .withName("late")
                        .run(),
                "OverwritePrimary",
                "failback");
        pair.writeRows(SOURCE, 0, 20, 2);
        assertThat(pair.assertEqualTables(
                        environment.createJob().withName("forward").run()))
                .isEqualTo(20);
    }

    @Test
    void rejectsACycleThroughAThirdTable() {
        TablePair.create(wide, TableKind.WIDE, 10);
        assertSucceeded(environment.createJob().run());
        assertSucceeded(environment
                .createJob("source: {dataSource: shanghai}", "target: {table: third}")
                .withName("second")
                .run());
        TestJob cycleJob = environment
                .createJob(TablePair.SWAPPED_DATA_SOURCES, "source: {table: third}", "target: {table: cpu}")
                .withName("third");

        assertFailed(cycleJob.run(), "OverwritePrimary", "through other tables");
        assertSucceeded(cycleJob.withEdits(ALLOW_OVERWRITE).run());
        assertSucceeded(environment.createJob("rerun: '2'").run());
    }

    @Test
    void readsSourceStateTableOnlyForNewPairWithExistingTarget() {
        TablePair.create(wide, TableKind.WIDE, 10);
        WideSampleData.fillTable(wide.target, "existing", 1);
        environment.inject(
                "GetRange",
                call -> call.getInstance().equals("source") && call.getTable().equals(MultiTableEnvironment.STATE_TABLE)
                        ? Outcome.error(403, "OTSNoPermissionAccess", "Denied.")
                        : Outcome.pass());
        TestJob toExisting = environment.createJob("target: {table: existing}").withName("existing");

        assertSucceeded(environment.createJob().run());
        assertSucceeded(environment.createJob().withName("again").run());
        assertFailed(
                toExisting.run(),
                "PermissionDenied",
                "ots:GetRange",
                MultiTableEnvironment.STATE_TABLE,
                "allow: [OverwritePrimary]");
        assertSucceeded(toExisting.withEdits(ALLOW_OVERWRITE).run());
    }

    @Test
    void writesNothingToAReadOnlyDataSource() {
        TablePair.create(wide, TableKind.WIDE, 10);
        assertSucceeded(runWithReadOnlySource(environment.createJob()));
        long writeCount = environment.countWriteRequests();

        for (String yaml : List.of(
                "mode: Full",
                TablePair.WILDCARD_TABLES,
                "dryRun: true",
                "mode: Verify",
                "{mode: Verify, repair: true, state: {dataSource: shanghai}}")) {
            assertFailed(
                    runWithReadOnlySource(environment.createJob(TablePair.SWAPPED_DATA_SOURCES, ALLOW_OVERWRITE, yaml)),
                    "ReadOnly",
                    "hangzhou");
        }
        assertThat(environment.countWriteRequests()).isEqualTo(writeCount);
        assertSucceeded(runWithReadOnlySource(environment.createJob(
                TablePair.SWAPPED_DATA_SOURCES, "mode: Verify", "state: {dataSource: shanghai}")));
    }

    private Report runWithReadOnlySource(TestJob job) {
        DataSourceSpec source = environment.buildDataSource("source", null);
        DataSourceSpec readOnly = new DataSourceSpec(
                "source", null, null, source.endpoint(), null, null, source.credentials(), null, true);
        return environment
                .startWorker(
                        job.toRequest(
                                Map.of("hangzhou", readOnly, "shanghai", environment.buildDataSource("target", null))),
                        job.timing())
                .waitForResult();
    }
}
