package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.BASE_VERSION;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.applyChanges;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowDelete;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowPut;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowUpdate;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.toIntegerValue;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.StreamSpecification;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.UpdateTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class WideStreamTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private TestJob createSchedule(String... yaml) {
        return wide.createJob("mode: Incremental", "settleTime: 1ms")
                .withEdits(yaml)
                .withSchedule("* * * * *", null);
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void replaysChangesWithoutReadingCurrentRows(int pageRows) {
        createTable(wide.source, table -> table.getTableOptions().setMaxVersions(Integer.MAX_VALUE));
        for (int key = 1; key <= 6; key++) {
            applyChanges(
                    wide.source,
                    buildRowPut(key)
                            .addColumn("a", toIntegerValue(1), BASE_VERSION)
                            .addColumn("a", toIntegerValue(2), BASE_VERSION + 1)
                            .addColumn("b", toIntegerValue(3), BASE_VERSION));
        }
        wide.createJob().withName("first").run();
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowUpdate(1).put("b", toIntegerValue(4), BASE_VERSION + 2),
                buildRowUpdate(2).deleteColumns("a"),
                buildRowUpdate(2).put("a", toIntegerValue(5), BASE_VERSION - 1),
                buildRowUpdate(3).deleteColumn("a", BASE_VERSION + 1),
                buildRowDelete(4),
                buildRowDelete(5),
                buildRowUpdate(5).put("c", toIntegerValue(6), BASE_VERSION),
                buildRowPut(6).addColumn("d", toIntegerValue(7), BASE_VERSION),
                buildRowUpdate(6).put("e", toIntegerValue(8), BASE_VERSION).deleteColumns("d"));
        TestJob job = wide.createWindowJob(from);
        applyChanges(wide.source, buildRowDelete(1), buildRowDelete(3));
        wide.environment.emulator.configure(settings -> settings.pageRows(pageRows));

        Report report = job.run();

        assertThat(assertSucceeded(report).rows()).isEqualTo(new RowCounts(9, 9, 0, 0, 0, 0));
        assertThat(wide.readTargetCells())
                .isEqualTo(Map.of(
                        1L, List.of("a@1=2", "a@0=1", "b@2=4", "b@0=3"),
                        2L, List.of("a@-1=5", "b@0=3"),
                        3L, List.of("a@0=1", "b@0=3"),
                        5L, List.of("c@0=6"),
                        6L, List.of("e@0=8")));
    }

    @Test
    void compactsChangesOfOneKeyToOneWritePerPage() {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        IntStream.range(0, 50)
                .forEach(version -> applyChanges(
                        wide.source, buildRowUpdate(1).put("a", toIntegerValue(version), BASE_VERSION + version)));

        wide.assertEqualTables(wide.createWindowJob(from).run());

        assertThat(wide.countRowsSent()).isEqualTo(1);
    }

    @Test
    void keepsOtherVersionsWhenReplayingVersionDeleteOverLaterCopy() {
        createTable(wide.source, table -> table.getTableOptions().setMaxVersions(2));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION + 1));
        wide.environment.advanceClock(Duration.ofMinutes(30));
        applyChanges(
                wide.source,
                buildRowUpdate(1).put("a", toIntegerValue(5), BASE_VERSION + 5),
                buildRowUpdate(1).deleteColumn("a", BASE_VERSION + 5),
                buildRowUpdate(1).put("a", toIntegerValue(3), BASE_VERSION + 3));
        wide.environment.emulator.configure(settings -> settings.pageRows(1));

        wide.assertEqualTables(createSchedule().run());
    }

    @Test
    void repeatsWindowThatDeletesVersionAtMaxVersions() {
        createTable(wide.source, table -> table.getTableOptions().setMaxVersions(2));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION + 1));
        wide.createJob().withName("first").run();
        Instant from = wide.environment.advanceClock(Duration.ofMinutes(1));
        applyChanges(
                wide.source,
                buildRowUpdate(1).put("a", toIntegerValue(5), BASE_VERSION + 5),
                buildRowUpdate(1).deleteColumn("a", BASE_VERSION + 5),
                buildRowUpdate(1).put("a", toIntegerValue(3), BASE_VERSION + 3));
        wide.environment.emulator.configure(settings -> settings.pageRows(1));
        TestJob job = wide.createWindowJob(from);

        wide.assertEqualTables(job.run());
        wide.assertEqualTables(job.withEdits("rerun: 1").run());
    }

    @Test
    void detectsUnwritableVersionsInWindowBeforeAnyWrite() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> table.setTableOptions(new TableOptions(-1, 3, 3600)));
        Instant early = wide.environment.advanceClock(Duration.ofMinutes(1));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1)));
        Instant late = wide.environment.advanceClock(Duration.ofHours(2));
        applyChanges(wide.source, buildRowPut(2).addColumn("a", toIntegerValue(2)));

        TestEnvironment.assertFailed(wide.createWindowJob(early).run(), "OldVersionsRefused", "1h");
        assertThat(wide.countRowsSent()).isZero();
        assertSucceeded(wide.createWindowJob(late).withName("late").run());
        assertThat(wide.readTargetCells()).containsOnlyKeys(2L);
    }

    @Test
    void preservesSourceVersionsUnderUpdateFullRow() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> table.getTableOptions().setUpdateFullRow(true));
        TestJob job = createSchedule();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));
        wide.environment.advanceClock(Duration.ofMinutes(30));
        assertSucceeded(job.run());
        applyChanges(wide.source, buildRowUpdate(1).put("b", toIntegerValue(2), BASE_VERSION));

        wide.assertEqualTables(job.run());
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void mergesLastPutAndKeepsEmptyRowsAtAnyPageSize(int pageRows) {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION + 5),
                buildRowPut(1).addColumn("a", toIntegerValue(2), BASE_VERSION),
                buildRowPut(2).addColumn("a", toIntegerValue(1), BASE_VERSION),
                buildRowUpdate(2).deleteColumns("a"),
                buildRowPut(3),
                buildRowUpdate(3).deleteColumns("a"));
        wide.environment.emulator.configure(settings -> settings.pageRows(pageRows));

        assertSucceeded(wide.createWindowJob(from, "target: {writeMode: Merge, allow: [RowDeletes]}")
                .run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@0=2"), 2L, List.of(), 3L, List.of()));
    }

    @Test
    void keepsTargetColumnsOnMergeUntilRowIsDeleted() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> {});
        IntStream.rangeClosed(1, 3)
                .forEach(key ->
                        applyChanges(wide.target, buildRowPut(key).addColumn("own", toIntegerValue(9), BASE_VERSION)));
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION)
                        .addColumn("b", toIntegerValue(2), BASE_VERSION),
                buildRowUpdate(1).deleteColumns("b"),
                buildRowPut(2),
                buildRowDelete(2),
                buildRowPut(3),
                buildRowDelete(3),
                buildRowPut(3).addColumn("a", toIntegerValue(3), BASE_VERSION));

        assertSucceeded(wide.createWindowJob(from, "target: {writeMode: Merge, allow: [RowDeletes]}")
                .run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@0=1", "own@0=9"), 3L, List.of("a@0=3")));
    }

    @Test
    void clearsRowOnPutOfExpiredCells() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> table.getTableOptions().setTimeToLive(86_400));
        applyChanges(wide.target, buildRowPut(1).addColumn("a", toIntegerValue(1)));
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(2), BASE_VERSION));

        assertSucceeded(wide.createWindowJob(from, "target: {allow: [ShorterRetention]}")
                .run());

        assertThat(wide.readTargetCells()).isEmpty();
    }

    @Test
    void filtersChangeVersionsByTimeRange() {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION - 1)
                        .addColumn("b", toIntegerValue(2), BASE_VERSION),
                buildRowUpdate(1).put("c", toIntegerValue(3), BASE_VERSION - 1),
                buildRowPut(2).addColumn("a", toIntegerValue(4), BASE_VERSION - 1));

        assertSucceeded(wide.createWindowJob(
                        from, "source: {timeRange: {from: '%s'}}".formatted(Instant.ofEpochMilli(BASE_VERSION)))
                .run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("b@0=2")));
    }

    @Test
    void writesWholeRowsInKeyRangeIfTargetDisallowsUpdates() {
        wide.fillSource(10);
        createTable(wide.target, table -> table.getTableOptions().setAllowUpdate(false));
        TestJob job = createSchedule("source: {keyRange: {to: [device-0000001]}}");
        job.run();
        applyChanges(
                wide.source,
                buildRowUpdate(1).put("more", toIntegerValue(1)),
                buildRowUpdate(2).deleteColumns("load"),
                buildRowPut(100));

        Report report = job.run();

        assertThat(report.rows()).isEqualTo(new RowCounts(3, 2, 1, 0, 0, 0));
        applyChanges(wide.source, buildRowDelete(100));
        wide.assertEqualTables(report);
    }

    @Test
    void rejectsSourceWithoutStreamAndWindowBeforeStreamWasEnabled() {
        createTable(wide.source, table -> table.setStreamSpecification(new StreamSpecification(false)));
        Instant from = wide.environment.emulator.now();
        TestEnvironment.assertFailed(createSchedule().run(), "NoStream", "Enable Stream", "UpdateTable");
        assertThat(wide.environment.countWriteRequests()).isZero();
        wide.environment.advanceClock(Duration.ofMinutes(1));
        UpdateTableRequest enableStream = new UpdateTableRequest(TestEnvironment.TABLE);
        enableStream.setStreamSpecification(new StreamSpecification(true, 24));
        wide.source.updateTable(enableStream);

        TestEnvironment.assertFailed(wide.createWindowJob(from).run(), "OutsideRetention", "enabled only at");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failsOnRowsDeletedInStreamGapUntilRepaired(boolean trimmed) {
        wide.fillSource(60);
        TestJob job = createSchedule();
        job.run();
        applyChanges(
                wide.source,
                buildRowDelete(3),
                buildRowDelete(50),
                buildRowUpdate(4).put("more", toIntegerValue(1)));
        if (trimmed) {
            wide.environment.advanceClock(Duration.ofHours(25));
        } else {
            wide.environment.emulator.recreateStream("source", TestEnvironment.TABLE);
        }
        TestEnvironment.assertFailed(job.run(), trimmed ? "StreamLost" : "TableChanged");
        job = job.withEdits("rerun: 1");

        TestEnvironment.assertFailed(job.run(), "DeletedRowsRemain", "2 rows", "repair: true");

        assertThat(job.listRowIssues())
                .extracting(issue -> issue.key().primaryKey().get("seq"))
                .containsExactlyInAnyOrder(3, 50);
        TestEnvironment.assertFailed(job.run(), "DeletedRowsRemain");
        assertThat(wide.compareTables().extra()).isEqualTo(2);
        wide.assertEqualTables(job.withEdits("verify: true", "repair: true").run());
        assertThat(job.listRowIssues()).isEmpty();
    }
}
