package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.MultiTableEnvironment.formatTableStates;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.TableNames;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import java.time.Duration;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Selection of tables by {@code source.tables}, and naming of their targets. */
@Execution(ExecutionMode.CONCURRENT)
class TableSelectionTest {
    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;

    @Test
    void copiesBothKindsByPatternUnderNewNamesAndVerifiesThem() {
        multiTable.createTimeSeriesSource("dev_cpu", 40);
        multiTable.createWideSource("dev_orders", 30);
        multiTable.createWideSource("dev_orders_tmp", 1);
        multiTable.createWideSource("other", 1);

        Report report = assertSucceeded(multiTable
                .createJob(
                        "include: ['dev_*'], exclude: ['*_tmp']",
                        "target: {table: '${table}_v2', rename: [{from: '^dev_', to: prd_}]}",
                        "verify: true")
                .run());

        assertThat(multiTable.listTargetTables()).containsExactly("prd_cpu_v2", "prd_orders_v2");
        assertThat(multiTable.areTimeSeriesTablesEqual("dev_cpu", "prd_cpu_v2")).isTrue();
        assertThat(multiTable.areWideTablesEqual("dev_orders", "prd_orders_v2")).isTrue();
        assertThat(report.rows()).isEqualTo(new RowCounts(70, 70, 0, 0, 0, 0));
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
        assertThat(report.tables())
                .extracting(table -> table.target() + " " + table.rows() + " " + table.created())
                .containsExactly("prd_cpu_v2 40 true", "prd_orders_v2 30 true");
        assertThat(report.tableCounts()).isEqualTo(new TableCounts(2, 0, 0, 2, 0, 0, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void excludesIndexesAndStateTablesFromAnyListing(boolean listsAllTables) {
        environment.emulator.configure(settings -> settings.listsIndexTables(listsAllTables)
                .listsLastpointIndexes(listsAllTables)
                .listsTimeseriesTables(listsAllTables));
        MultiTableEnvironment.createWideTable(multiTable.wide.source, "excluded", request -> {
            request.getTableMeta().addDefinedColumn("n", DefinedColumnType.INTEGER);
            IndexMeta index = new IndexMeta("by_n");
            index.addPrimaryKeyColumn("n");
            request.addIndex(index);
        });
        CreateTimeseriesTableRequest cpu = new CreateTimeseriesTableRequest(new TimeseriesTableMeta("cpu"));
        cpu.addLastpointIndex(new CreateTimeseriesTableRequest.LastpointIndex("cpu_last"));
        environment.source.createTimeseriesTable(cpu);
        multiTable.createWideSource("orders", 2);
        multiTable.createWideSource(MultiTableEnvironment.STATE_TABLE, 2);

        assertThat(formatTableStates(multiTable
                        .createJob("include: ['*'], exclude: [excluded]")
                        .run()))
                .containsExactly("cpu Succeeded", "orders Succeeded");
    }

    @Test
    void excludesOwnTargetsAndChangeLogsInSameInstance() {
        multiTable.createWideSource("a", 3);
        multiTable.createWideSource("b", 3);
        TestJob job = multiTable
                .createWildcardJob("target: {dataSource: hangzhou, table: '${table}_copy', changeLog: '${table}_log'}")
                .withSchedule("0 * * * *", null);
        assertSucceeded(job.run());
        multiTable.dropSourceTable("b");

        assertThat(formatTableStates(job.run())).containsExactly("b TableDropped", "a Succeeded");

        assertThat(formatTableStates(job.withName("stateless")
                        .withEdits("source: {tables: {exclude: ['b*']}}")
                        .run()))
                .containsExactly("a Succeeded");
        assertThat(MultiTableEnvironment.listTables(multiTable.wide.source))
                .containsExactly("a", "a_copy", "a_log", "b_copy", "b_log");
    }

    @Test
    void excludesTargetsOfEarlierSlots() {
        multiTable.createWideSource("a", 3);
        TestJob job = multiTable
                .createWildcardJob(
                        "mode: Full",
                        "timeZone: UTC",
                        "parameters: {day: '$[yyyymmdd]'}",
                        "target: {dataSource: hangzhou, table: '${table}_${day}'}")
                .withSchedule("0 0 * * *", multiTable.advanceClockToMidday().minus(Duration.ofDays(2)));
        assertSucceeded(job.run());
        environment.advanceClock(Duration.ofDays(1));

        assertThat(formatTableStates(job.run())).containsExactly("a Succeeded");
        assertThat(MultiTableEnvironment.listTables(multiTable.wide.source)).hasSize(4);
    }

    @Test
    void copiesWideTablesAndReportsUnsupportedTimeSeriesApi() {
        multiTable.createWideSource("orders", 3);
        environment.inject(call -> call.getOperation().contains("Timeseries")
                ? Outcome.error(400, "OTSParameterInvalid", "Unsupported operation.")
                : Outcome.pass());

        TestJob job = multiTable.createWildcardJob().withSchedule("0 * * * *", null);
        assertThat(assertSucceeded(job.run()).message()).contains("1 table", "Time series tables were not listed");

        multiTable.dropSourceTable("orders");
        assertThat(formatTableStates(assertSucceeded(job.run()))).containsExactly("orders TableDropped");
    }

    @Test
    void requiresListPermissionOnlyForPatterns() {
        multiTable.createWideSource("orders", 3);
        multiTable.createTimeSeriesSource("cpu", 3);
        multiTable.denyOperation("ListTimeseriesTable", "");
        assertFailed(multiTable.createWildcardJob().run(), "PermissionDenied", "ots:ListTimeseriesTable");
        multiTable.denyOperation("ListTable", "");

        assertFailed(multiTable.createWildcardJob().run(), "PermissionDenied", "ots:ListTable");
        assertThat(formatTableStates(
                        multiTable.createJob("include: [orders, cpu]").run()))
                .containsExactly("cpu Succeeded", "orders Succeeded");
    }

    @Test
    void rejectsInvalidSelectionBeforeAnyWrite() {
        multiTable.createWideSource("a_ok", 1);
        multiTable.createWideSource("b_1", 1);
        multiTable.createTimeSeriesSource("cpu", 1);

        assertFailed(multiTable.createJob("include: ['A*']").run(), "NoTablesMatch", "among 3");
        assertFailed(multiTable.createJob("include: [a_ok, typo]").run(), "TableNotFound", "no table typo");
        assertFailed(
                multiTable
                        .createWildcardJob("target: {rename: [{from: '^._', to: ''}]}")
                        .run(),
                "InvalidTableName",
                "b_1 would be '1'");
        assertFailed(
                multiTable
                        .createWildcardJob("target: {table: '${table}" + "x".repeat(130) + "'}")
                        .run(),
                "InvalidTableName",
                "cpu",
                "128");
        assertFailed(
                multiTable
                        .createWildcardJob(
                                "target: {rename: [{from: cpu, to: " + MultiTableEnvironment.STATE_TABLE + "}]}")
                        .run(),
                "InvalidTableName",
                "is the state table");
        assertFailed(
                multiTable
                        .createWildcardJob("mode: Continuous", "target: {changeLog: b_1}")
                        .run(),
                "InvalidTableName",
                "change log of a_ok");
        assertThat(multiTable.listWriteRequests()).isEmpty();
    }

    @Test
    void rejectsTooManyTablesWithoutDescribingAny() {
        IntStream.rangeClosed(0, TableNames.MAX_TABLES).forEach(index -> multiTable.createWideSource("t" + index, 0));

        assertFailed(multiTable.createWildcardJob().run(), "TooManyTables", "1001 tables");
        assertThat(environment.countRequests("source/DescribeTable")).isZero();
    }
}
