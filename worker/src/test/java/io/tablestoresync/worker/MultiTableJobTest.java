package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.MultiTableEnvironment.formatTableStates;
import static io.tablestoresync.worker.fixture.MultiTableEnvironment.waitForTableStates;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.DeleteTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** A multi-table SyncJob completes, fails, resumes and is recorded as a single job. */
@Execution(ExecutionMode.CONCURRENT)
class MultiTableJobTest {
    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;

    @BeforeEach
    void createSourceTables() {
        multiTable.createWideSource("a", 10);
        multiTable.createWideSource("b", 20);
    }

    @Test
    void isolatesFailedTableAndRerunsOnlyThatTable() {
        TestJob job = multiTable.createWildcardJob();
        Registration denial = multiTable.denyOperation(WideTestEnvironment.WRITE_OPERATION, "b");
        Report failed = job.run();
        denial.close();

        assertFailed(failed, "PermissionDenied", "1 of 2 tables failed. b: ");
        assertThat(formatTableStates(failed)).containsExactly("b PermissionDenied", "a Succeeded");
        assertThat(job.run()).isEqualTo(failed);

        multiTable.clearWriteRequests();
        assertThat(assertSucceeded(job.withEdits("rerun: 2").run()).rows().written())
                .isEqualTo(30);
        assertThat(multiTable.listWriteRequests()).contains("BatchWriteRow b").doesNotContain("BatchWriteRow a");
        assertThat(multiTable.areWideTablesEqual("b", "b")).isTrue();

        assertSucceeded(job.withEdits().withEdits("rerun: 3").run());
        assertThat(multiTable.listWriteRequests()).contains("BatchWriteRow a");
    }

    @Test
    void reportsTableFailedForMixedReasonsAndToleratesDroppedTables() {
        multiTable.createWideSource("c", 1);
        multiTable.denyOperation(WideTestEnvironment.WRITE_OPERATION, "a");
        MultiTableEnvironment.createWideTable(
                multiTable.wide.target,
                "b",
                request -> request.getTableOptions().setTimeToLive(86400));
        TestJob job = multiTable.createWildcardJob();

        assertFailed(job.run(), "TableFailed", "2 of 3 tables");
        multiTable.dropSourceTable("a");
        multiTable.dropSourceTable("b");

        assertThat(formatTableStates(assertSucceeded(job.withEdits("rerun: 2").run())))
                .containsExactly("a TableDropped", "b TableDropped", "c Succeeded");
    }

    @Test
    void replacesOnceWhenCliResumesAndAgainWhenCliRepeats() {
        MultiTableEnvironment.createWideTable(multiTable.wide.target, "a", request -> {});
        TestJob cliJob = multiTable
                .createWildcardJob("target: {writeMode: Replace}")
                .asCliJob()
                .withTiming(Timings.LONG_LEASES);
        Registration blockedWrites = multiTable.blockWrites("b"::equals);
        WorkerHandle first = cliJob.start();
        waitForTableStates(first, "a Succeeded", "b Copying");
        assertThat(first.stop().phase()).isEqualTo(Phase.SUSPENDED);
        blockedWrites.close();

        assertSucceeded(cliJob.run());
        assertThat(multiTable.listWriteRequests())
                .containsOnlyOnce("DeleteTable a")
                .doesNotContain("DeleteTable b");

        multiTable.createWideSource("c", 1);
        assertThat(assertSucceeded(cliJob.run()).tables())
                .extracting(TableStatus::replaced)
                .containsExactly(true, true, false);
    }

    @Test
    void skipsLatePodAndRecreatedJobUntilTargetIsDropped() {
        TestJob job = multiTable.createWildcardJob().withTiming(Timings.LONG_LEASES);
        Report done = assertSucceeded(job.run());
        multiTable.createWideSource("c", 1);
        multiTable.clearWriteRequests();

        assertThat(job.run()).isEqualTo(done);
        assertThat(multiTable.listWriteRequests()).isEmpty();

        Report recreatedReport = job.withNewUid().run();
        assertThat(recreatedReport.reason()).isEqualTo(Reason.AlreadyDone);
        assertThat(recreatedReport.phase()).isEqualTo(Phase.SKIPPED);

        multiTable.wide.target.deleteTable(new DeleteTableRequest("b"));
        assertThat(formatTableStates(
                        assertSucceeded(job.withNewUid().withNewUid().run())))
                .containsExactly("a AlreadyDone", "b Succeeded");
        assertThat(multiTable.listWriteRequests()).doesNotContain("BatchWriteRow a");
        assertThat(multiTable.listTargetTables()).containsExactly("a", "b");
    }

    @Test
    void verifiesEachTableWithoutRecopyAndListsAllIssues() {
        TestJob job = multiTable.createWildcardJob();
        assertSucceeded(job.run());
        MultiTableEnvironment.putRows(multiTable.wide.target, "a", 0, 1);
        MultiTableEnvironment.putRows(multiTable.wide.target, "b", 0, 2);
        multiTable.clearWriteRequests();

        TestJob verified = job.withEdits("verify: true");
        Report report = verified.run();

        assertFailed(report, "VerificationFailed", "2 of 2 tables");
        assertThat(report.verification().different()).isEqualTo(3);
        assertThat(verified.listRowIssues()).extracting(RowIssue::table).containsExactly("a", "b", "b");
        assertThat(multiTable.listWriteRequests()).doesNotContain("BatchWriteRow a", "BatchWriteRow b");
        assertThat(assertSucceeded(verified.withEdits("repair: true").run())
                        .verification()
                        .repaired())
                .isEqualTo(3);
    }

    @Test
    void comparesEveryTableInEachVerifyRun() {
        assertSucceeded(multiTable.createWildcardJob().run());
        TestJob verify =
                multiTable.createWildcardJob("mode: Verify").withName("check").asCliJob();
        MultiTableEnvironment.putRows(multiTable.wide.target, "b", 0, 1);
        assertThat(formatTableStates(verify.run())).containsExactly("b VerificationFailed", "a Succeeded");

        MultiTableEnvironment.putRows(multiTable.wide.target, "a", 0, 1);

        assertThat(formatTableStates(verify.run())).containsExactly("a VerificationFailed", "b VerificationFailed");
    }

    @Test
    void supersedesEarlierRunWhenSwitchingBetweenSingleAndMultiTable() {
        TestJob singleTable = environment.createJob("source: {table: a}");
        TestJob multiTableJob = singleTable.withEdits("source: {table: null, tables: {include: [a]}}");
        TestJob singleTableAgain = multiTableJob.withEdits("source: {table: a, tables: null}");
        TestJob multiTableAgain = singleTableAgain.withEdits("source: {table: null, tables: {include: [a]}}");

        for (TestJob job : List.of(singleTable, multiTableJob, singleTableAgain, multiTableAgain)) {
            multiTable.clearWriteRequests();
            assertSucceeded(job.run());
            assertThat(multiTable.listWriteRequests()).contains("BatchWriteRow a");
        }
        assertFailed(singleTableAgain.run(), "Superseded");
        assertFailed(multiTableJob.run(), "Superseded");
    }

    @Test
    void waitsForPreviousRunAfterCopyIsEdited() {
        TestJob job = multiTable.createWildcardJob().withTiming(Timings.LONG_LEASES);
        multiTable.blockWrites("b"::equals);
        WorkerHandle old = job.start();
        waitForTableStates(old, "a Succeeded", "b Copying");

        WorkerHandle edited = job.withEdits("target: {table: '${table}_2'}").start();

        edited.waitForReason(Reason.TargetBusy);
        assertThat(multiTable.listTargetTables()).containsExactly("a", "b");
        assertThat(old.stop().phase()).isEqualTo(Phase.SUSPENDED);
        assertThat(assertSucceeded(edited.waitForResult()).rows().written()).isEqualTo(30);
    }

    @Test
    void usesSameScheduledTimeForAllTablesOfJobRun() {
        TestJob job = multiTable.createWildcardJob(
                "timeZone: UTC", "parameters: {day: '$[yyyymmdd]'}", "target: {table: '${table}_${day}'}");
        Registration denial = multiTable.denyOperation("DescribeTable", "b");
        String day = job.run().parameters().get("day");
        denial.close();
        environment.advanceClock(Duration.ofDays(1));

        assertSucceeded(job.withEdits("rerun: 2").run());

        assertThat(multiTable.listTargetTables()).containsExactly("a_" + day, "b_" + day);
    }

    @Test
    void copiesWindowFromEveryTable() {
        multiTable.createTimeSeriesSource("cpu", 5);
        Instant from = environment.advanceClock(Duration.ofMinutes(1));
        MultiTableEnvironment.putRows(multiTable.wide.source, "a", 10, 13);
        MultiTableEnvironment.putRows(multiTable.wide.source, "b", 20, 24);
        Instant to = environment.advanceClock(Duration.ofMinutes(1));
        environment.advanceClock(Duration.ofMinutes(10));

        Report report = assertSucceeded(multiTable
                .createWildcardJob("mode: Incremental", "window: {from: '%s', to: '%s'}".formatted(from, to))
                .run());

        assertThat(List.of(multiTable.countTargetRows("a"), multiTable.countTargetRows("b")))
                .containsExactly(3, 4);
        assertThat(Instant.parse(report.stream().syncedThrough())).isEqualTo(to.truncatedTo(ChronoUnit.SECONDS));
    }

    @Test
    void rejectsFilterFieldOnlyIfNoTableHasIt() {
        multiTable.createTimeSeriesSource("cpu", 5);

        assertThat(assertSucceeded(multiTable
                                .createWildcardJob("source: {filter: 'fields.n < 3'}")
                                .run())
                        .rows())
                .isEqualTo(new RowCounts(35, 6, 29, 0, 0, 0));

        TestJob misspeltFilter = multiTable.createWildcardJob("source: {filter: 'fields.nn < 3'}");
        assertFailed(misspeltFilter.withName("once").run(), "UnknownField", "none of the 35 rows");
        multiTable.environment.source.deleteTimeseriesTable(new DeleteTimeseriesTableRequest("cpu"));
        assertFailed(
                misspeltFilter
                        .withName("continuous")
                        .withEdits("mode: Continuous")
                        .run(),
                "UnknownField");
        TestJob hourly = misspeltFilter.withSchedule("0 * * * *", null);
        assertFailed(hourly.run(), "UnknownField");
        assertFailed(hourly.run(), "UnknownField");
        assertFailed(hourly.withEdits("dryRun: true").run(), "UnknownField");
    }

    @Test
    void appliesErrorLimitAcrossTables() {
        for (String table : List.of("a", "b")) {
            MultiTableEnvironment.createWideTable(
                    multiTable.wide.target,
                    table,
                    request -> request.getTableMeta().addDefinedColumn("n", DefinedColumnType.STRING));
        }
        TestJob job = multiTable.createWildcardJob("errorLimit: {rows: 25}");

        assertFailed(job.run(), "RowsRejected", "30 rows in all");
        assertThat(job.listRowIssues()).hasSize(30);
        assertThat(assertSucceeded(job.withEdits("errorLimit: {rows: 30}").run())
                        .tables())
                .extracting(TableStatus::rejected)
                .containsExactly(10L, 20L);
    }

    @Test
    void appliesTimeoutAcrossTablesExcludingSuspendedTime() {
        Registration blockedWrites = multiTable.blockWrites("b"::equals);
        TestJob job = multiTable.createWildcardJob("timeout: 1h");
        WorkerHandle first = job.start();
        waitForTableStates(first, "a Succeeded", "b Copying");
        environment.advanceClock(Duration.ofMinutes(40));
        Polling.waitUntil(() -> job.readElapsedTime().toMinutes() >= 40);
        first.stop();
        environment.advanceClock(Duration.ofHours(3));

        WorkerHandle second = job.start();
        waitForTableStates(second, "b Copying");
        environment.advanceClock(Duration.ofMinutes(30));
        assertFailed(second.waitForResult(), "Timeout", "1h");
        assertThat(job.readElapsedTime().toMinutes()).isBetween(70L, 75L);

        blockedWrites.close();
        assertThat(assertSucceeded(job.withEdits("rerun: 2").run()).rows().written())
                .isEqualTo(30);
    }

    @Test
    void resumesAllTablesAfterWorkersCrash() {
        multiTable.createTimeSeriesSource("cpu", 200);
        IntStream.range(0, 4).forEach(index -> multiTable.createWideSource("t" + index, 100));
        environment.emulator.configure(settings -> settings.pageRows(15));
        TestJob job = multiTable.createWildcardJob("workers: 2", "verify: true");
        Registration blockedWrites = multiTable.blockWrites(table -> table.startsWith("t"));
        List<WorkerHandle> crashedWorker = List.of(job.start(), job.start());
        waitForTableStates(crashedWorker.get(0), "a Succeeded", "t0 Copying", "t3 Copying");
        crashedWorker.forEach(WorkerHandle::kill);
        blockedWrites.close();
        multiTable.createWideSource("late", 1);

        List<Report> reports = Stream.of(job.start(), job.start())
                .map(WorkerHandle::waitForResult)
                .toList();

        assertThat(assertSucceeded(reports.get(0))).isEqualTo(reports.get(1));
        assertThat(reports.get(0).rows()).isEqualTo(new RowCounts(630, 630, 0, 0, 0, 0));
        assertThat(multiTable.listTargetTables())
                .doesNotContain("late")
                .filteredOn(table -> !table.equals("cpu"))
                .hasSize(6)
                .allMatch(table -> multiTable.areWideTablesEqual(table, table));
        assertThat(multiTable.areTimeSeriesTablesEqual("cpu", "cpu")).isTrue();
    }

    @Test
    void copiesOtherTablesWhileOneIsBlocked() {
        MultiTableEnvironment.putRows(multiTable.wide.source, "a", 10, 3000);
        environment.emulator.configure(settings -> settings.pageRows(15).splitBytes(4000));
        Registration blockedDescribe = environment.inject(
                "DescribeTable",
                call -> call.getInstance().equals("target") && call.getTable().equals("b")
                        ? Outcome.error(503, "OTSPartitionUnavailable", "Partition unavailable.")
                        : Outcome.pass());
        multiTable.blockWrites("a"::equals);
        WorkerHandle worker = multiTable.createWildcardJob().start();
        Polling.waitUntil(() -> multiTable.listWriteRequests().stream()
                        .filter("BatchWriteRow a"::equals)
                        .count()
                > 200);

        blockedDescribe.close();

        waitForTableStates(worker, "a Copying", "b Succeeded");
    }

    @Test
    void appliesRateLimitAcrossTables() {
        multiTable.createWideSource("c", 30);
        Stream.of("a", "b", "c")
                .forEach(table -> MultiTableEnvironment.createWideTable(multiTable.wide.target, table, request -> {}));
        long start = System.nanoTime();

        assertSucceeded(
                multiTable.createWildcardJob("limits: {rowsPerSecond: 30}").run());

        // A limit per table would take 1 s, the duration of the largest table.
        assertThat(Duration.ofNanos(System.nanoTime() - start)).isGreaterThan(Duration.ofMillis(1800));
    }

    @Test
    void limitsConcurrentTables() {
        for (int index = 0; index < 18; index++) {
            multiTable.createWideSource("t" + index, 1);
            MultiTableEnvironment.createWideTable(multiTable.wide.target, "t" + index, request -> {});
        }
        Registration blockedWrites = multiTable.blockWrites(table -> true);
        WorkerHandle worker = multiTable.createWildcardJob().start();
        Polling.waitUntil(() -> formatTableStates(worker.getProgress()).stream()
                        .filter(table -> table.endsWith("Copying"))
                        .count()
                >= 16);

        assertThat(worker.getProgress().tableCounts()).isEqualTo(new TableCounts(20, 4, 16, 0, 0, 0, 0, 0));
        blockedWrites.close();
        assertThat(assertSucceeded(worker.waitForResult()).rows().written()).isEqualTo(48);
    }
}
