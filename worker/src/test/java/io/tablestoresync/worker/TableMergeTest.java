package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.MultiTableEnvironment.formatTableStates;
import static io.tablestoresync.worker.fixture.MultiTableEnvironment.waitForTableStates;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.emulator.client.SampleData;
import io.tablestoresync.emulator.client.TableReader;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Merges several source tables into one target table. */
@Execution(ExecutionMode.CONCURRENT)
class TableMergeTest {
    private static final String STRIP_SUFFIX = "target: {rename: [{from: '_[0-9]+$', to: ''}]}";
    private static final String SOURCE_TABLE_KEY = "fields: [{name: shard, value: '${table}', role: Key}]";
    private static final String REPLACE = "target: {writeMode: Replace}";

    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;

    @Test
    void mergesAndVerifiesWideTablesWithSourceTableKey() {
        createSourceTables(3, 4, 5);

        Report report = assertSucceeded(multiTable
                .createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, "verify: true")
                .withTiming(Timings.LONG_LEASES)
                .run());

        assertThat(multiTable.countTargetRows("t")).isEqualTo(12);
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
        assertThat(multiTable.listWriteRequests()).containsOnlyOnce("CreateTable t");
    }

    @Test
    void mergesAndVerifiesTimeSeriesWithSourceTableTag() {
        multiTable.createTimeSeriesSource("t_1", 20);
        multiTable.createTimeSeriesSource("t_2", 30);

        Report report = assertSucceeded(multiTable
                .createWildcardJob(
                        STRIP_SUFFIX, "fields: [{name: shard, value: '${table}', role: Tag}]", "verify: true")
                .run());

        assertThat(new TableReader(environment.target, "t").readRows()).hasSize(50);
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
    }

    @Test
    void rejectsKeyCollisionsUnlessAllowed() {
        createSourceTables(3, 4);

        assertFailed(multiTable.createWildcardJob(STRIP_SUFFIX).run(), "KeyCollisions", "t_0 and t_1 both go to t");
        assertFailed(
                multiTable
                        .createWildcardJob(STRIP_SUFFIX, "fields: [{name: shard, value: same, role: Key}]")
                        .run(),
                "KeyCollisions");
        assertFailed(
                multiTable
                        .createWildcardJob(STRIP_SUFFIX, "fields: [{name: shard, value: '${table}'}]")
                        .run(),
                "KeyCollisions");
        assertThat(multiTable.listWriteRequests()).isEmpty();

        assertSucceeded(multiTable
                .createWildcardJob(STRIP_SUFFIX, "target: {allow: [KeyCollisions]}")
                .run());
        assertThat(multiTable.countTargetRows("t")).isEqualTo(4);
    }

    @Test
    void rejectsIncompatibleKeysOrKindsBeforeAnyWrite() {
        createSourceTables(1);
        MultiTableEnvironment.createWideTable(
                multiTable.wide.source,
                "t_more",
                request -> request.getTableMeta().addPrimaryKeyColumn("more", PrimaryKeyType.STRING));
        multiTable.createTimeSeriesSource("t_series", 1);
        multiTable.createWideSource("t_same", 1);
        MultiTableEnvironment.createWideTable(multiTable.wide.target, "plain", request -> {});

        assertFailed(
                multiTable
                        .createJob("include: [t_0, t_more]", "target: {table: t}", SOURCE_TABLE_KEY)
                        .run(),
                "IncompatibleTarget",
                "more string");
        assertFailed(
                multiTable
                        .createJob("include: [t_0, t_series]", "target: {table: t}", SOURCE_TABLE_KEY)
                        .run(),
                "IncompatibleTarget",
                "time series");
        assertThat(multiTable
                        .createJob("include: [t_0, t_same]", "target: {table: plain}", SOURCE_TABLE_KEY)
                        .run()
                        .message())
                .contains("shard");
        assertThat(multiTable.listWriteRequests()).isEmpty();
    }

    @Test
    void replacesTargetOnceDespiteFailureCrashAndMultipleWorkers() {
        createExistingTarget();
        createSourceTables(0, 4, 5, 6);
        TestJob job = multiTable.createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, REPLACE, "workers: 2");
        Registration denial = multiTable.denyOperation("GetRange", "t_2");
        assertThat(formatTableStates(job.withTiming(Timings.LONG_LEASES).run()))
                .containsExactly("t_2 PermissionDenied", "t_0 Succeeded", "t_1 Succeeded", "t_3 Succeeded");
        denial.close();

        TestJob rerunJob = job.withEdits("rerun: 2");
        Registration blockedWrites = multiTable.blockWrites("t"::equals);
        WorkerHandle killed = rerunJob.start();
        waitForTableStates(killed, "t_2 Copying");
        killed.kill();
        blockedWrites.close();
        Stream.of(rerunJob.start(), rerunJob.start())
                .toList()
                .forEach(worker -> assertSucceeded(worker.waitForResult()));

        assertThat(multiTable.countTargetRows("t")).isEqualTo(15);
        assertThat(multiTable.listWriteRequests()).containsOnlyOnce("DeleteTable t");
    }

    @Test
    void keepsSeriesOfSourceWithoutPointsOnReplace() {
        TestEnvironment.createTimeSeriesTable(environment.source, meta -> {});
        TestEnvironment.setAttributes(
                environment.source, new TimeseriesKey("idle", "host", Map.of()), Map.of("state", "new"));
        multiTable.createTimeSeriesSource("cpu_2", 20);
        SampleData.fillTable(environment.target, "cpu", 3);

        assertSucceeded(multiTable
                .createWildcardJob(STRIP_SUFFIX, REPLACE, "fields: [{name: shard, value: '${table}', role: Tag}]")
                .run());

        TableReader target = new TableReader(environment.target, "cpu");
        assertThat(target.readRows()).hasSize(20);
        assertThat(target.readAttributes())
                .containsEntry(new TimeseriesKey("idle", "host", Map.of("shard", "cpu")), Map.of("state", "new"));
    }

    @Test
    void writesNoTableBeforeTargetIsReplaced() {
        createExistingTarget();
        createSourceTables(3, 4);
        TestJob job = multiTable.createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, REPLACE);
        Registration denial = multiTable.denyOperation("GetRange", "t_0");

        assertThat(formatTableStates(job.run())).containsExactly("t_0 PermissionDenied", "t_1 TargetNotReplaced");
        assertThat(multiTable.countTargetRows("t")).isEqualTo(2);

        denial.close();
        assertSucceeded(job.withEdits("rerun: 2").run());
        assertThat(multiTable.countTargetRows("t")).isEqualTo(7);
    }

    @Test
    void rejectsReplaceWhenAllSourcesAreEmpty() {
        createExistingTarget();
        createSourceTables(0, 0);

        assertFailed(
                multiTable
                        .createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, REPLACE)
                        .run(),
                "NothingSelected");
        assertThat(multiTable.countTargetRows("t")).isEqualTo(2);
    }

    @Test
    void replacesOncePerInvocationAndRejectsContinuousReplace() {
        createSourceTables(3, 4);
        assertFailed(
                multiTable
                        .createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, REPLACE, "mode: Continuous")
                        .run(),
                "CannotReplace");

        TestJob job = multiTable
                .createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, REPLACE, "mode: Full")
                .withSchedule("0 * * * *", null)
                .withTiming(Timings.LONG_LEASES);
        assertSucceeded(job.run());
        assertThat(multiTable.countTargetRows("t")).isEqualTo(7);
        multiTable.dropSourceTable("t_0");
        multiTable.createWideSource("t_2", 1);

        assertSucceeded(job.run());
        assertThat(multiTable.countTargetRows("t")).isEqualTo(5);
        assertThat(multiTable.listWriteRequests()).containsOnlyOnce("DeleteTable t");
    }

    @Test
    void replacesAgainAndCopiesAllTablesAfterInvocationCrash() {
        createSourceTables(3, 4);
        TestJob job = multiTable
                .createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, REPLACE, "mode: Full")
                .withSchedule("0 * * * *", null);
        Registration blockedReads = environment.inject(
                "GetRange",
                call -> call.getTable().equals("t_1")
                        ? Outcome.error(503, "OTSPartitionUnavailable", "Partition unavailable.")
                        : Outcome.pass());
        WorkerHandle killed = job.start();
        waitForTableStates(killed, "t_0 Succeeded", "t_1 Copying");
        killed.kill();
        killed.waitForResult();
        blockedReads.close();

        assertSucceeded(job.run());
        assertThat(multiTable.countTargetRows("t")).isEqualTo(7);
    }

    @Test
    void mergesCompatibleNewTableAndFailsOnlyIncompatibleOne() {
        createSourceTables(3);
        WorkerHandle worker = multiTable
                .createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, "mode: Continuous")
                .start();
        worker.waitForReason(Reason.CaughtUp);

        multiTable.createWideSource("t_1", 4);
        multiTable.createTimeSeriesSource("t_2", 1);

        waitForTableStates(worker, "t_0 CaughtUp", "t_1 CaughtUp", "t_2 IncompatibleTarget");
        Polling.waitUntil(() -> multiTable.countTargetRows("t") == 7);
        assertThat(worker.getProgress().reason()).isEqualTo(Reason.TableFailed);
    }

    @Test
    void ignoresReplaceOfEarlierInvocation() {
        createSourceTables(3, 4);
        TestJob job = multiTable
                .createWildcardJob(STRIP_SUFFIX, SOURCE_TABLE_KEY, REPLACE, "mode: Full")
                .withSchedule("0 * * * *", null);
        assertSucceeded(job.run());
        multiTable.denyOperation("DescribeTable", "t_0");

        assertThat(formatTableStates(job.run())).containsExactly("t_0 PermissionDenied", "t_1 TargetNotReplaced");
    }

    @Test
    void rejectsNewTableForSingleSourceTarget() {
        multiTable.createWideSource("eu_t", 3);
        TestJob job = multiTable
                .createWildcardJob("target: {rename: [{from: '^(eu|us)_', to: ''}]}", SOURCE_TABLE_KEY, "mode: Full")
                .withSchedule("0 * * * *", null);
        assertSucceeded(job.run());
        multiTable.createWideSource("us_t", 4);

        assertFailed(job.run(), "KeyCollisions", "set up for the first alone");
        assertThat(multiTable.countTargetRows("t")).isEqualTo(3);
    }

    private void createSourceTables(int... rowCounts) {
        IntStream.range(0, rowCounts.length)
                .forEach(index -> multiTable.createWideSource("t_" + index, rowCounts[index]));
    }

    private void createExistingTarget() {
        multiTable.createWideSource("old", 2);
        assertSucceeded(multiTable
                .createJob("include: [old]", "target: {table: t}", SOURCE_TABLE_KEY)
                .withName("old")
                .run());
        multiTable.dropSourceTable("old");
    }
}
