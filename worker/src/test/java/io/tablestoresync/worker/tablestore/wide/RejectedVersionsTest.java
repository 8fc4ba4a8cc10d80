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

import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Targets that reject the versions of source cells, and allow: [NewVersions]. */
@Execution(ExecutionMode.CONCURRENT)
class RejectedVersionsTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private static final String NEW_VERSIONS = "{target: {allow: [NewVersions]}, verify: true}";

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void countsInvalidRowsOfIndexedTargetAsRejected(boolean badVersionsFailRequest) {
        wide.environment.emulator.configure(
                settings -> settings.indexesRestrictWrites(false).badVersionsFailRequest(badVersionsFailRequest));
        createTablesWithIndexedTarget();
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("typed", toIntegerValue(1)),
                buildRowPut(2).addColumn("typed", toIntegerValue(2)));

        Report report = wide.createJob("errorLimit: {unlimited: true}").run();

        assertThat(assertSucceeded(report).rows()).isEqualTo(new RowCounts(2, 0, 0, 2, 0, 0));
        assertThat(wide.readTargetCells()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failsWhenIndexedTargetRejectsVersionOfSingleRow(boolean badVersionsFailRequest) {
        wide.environment.emulator.configure(settings -> settings.badVersionsFailRequest(badVersionsFailRequest));
        createTablesWithIndexedTarget();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1)));

        assertFailed(wide.createJob("errorLimit: {unlimited: true}").run(), "OldVersionsRefused", "NewVersions");
        assertThat(wide.readTargetCells()).isEmpty();
    }

    @Test
    void dryRunPredictsWhetherAnIndexedTargetRejectsVersions() {
        createTablesWithIndexedTarget();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1)));

        assertFailed(wide.createJob("dryRun: true").run(), "OldVersionsRefused", "secondary index", "NewVersions");
        wide.environment.emulator.configure(settings -> settings.indexesRestrictWrites(false));
        assertThat(wide.createJob("dryRun: true").run().phase()).isEqualTo(Phase.PLANNED);
        assertThat(wide.createJob("dryRun: true", NEW_VERSIONS)
                        .run()
                        .tables()
                        .get(0)
                        .notes())
                .singleElement()
                .asString()
                .contains("time of their write");
        assertThat(wide.readTargetCells()).isEmpty();
    }

    @Test
    void dryRunPredictsRejectionByVersionOffset() {
        createTablesWithDefaultVersionOffset();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));

        assertFailed(wide.createJob("dryRun: true").run(), "OldVersionsRefused", "allow: [NewVersions]");
    }

    @Test
    void acceptsVersionsNearExpiryWhenOffsetCoversTimeToLive() {
        createTable(wide.source, table -> table.setTableOptions(new TableOptions(86_400, 1)));
        createTable(wide.target, table -> table.setTableOptions(new TableOptions(86_400, 1)));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1)));
        wide.environment.advanceClock(Duration.ofMinutes(23 * 60 + 30));

        assertThat(wide.assertEqualTables(wide.createJob().run())).isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"Upsert", "Merge", "InsertOnly"})
    void writesNewestValuesWithNewVersions(String mode) {
        createTablesWithDefaultVersionOffset();
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION)
                        .addColumn("a", toIntegerValue(2), BASE_VERSION + 1));
        TestJob job = wide.createJob(NEW_VERSIONS, "target: {writeMode: %s}".formatted(mode));

        assertSucceeded(job.run());

        assertThat(formatTargetValues()).isEqualTo("{1=[a=2]}");
        assertSucceeded(job.withEdits("mode: Verify").withName("verify").run());
    }

    @Test
    void mergeDeletesFutureVersionThatHidesNewVersion() {
        createTablesWithDefaultVersionOffset();
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));
        applyChanges(
                wide.target,
                buildRowPut(1)
                        .addColumn(
                                "a",
                                toIntegerValue(9),
                                wide.environment
                                        .emulator
                                        .now()
                                        .plus(Duration.ofHours(5))
                                        .toEpochMilli()));

        assertSucceeded(
                wide.createJob(NEW_VERSIONS, "target: {writeMode: Merge}").run());

        assertThat(formatTargetValues()).isEqualTo("{1=[a=1]}");
    }

    @Test
    void replicatesChangesWithNewVersionsAcrossRuns() {
        createTablesWithDefaultVersionOffset();
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("a", toIntegerValue(1)),
                buildRowPut(2).addColumn("a", toIntegerValue(2)));
        TestJob job = wide.createJob(NEW_VERSIONS, "{mode: Incremental, settleTime: 1ms}")
                .withSchedule("* * * * *", null);
        assertSucceeded(job.run());
        applyChanges(
                wide.source,
                buildRowUpdate(1).put("a", toIntegerValue(3), BASE_VERSION).put("b", toIntegerValue(4), BASE_VERSION),
                buildRowDelete(2));

        assertSucceeded(job.run());

        assertThat(formatTargetValues()).isEqualTo("{1=[a=1, b=4]}");
    }

    @Test
    void keepsCellsOfAdjacentRangeWithNewVersions() {
        createTablesWithDefaultVersionOffset();
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION - 1)
                        .addColumn("b", toIntegerValue(2), BASE_VERSION));
        String secondRange = "source: {timeRange: {from: '%s'}}".formatted(Instant.ofEpochMilli(BASE_VERSION));

        assertSucceeded(
                wide.createJob(NEW_VERSIONS, secondRange.replace("from", "to")).run());
        assertSucceeded(
                wide.createJob(NEW_VERSIONS, secondRange).withName("second").run());

        assertThat(formatTargetValues()).isEqualTo("{1=[a=1, b=2]}");
        assertFailed(
                wide.createWindowJob(wide.environment.emulator.now(), NEW_VERSIONS, secondRange)
                        .withName("stream")
                        .run(),
                "RowDeletes",
                "source.timeRange");
    }

    @Test
    void keepsVersionsInCreatedTarget() {
        createTable(wide.source, table -> {});
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION)
                        .addColumn("a", toIntegerValue(2), BASE_VERSION + 1));

        wide.assertEqualTables(wide.createJob(NEW_VERSIONS).run());
        wide.assertEqualTables(wide.createJob(NEW_VERSIONS).withName("second").run());
    }

    private String formatTargetValues() {
        return wide.readTargetCells().toString().replaceAll("@-?\\d+", "");
    }

    private void createTablesWithDefaultVersionOffset() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> table.setTableOptions(new TableOptions(-1, 3)));
    }

    private void createTablesWithIndexedTarget() {
        createTable(wide.source, table -> table.getTableOptions().setMaxVersions(1));
        IndexMeta index = new IndexMeta("by_region");
        index.addPrimaryKeyColumn("region");
        createTable(wide.target, table -> {
            table.getTableOptions().setMaxVersions(1);
            table.getTableMeta().addDefinedColumn("typed", DefinedColumnType.STRING);
            table.addIndex(index);
        });
    }
}
