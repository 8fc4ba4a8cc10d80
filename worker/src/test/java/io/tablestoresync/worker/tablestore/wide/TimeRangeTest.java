package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.BASE_VERSION;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.applyChanges;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowDelete;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowPut;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowUpdate;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.toIntegerValue;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** A run with source.timeRange changes only the versions in that range. */
@Execution(ExecutionMode.CONCURRENT)
class TimeRangeTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @ParameterizedTest
    @ValueSource(strings = {"Upsert", "Merge"})
    void keepsCellsOfAdjacentRangeInFullCopy(String mode) {
        createTable(wide.source, table -> table.getTableOptions().setAllowUpdate(false));
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION)
                        .addColumn("a", toIntegerValue(2), BASE_VERSION + 10)
                        .addColumn("b", toIntegerValue(3), BASE_VERSION));
        String target = "{target: {writeMode: %s}, verify: true}".formatted(mode);

        assertSucceeded(wide.createJob(formatRange(0, 10), target).run());

        wide.assertEqualTables(
                wide.createJob(formatRange(10, 20), target).withName("second").run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"verify: true", "{mode: Verify, repair: true}"})
    void replacesOnlyVersionsInRange(String yaml) {
        createTables();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION + 1));
        applyChanges(
                wide.target,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(7), BASE_VERSION + 10)
                        .addColumn("a", toIntegerValue(8), BASE_VERSION + 2)
                        .addColumn("b", toIntegerValue(9), BASE_VERSION)
                        .addColumn("c", toIntegerValue(9), BASE_VERSION - 1));

        assertSucceeded(wide.createJob(formatRange(0, 10), yaml).run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@10=7", "a@1=1", "c@-1=9")));
    }

    @Test
    void mergeDeletesNewerTargetVersionInRange() {
        createTables();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION + 1));
        applyChanges(
                wide.target,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(7), BASE_VERSION - 1)
                        .addColumn("a", toIntegerValue(8), BASE_VERSION + 2)
                        .addColumn("own", toIntegerValue(9), BASE_VERSION));

        assertSucceeded(wide.createJob(formatRange(0, 10), "{target: {writeMode: Merge}, verify: true}")
                .run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@1=1", "a@-1=7", "own@0=9")));
    }

    @ParameterizedTest
    @CsvSource({"Upsert, 1", "Upsert, 1000", "Merge, 1", "Merge, 1000"})
    void keepsCellsOutsideRangeWhenReplayingChanges(String mode, int pageRows) {
        createTables();
        for (int key = 1; key <= 5; key++) {
            applyChanges(wide.source, buildRowPut(key).addColumn("a", toIntegerValue(1), BASE_VERSION));
            applyChanges(
                    wide.target,
                    buildRowPut(key)
                            .addColumn("a", toIntegerValue(1), BASE_VERSION)
                            .addColumn("a", toIntegerValue(9), BASE_VERSION - 1));
        }
        applyChanges(wide.target, buildRowPut(6).addColumn("a", toIntegerValue(1), BASE_VERSION));
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowUpdate(1).put("b", toIntegerValue(2), BASE_VERSION + 1),
                buildRowUpdate(2).deleteColumns("a"),
                buildRowDelete(3),
                buildRowDelete(4),
                buildRowPut(4).addColumn("b", toIntegerValue(3), BASE_VERSION),
                buildRowPut(5).addColumn("a", toIntegerValue(4), BASE_VERSION + 10),
                buildRowDelete(6));
        wide.environment.emulator.configure(settings -> settings.pageRows(pageRows));

        assertSucceeded(wide.createWindowJob(
                        from,
                        formatRange(0, 10),
                        "{unlistedFields: Drop, fields: [{name: a}, {name: b}], verify: true}",
                        "target: {writeMode: %s}".formatted(mode))
                .run());

        assertThat(wide.readTargetCells())
                .isEqualTo(Map.of(
                        1L, List.of("a@0=1", "a@-1=9", "b@1=2"),
                        2L, List.of("a@-1=9"),
                        3L, List.of("a@-1=9"),
                        4L, List.of("a@-1=9", "b@0=3"),
                        5L, List.of("a@-1=9")));
    }

    @Test
    void replacesOlderVersionInOneWrite() {
        createTables();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(2), BASE_VERSION + 1));
        applyChanges(wide.target, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));

        wide.assertEqualTables(wide.createJob(formatRange(0, 10)).run());

        assertThat(wide.countRowsSent()).isEqualTo(1);
    }

    @Test
    void keepsCellsOutsideRangeInOrphanRowScan() {
        createTables();
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION),
                buildRowPut(2).addColumn("a", toIntegerValue(2), BASE_VERSION));
        TestJob job = wide.createJob(formatRange(0, 10), "{mode: Incremental, settleTime: 1ms}")
                .withSchedule("* * * * *", null);
        assertSucceeded(job.run());
        applyChanges(wide.target, buildRowUpdate(1).put("a", toIntegerValue(9), BASE_VERSION - 1));
        applyChanges(wide.source, buildRowDelete(1), buildRowDelete(2));
        wide.environment.advanceClock(Duration.ofHours(25));
        assertFailed(job.run(), "StreamLost");

        assertFailed(job.withEdits("rerun: 1").run(), "DeletedRowsRemain");
        assertSucceeded(job.withEdits("rerun: 1")
                .withEdits("{verify: true, repair: true}")
                .run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@-1=9")));
    }

    @Test
    void insertOnlyVerifiesKeptRowWithoutVersionsInRange() {
        createTables();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));
        applyChanges(wide.target, buildRowPut(1).addColumn("a", toIntegerValue(9), BASE_VERSION - 1));

        Report report = wide.createJob(formatRange(0, 10), "{target: {writeMode: InsertOnly}, verify: true}")
                .run();

        assertThat(assertSucceeded(report).rows().kept()).isEqualTo(1);
    }

    @Test
    void verifiesRowWhoseCellsInRangeAreAllDropped() {
        createTables();
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION),
                buildRowPut(2).addColumn("b", toIntegerValue(2), BASE_VERSION));

        assertSucceeded(wide.createJob(formatRange(0, 10), "{unlistedFields: Drop, fields: [{name: a}], verify: true}")
                .run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@0=1"), 2L, List.of()));
    }

    @ParameterizedTest
    @ValueSource(strings = {"allowUpdate", "updateFullRow"})
    void rejectsTargetThatCannotKeepOtherVersions(String option) {
        wide.fillSource(1);
        createTable(wide.target, table -> {
            table.getTableOptions().setAllowUpdate(!option.equals("allowUpdate"));
            table.getTableOptions().setUpdateFullRow(option.equals("updateFullRow"));
        });

        assertFailed(wide.createJob(formatRange(0, 10)).run(), "IncompatibleTarget", option, "source.timeRange");
        assertThat(wide.environment.countWriteRequests()).isZero();
    }

    private void createTables() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> {});
    }

    private static String formatRange(long fromOffsetMillis, long toOffsetMillis) {
        return "source: {timeRange: {from: '%s', to: '%s'}}"
                .formatted(
                        Instant.ofEpochMilli(BASE_VERSION + fromOffsetMillis),
                        Instant.ofEpochMilli(BASE_VERSION + toOffsetMillis));
    }
}
