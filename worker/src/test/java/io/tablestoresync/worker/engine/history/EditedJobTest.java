package io.tablestoresync.worker.engine.history;

import static io.tablestoresync.worker.fixture.TablePair.Side.SOURCE;
import static io.tablestoresync.worker.fixture.TablePair.Side.TARGET;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Editing or renaming a job loses no change made since the last run. */
class EditedJobTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final TestEnvironment environment = wide.environment;

    private static final String CHANGE_LOG = "target: {changeLog: cpu_log}";
    private static final String TRANSFORMED = "fields: [{name: origin, value: x}]";

    @Test
    void replaysDeletesAfterScheduleIsEditedOrRenamed() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 40);
        TestJob schedule = createSchedule();
        assertSucceeded(schedule.run());

        int deletedCount = 0;
        for (TestJob next : List.of(
                schedule.withEdits(CHANGE_LOG),
                schedule.withName("renamed"),
                schedule.withName("renamed").withEdits("rerun: '2'"))) {
            pair.deleteRows(SOURCE, deletedCount, deletedCount + 10);
            deletedCount += 10;
            environment.advanceClock(Duration.ofHours(1));
            assertThat(pair.assertEqualTables(next.run())).isEqualTo(40 - deletedCount);
        }
    }

    @Test
    void replaysDeletesAfterContinuousJobIsEdited() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 40);
        WorkerHandle worker = environment.createJob("mode: Continuous").start();
        worker.waitForReason(Reason.CaughtUp);
        worker.stop();
        pair.deleteRows(SOURCE, 0, 30);
        environment.advanceClock(Duration.ofHours(1));

        assertThat(pair.assertEqualTables(pair.createCutover(CHANGE_LOG).run())).isEqualTo(10);
    }

    @Test
    void keepsOffsetOfIdleJobWithinRetention() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 40);
        WorkerHandle worker = environment
                .createJob("mode: Continuous")
                .withTiming(Timings.SHORT_LEASES)
                .start();
        worker.waitForReason(Reason.CaughtUp);
        Instant later = environment.advanceClock(Duration.ofHours(20));
        Polling.waitUntil(
                () -> Instant.parse(worker.getProgress().stream().readThrough()).isAfter(later));
        long checkCount = environment.countRequests("source/DescribeTable");
        Polling.waitUntil(() -> environment.countRequests("source/DescribeTable") > checkCount + 3);
        worker.stop();
        pair.deleteRows(SOURCE, 0, 30);
        environment.advanceClock(Duration.ofHours(5));

        assertThat(pair.assertEqualTables(pair.createCutover(CHANGE_LOG).run())).isEqualTo(10);
    }

    @Test
    void replaysDeletesSinceFullCopy() {
        TablePair pair = copyThenDelete(environment.createJob());
        assertThat(pair.assertEqualTables(pair.createCutover().run())).isEqualTo(10);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void searchesForDeletedRowsIfTheyCannotBeReplayed(boolean transformed) {
        TablePair pair = copyThenDelete(createSchedule());
        environment.advanceClock(Duration.ofDays(transformed ? 0 : 2));
        TestJob edited = createSchedule().withEdits(transformed ? TRANSFORMED : CHANGE_LOG);

        assertFailed(edited.run(), "DeletedRowsRemain", "30 rows", "repair: true", "allow: [ExtraRows]");
        assertSucceeded(edited.withEdits("verify: true", "repair: true").run());
        assertThat(pair.readRows(TARGET)).isEqualTo(pair.readRows(SOURCE));
    }

    @Test
    void listsTheRowsOfASharedTargetBeforeRepairDeletesThem() {
        WideTestEnvironment.createTable(wide.target, table -> {});
        TablePair pair = copyThenDelete(createSchedule());
        pair.writeRows(TARGET, 50, 52, 9);
        TestJob edited = createSchedule().withEdits(TRANSFORMED, "verify: true", "repair: true");

        assertFailed(edited.run(), "DeletedRowsRemain", "32 rows");
        assertFailed(edited.run(), "DeletedRowsRemain", "32 rows");
        assertSucceeded(edited.withEdits("target: {allow: [ExtraRows]}").run());
        assertThat(pair.readRows(TARGET)).containsKeys(50, 51);

        TestJob other = createSchedule()
                .withName("other")
                .withEdits("fields: [{name: origin, value: y}]", "verify: true", "repair: true");
        assertFailed(other.run(), "DeletedRowsRemain");
        assertSucceeded(other.withEdits("rerun: '2'").run());
        assertThat(pair.readRows(TARGET)).isEqualTo(pair.readRows(SOURCE));
    }

    @Test
    void rejectsEditIfTargetKeyCannotIdentifyDeletedRows() {
        String droppedKeyColumn = "{fields: [{name: device, role: Field}], target: {allow: [KeyCollisions]}}";
        copyThenDelete(createSchedule().withEdits(droppedKeyColumn));
        environment.advanceClock(Duration.ofDays(2));

        assertFailed(
                createSchedule().withEdits(droppedKeyColumn, CHANGE_LOG).run(),
                "DeletedRowsRemain",
                "allow: [ExtraRows]");
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void startsAtPreviousEndWithoutInitialCopy(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 0);
        TestJob schedule = createSchedule().withEdits("initialCopy: false");
        assertSucceeded(schedule.run());

        int rowCount = 0;
        for (TestJob next : List.of(
                schedule.withName("renamed"),
                schedule.withName("renamed").withEdits("source: {timeRange: {to: '2100-01-01T00:00:00Z'}}"))) {
            pair.writeRows(SOURCE, rowCount, rowCount + 10, 1);
            rowCount += 10;
            environment.advanceClock(Duration.ofHours(1));
            assertThat(pair.assertEqualTables(next.run())).isEqualTo(rowCount);
        }
        environment.advanceClock(Duration.ofDays(8));
        assertFailed(schedule.withName("late").run(), "OutsideRetention", "window.from");
    }

    @Test
    void startsFailbackAtCutoverWithoutInitialCopy() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 10);
        assertSucceeded(pair.createCutover().run());
        environment.advanceClock(Duration.ofSeconds(1));
        pair.writeRows(TARGET, 5, 15, 1);
        pair.deleteRows(TARGET, 0, 2);
        environment.advanceClock(Duration.ofHours(1));

        Report report = pair.createCutover(TablePair.SWAPPED_DATA_SOURCES, "initialCopy: false")
                .run();
        assertThat(pair.assertEqualTables(report)).isEqualTo(13);
        assertThat(report.rows().written()).isEqualTo(12);
    }

    @Test
    void coversMissedWindowsAfterScheduleIsEdited() {
        TablePair pair = TablePair.create(wide, TableKind.TIME_SERIES, 0);
        TestJob schedule = createSchedule()
                .withEdits(
                        "initialCopy: false",
                        "timeZone: UTC",
                        "parameters: {from: '$[yyyymmddhh24miss-1/24]', to: '$[yyyymmddhh24miss]'}",
                        "window: {from: '${from}', to: '${to}'}");
        environment.advanceClock(Duration.ofHours(3));
        assertSucceeded(schedule.run());
        pair.writeRows(SOURCE, 0, 10, 1);
        environment.advanceClock(Duration.ofHours(4));

        assertThat(pair.assertEqualTables(schedule.withEdits(CHANGE_LOG).run())).isEqualTo(10);
    }

    private TestJob createSchedule() {
        return environment.createJob("settleTime: 1ms").withSchedule("0 * * * *", null);
    }

    private TablePair copyThenDelete(TestJob job) {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 40);
        assertSucceeded(job.run());
        pair.deleteRows(SOURCE, 0, 30);
        environment.advanceClock(Duration.ofHours(1));
        return pair;
    }
}
