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
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Merge in a stream mode applies every source change and keeps the columns of the target. */
@Execution(ExecutionMode.CONCURRENT)
class MergeStreamTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private static final String LISTED_COLUMNS =
            "{target: {writeMode: Merge}, unlistedFields: Drop, fields: [{name: a}, {name: c, sourceField: b}]}";

    @BeforeEach
    void createTables() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> {});
    }

    @ParameterizedTest
    @ValueSource(strings = {"dryRun: false", "dryRun: true", "source: {table: null, tables: {include: [cpu]}}"})
    void rejectsUnlistedColumnsBeforeAnyWrite(String yaml) {
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(wide.source, buildRowDelete(1));

        Report report =
                wide.createWindowJob(from, "target: {writeMode: Merge}", yaml).run();

        assertThat(report.phase()).isEqualTo(Phase.FAILED);
        assertThat(report.toString()).contains("unlistedFields: Drop", "allow: [RowDeletes]");
        assertThat(wide.countRowsSent()).isZero();
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 1000})
    void deletesOnlyListedColumns(int pageRows) {
        for (int key = 1; key <= 4; key++) {
            applyChanges(
                    wide.source,
                    buildRowPut(key)
                            .addColumn("a", toIntegerValue(1), BASE_VERSION)
                            .addColumn("b", toIntegerValue(2), BASE_VERSION));
        }
        assertSucceeded(wide.createJob(LISTED_COLUMNS).withName("load").run());
        IntStream.rangeClosed(1, 3)
                .forEach(key ->
                        applyChanges(wide.target, buildRowUpdate(key).put("own", toIntegerValue(9), BASE_VERSION)));
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowDelete(1),
                buildRowDelete(2),
                buildRowPut(2).addColumn("a", toIntegerValue(3), BASE_VERSION + 1),
                buildRowPut(3).addColumn("b", toIntegerValue(4), BASE_VERSION),
                buildRowDelete(4),
                buildRowDelete(5));
        wide.environment.emulator.configure(settings -> settings.pageRows(pageRows));

        Report report =
                wide.createWindowJob(from, LISTED_COLUMNS, "verify: true").run();

        assertThat(assertSucceeded(report).rows()).isEqualTo(new RowCounts(6, 6, 0, 0, 0, 0));
        assertThat(wide.readTargetCells())
                .isEqualTo(Map.of(
                        1L, List.of("own@0=9"), 2L, List.of("a@1=3", "own@0=9"), 3L, List.of("c@0=4", "own@0=9")));
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
    }

    @Test
    void keepsTargetColumnsInOrphanRowScan() {
        IntStream.rangeClosed(1, 3)
                .forEach(key -> applyChanges(
                        wide.source,
                        buildRowPut(key)
                                .addColumn("a", toIntegerValue(1), BASE_VERSION)
                                .addColumn("b", toIntegerValue(2), BASE_VERSION)));
        TestJob job = wide.createJob(LISTED_COLUMNS, "{mode: Incremental, settleTime: 1ms}")
                .withSchedule("* * * * *", null);
        assertSucceeded(job.run());
        applyChanges(
                wide.target,
                buildRowUpdate(1).put("own", toIntegerValue(9), BASE_VERSION),
                buildRowPut(7).addColumn("own", toIntegerValue(9), BASE_VERSION));
        applyChanges(
                wide.source,
                buildRowDelete(1),
                buildRowDelete(2),
                buildRowUpdate(3).deleteColumns("b"));
        wide.environment.advanceClock(Duration.ofHours(25));
        assertFailed(job.run(), "StreamLost");

        assertFailed(job.withEdits("rerun: 1").run(), "DeletedRowsRemain");
        assertSucceeded(job.withEdits("rerun: 1")
                .withEdits("{verify: true, repair: true}")
                .run());

        assertThat(wide.readTargetCells())
                .isEqualTo(Map.of(1L, List.of("own@0=9"), 3L, List.of("a@0=1"), 7L, List.of("own@0=9")));
    }

    @Test
    void appliesUpdateThatNewerTargetVersionWouldHide() {
        applyChanges(wide.source, buildRowPut(2).addColumn("a", toIntegerValue(5), BASE_VERSION + 5));
        applyChanges(
                wide.target,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(8), BASE_VERSION + 5)
                        .addColumn("own", toIntegerValue(9), BASE_VERSION),
                buildRowPut(2).addColumn("a", toIntegerValue(5), BASE_VERSION + 5));
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(
                wide.source,
                buildRowUpdate(1).put("a", toIntegerValue(1), BASE_VERSION),
                buildRowUpdate(2).put("a", toIntegerValue(2), BASE_VERSION));

        assertSucceeded(wide.createWindowJob(from, "target: {writeMode: Merge, allow: [RowDeletes]}")
                .run());

        assertThat(wide.readTargetCells())
                .isEqualTo(Map.of(1L, List.of("a@0=1", "own@0=9"), 2L, List.of("a@5=5", "a@0=2")));
    }
}
