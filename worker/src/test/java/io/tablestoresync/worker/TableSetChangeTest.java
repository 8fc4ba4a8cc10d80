package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.MultiTableEnvironment.formatTableStates;
import static io.tablestoresync.worker.fixture.MultiTableEnvironment.waitForTableStates;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.StreamSpecification;
import com.alicloud.openservices.tablestore.model.UpdateTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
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
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** Schedules and Continuous jobs while source tables are created, dropped and recreated. */
@Execution(ExecutionMode.CONCURRENT)
class TableSetChangeTest {
    private static final String HOURLY = "0 * * * *";

    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;

    @BeforeEach
    void createSourceTables() {
        multiTable.createWideSource("a", 5);
        multiTable.createWideSource("b", 5);
        environment.advanceClock(Duration.ofMinutes(30));
    }

    @Test
    void fullyCopiesNewTableWithoutInitialCopy() {
        TestJob job =
                multiTable.createWildcardJob("mode: Continuous", "initialCopy: false", "settleTime: 0s", "workers: 2");
        List<WorkerHandle> workers = List.of(job.start(), job.start());
        workers.forEach(worker -> worker.waitForReason(Reason.CaughtUp));
        Registration listDenial = multiTable.denyOperation("ListTable", "");
        workers.get(0).waitForReason(Reason.TableFailed);
        multiTable.createWideSource("c", 7);
        environment.advanceClock(Duration.ofMinutes(30));
        listDenial.close();
        waitForTableStates(workers.get(0), "c CaughtUp");
        MultiTableEnvironment.putRows(multiTable.wide.source, "a", 5, 8);
        MultiTableEnvironment.putRows(multiTable.wide.source, "c", 7, 9);
        workers.forEach(WorkerHandle::stop);

        multiTable.createWideSource("d", 2);
        Report report = job.withEdits("workers: 1", "stopAt: '" + environment.advanceClock(Duration.ofMinutes(5)) + "'")
                .run();

        assertThat(assertSucceeded(report).tableCounts().succeeded()).isEqualTo(4);
        assertThat(Stream.of("a", "b", "c", "d").map(multiTable::countTargetRows))
                .containsExactly(3, 0, 9, 2);
    }

    @Test
    void reportsCaughtUpOnlyWhenAllTablesAreCaughtUp() {
        Registration blockedWrites = multiTable.blockWrites("b"::equals);
        WorkerHandle worker = multiTable.createWildcardJob("mode: Continuous").start();
        waitForTableStates(worker, "a CaughtUp", "b Copying");
        assertThat(worker.getProgress().reason()).isEqualTo(Reason.Copying);

        blockedWrites.close();

        worker.waitForReason(Reason.CaughtUp);
        assertThat(worker.getProgress().stream().lagSeconds()).isNotNull();
    }

    @Test
    void resumesReplicatingTableRegardlessOfConcurrencyLimit() {
        multiTable.createWideSource("z", 1);
        TestJob job = multiTable
                .createWildcardJob("mode: Continuous")
                .withTiming(Timings.of(
                        Duration.ofSeconds(10), Duration.ofMinutes(1), Duration.ofSeconds(10), Duration.ZERO));
        Registration blockedWrites = multiTable.blockWrites(table -> !table.equals("z"));
        WorkerHandle first = job.start();
        waitForTableStates(first, "z CaughtUp");
        for (int index = 0; index < 16; index++) {
            MultiTableEnvironment.createWideTable(multiTable.wide.target, "t" + index, request -> {});
            multiTable.createWideSource("t" + index, 1);
        }
        Polling.waitUntil(() -> first.getProgress().tableCounts().total() == 19);
        first.stop();

        WorkerHandle second = job.start();
        waitForTableStates(second, "z CaughtUp");
        blockedWrites.close();
        second.waitForReason(Reason.CaughtUp);
        assertThat(second.getProgress().tableCounts().running()).isEqualTo(19);
    }

    @Test
    void toleratesDroppedTableAndFailsRecreatedTableUntilRerun() {
        TestJob job = multiTable.createWildcardJob("mode: Continuous");
        WorkerHandle worker = job.start();
        worker.waitForReason(Reason.CaughtUp);
        multiTable.dropSourceTable("b");
        waitForTableStates(worker, "b TableDropped");
        assertThat(worker.getProgress().reason()).isEqualTo(Reason.CaughtUp);
        assertThat(worker.getProgress().message()).contains("no longer has 1 table");

        multiTable.createWideSource("b", 9);
        waitForTableStates(worker, "b TableChanged");
        MultiTableEnvironment.putRows(multiTable.wide.source, "a", 5, 6);
        Polling.waitUntil(() -> multiTable.areWideTablesEqual("a", "a"));
        assertThat(worker.getProgress().phase()).isEqualTo(Phase.RUNNING);
        assertThat(worker.getProgress().reason()).isEqualTo(Reason.TableFailed);
        assertThat(multiTable.countTargetRows("b")).isEqualTo(5);
        worker.stop();

        WorkerHandle rerunWorker =
                job.withEdits("rerun: 2", "verify: true", "repair: true").start();
        waitForTableStates(rerunWorker, "a CaughtUp", "b CaughtUp");
        assertThat(multiTable.areWideTablesEqual("b", "b")).isTrue();
        assertThat(rerunWorker.getProgress().tables())
                .extracting(TableStatus::source, TableStatus::rows)
                .contains(org.assertj.core.api.Assertions.tuple("b", 18L));
    }

    @Test
    void fullyCopiesNewTableOnceItsStreamIsEnabled() {
        WorkerHandle worker = multiTable
                .createWildcardJob("mode: Continuous", "initialCopy: false")
                .start();
        worker.waitForReason(Reason.CaughtUp);
        MultiTableEnvironment.createWideTable(
                multiTable.wide.source, "c", request -> request.setStreamSpecification(new StreamSpecification(false)));
        MultiTableEnvironment.putRows(multiTable.wide.source, "c", 0, 4);
        waitForTableStates(worker, "c NoStream");

        UpdateTableRequest enableStream = new UpdateTableRequest("c");
        enableStream.setStreamSpecification(new StreamSpecification(true, 24));
        multiTable.wide.source.updateTable(enableStream);

        worker.waitForReason(Reason.CaughtUp);
        assertThat(multiTable.areWideTablesEqual("c", "c")).isTrue();
    }

    @Test
    void startsDelayedTableFromJobStartTime() {
        TestJob job = multiTable.createWildcardJob("initialCopy: false").withSchedule(HOURLY, null);
        Registration denial = multiTable.denyOperation("DescribeTable", "b");
        assertFailed(job.run(), "PermissionDenied");
        denial.close();
        MultiTableEnvironment.putRows(multiTable.wide.source, "b", 5, 8);
        environment.advanceClock(Duration.ofHours(1));

        assertSucceeded(job.run());

        assertThat(multiTable.countTargetRows("b")).isEqualTo(3);
    }

    @Test
    void addsNewTablesAtNextInvocationButNotInLatePod() {
        TestJob job = multiTable.createWildcardJob("initialCopy: false").withSchedule(HOURLY, null);
        Report first = assertSucceeded(job.start("first").waitForResult());
        multiTable.createWideSource("c", 7);
        assertThat(job.start("first").waitForResult()).isEqualTo(first);
        MultiTableEnvironment.putRows(multiTable.wide.source, "a", 5, 7);
        multiTable.dropSourceTable("b");
        environment.advanceClock(Duration.ofHours(1));

        Report second = assertSucceeded(job.start("second").waitForResult());

        assertThat(formatTableStates(second)).containsExactly("b TableDropped", "a Succeeded", "c Succeeded");
        assertThat(Stream.of("a", "b", "c").map(multiTable::countTargetRows)).containsExactly(2, 0, 7);
        assertThat(second.stream().syncedThrough()).isGreaterThan(first.stream().syncedThrough());
        assertThat(job.start("first").waitForResult()).isEqualTo(first);
    }

    @Test
    void rerunsOnlyFailedTablesOrAllIfNoneFailed() {
        TestJob job =
                multiTable.createWildcardJob("verify: true", "repair: true").withSchedule(HOURLY, null);
        environment.advanceClock(Duration.ofMinutes(30));
        assertSucceeded(job.run());
        multiTable.dropSourceTable("b");
        MultiTableEnvironment.createWideTable(
                multiTable.wide.source,
                "b",
                request -> request.getTableMeta().addPrimaryKeyColumn("more", PrimaryKeyType.STRING));
        multiTable.clearWriteRequests();

        Report failed = job.run();
        assertFailed(failed, "TableChanged");
        assertThat(formatTableStates(failed)).containsExactly("b TableChanged", "a Succeeded");
        assertThat(failed.stream().syncedThrough()).isNull();
        assertThat(multiTable.listWriteRequests()).doesNotContain("BatchWriteRow b");

        multiTable.dropSourceTable("b");
        multiTable.createWideSource("b", 8);
        assertSucceeded(job.withEdits("rerun: 2").run());
        assertThat(multiTable.areWideTablesEqual("b", "b")).isTrue();
        assertThat(multiTable.listWriteRequests()).doesNotContain("BatchWriteRow a");

        assertSucceeded(job.withEdits().withEdits("rerun: 3").run());
        assertThat(multiTable.listWriteRequests()).contains("BatchWriteRow a");
    }

    @Test
    void runsOnlySlotsSinceLastInvocationForNewTable() {
        TestJob job = multiTable
                .createWildcardJob(
                        "mode: Full",
                        "timeZone: UTC",
                        "parameters: {day: '$[yyyymmdd]'}",
                        "target: {table: '${table}_${day}'}",
                        "source: {tables: {exclude: [b]}}")
                .withSchedule("0 0 * * *", multiTable.advanceClockToMidday().minus(Duration.ofDays(2)));
        assertSucceeded(job.run());
        assertThat(job.run().reason()).isEqualTo(Reason.NotDue);
        multiTable.createWideSource("c", 1);
        environment.advanceClock(Duration.ofDays(2));

        assertSucceeded(job.run());

        assertThat(multiTable.listTargetTables())
                .extracting(table -> table.substring(0, 1))
                .containsExactly("a", "a", "a", "a", "c", "c");
    }

    @Test
    void keepsSlotsPendingForRejectedNewTable() {
        TestJob job = multiTable
                .createWildcardJob(
                        "mode: Full",
                        "timeZone: UTC",
                        "parameters: {day: '$[yyyymmdd]'}",
                        "target: {table: 'all_${day}'}",
                        "source: {tables: {exclude: [b]}}")
                .withSchedule("0 0 * * *", null);
        multiTable.advanceClockToMidday();
        assertSucceeded(job.run());
        multiTable.createWideSource("c", 7);
        environment.advanceClock(Duration.ofDays(1));
        assertFailed(job.run(), "KeyCollisions");
        environment.advanceClock(Duration.ofDays(1));

        assertSucceeded(job.withEdits("target: {allow: [KeyCollisions]}").run());

        assertThat(multiTable.listTargetTables())
                .map(multiTable::countTargetRows)
                .containsExactly(5, 7, 7);
    }

    @Test
    void resumesFinishedTableWhenStopAtIsExtendedBeforeJobSucceeds() {
        TestJob job = multiTable.createWildcardJob(
                "mode: Continuous", "settleTime: 0s", "stopAt: '" + environment.emulator.now() + "'");
        Registration denial = multiTable.denyOperation(WideTestEnvironment.WRITE_OPERATION, "b");
        assertThat(formatTableStates(job.run())).containsExactly("b PermissionDenied", "a Succeeded");
        denial.close();

        assertResumesToLaterStopAt(job);
    }

    @Test
    void resumesVerifyingTableWhenStopAtIsExtended() {
        TestJob job = environment.createJob(
                "source: {table: a}",
                "mode: Continuous",
                "verify: true",
                "settleTime: 0s",
                "stopAt: '" + environment.emulator.now() + "'");
        Registration denial = environment.inject(
                "GetRange",
                call -> call.getInstance().equals("target") && call.getTable().equals("a")
                        ? Outcome.error(403, "OTSNoPermissionAccess", "Denied.")
                        : Outcome.pass());
        assertFailed(job.run(), "PermissionDenied");
        assertThat(multiTable.countTargetRows("a")).isEqualTo(5);
        denial.close();

        assertResumesToLaterStopAt(job);
    }

    private void assertResumesToLaterStopAt(TestJob job) {
        environment.advanceClock(Duration.ofMinutes(1));
        MultiTableEnvironment.putRows(multiTable.wide.source, "a", 5, 8);
        Instant later = environment.advanceClock(Duration.ofMinutes(1)).truncatedTo(ChronoUnit.SECONDS);

        Report report = assertSucceeded(job.withEdits("stopAt: '" + later + "'").run());

        assertThat(multiTable.areWideTablesEqual("a", "a")).isTrue();
        assertThat(Instant.parse(report.stream().syncedThrough())).isAfterOrEqualTo(later);
    }

    @Test
    void waitsForRunningInvocationAndTakesOverAfterCrash() {
        TestJob job = multiTable.createWildcardJob().withSchedule(HOURLY, null).withTiming(Timings.LONG_LEASES);
        Registration blockedWrites = multiTable.blockWrites("b"::equals);
        WorkerHandle first = job.start("first");
        waitForTableStates(first, "a Succeeded", "b Copying");
        WorkerHandle second = job.start("second");
        second.waitForReason(Reason.TargetBusy);
        assertThat(second.getProgress().message()).contains("earlier run");
        first.kill();
        first.waitForResult();
        blockedWrites.close();
        environment.advanceClock(job.timing().leaseDuration().multipliedBy(2));

        assertSucceeded(second.waitForResult());
        assertThat(multiTable.areWideTablesEqual("b", "b")).isTrue();
        assertThat(job.start("first").waitForResult().reason()).isEqualTo(Reason.TakenOver);
    }
}
