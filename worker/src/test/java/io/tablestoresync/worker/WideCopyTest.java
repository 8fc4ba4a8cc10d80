package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.BASE_VERSION;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.applyChanges;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowDelete;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowPut;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowUpdate;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.describeTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.toIntegerValue;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.DescribeTableResponse;
import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class WideCopyTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @Test
    void keepsEveryColumnTypeAndVersionAcrossSplitsAndEmptyPages() {
        wide.fillSource(300);
        wide.environment.emulator.configure(settings -> settings.emptyPageEvery(3));
        applyChanges(
                wide.source,
                buildRowPut(1000),
                buildRowPut(1001)
                        .addColumn("v", ColumnValue.fromString(""), BASE_VERSION)
                        .addColumn("v", ColumnValue.fromDouble(-0.0), BASE_VERSION + 1)
                        .addColumn("v", ColumnValue.fromBinary(new byte[] {0, -1}), BASE_VERSION + 2)
                        .addColumn("w", ColumnValue.fromString("😀\0\n"), 0));

        Report report = wide.createJob("verify: true").run();

        assertThat(wide.assertEqualTables(report)).isEqualTo(302);
        assertThat(report.rows()).isEqualTo(new RowCounts(302, 302, 0, 0, 0, 0));
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
    }

    @Test
    void repairsLostVersionInRowThatSpansResponses() {
        wide.fillSource(40);
        RowUpdateChange large = buildRowUpdate(5);
        IntStream.range(0, 60)
                .forEach(column -> large.put("c" + column, ColumnValue.fromString("x".repeat(2000)), BASE_VERSION));
        applyChanges(wide.source, large);
        wide.createJob().run();
        wide.environment.emulator.configure(settings -> settings.pageBytes(40_000));
        applyChanges(
                wide.target,
                buildRowUpdate(5).deleteColumns("c59"),
                buildRowUpdate(2)
                        .put("load", ColumnValue.fromDouble(1), BASE_VERSION)
                        .deleteColumns("jobs"),
                buildRowDelete(7),
                buildRowPut(77));
        TestJob verify = wide.createJob("mode: Verify").withName("verify");

        Report verifyReport = verify.run();

        TestEnvironment.assertFailed(verifyReport, "VerificationFailed");
        assertThat(verifyReport.verification()).isEqualTo(new Verification(1, 2, 1, 0, 0));
        assertThat(verify.listRowIssues())
                .extracting(
                        issue -> issue.kind() + " " + issue.key().primaryKey().get("seq"))
                .containsExactlyInAnyOrder("Different 5", "Different 2", "Missing 7", "Extra 77");
        assertThat(assertSucceeded(verify.withEdits("repair: true", "target: {allow: [ExtraRows]}")
                                .run())
                        .verification())
                .isEqualTo(new Verification(0, 0, 1, 0, 3));
        applyChanges(wide.target, buildRowDelete(77));
        assertThat(wide.compareTables().isEqual()).isTrue();
    }

    @Test
    void appliesKeyRangeAndSplitPoints() {
        wide.fillSource(400);

        Report report = wide.createJob(
                        "source: {keyRange: {from: [device-0000001, 90], to: [device-0000003]}, splitPoints: [device-0000002, a, z]}",
                        "verify: true")
                .run();

        assertThat(assertSucceeded(report).rows().written()).isEqualTo(110);
        assertThat(wide.compareTables().missing()).isEqualTo(290);
        assertThat(wide.environment.countRequests("source/ComputeSplitPointsBySize"))
                .isZero();
        TestEnvironment.assertFailed(
                wide.createJob("source: {keyRange: {from: [a, ten]}}")
                        .withName("b")
                        .run(),
                "InvalidSpec",
                "'ten'",
                "seq");
        TestEnvironment.assertFailed(
                wide.createJob("source: {keyRange: {from: [b], to: [a]}}")
                        .withName("c")
                        .run(),
                "InvalidSpec",
                "keyRange");
        TestEnvironment.assertFailed(
                wide.createJob("source: {measurement: m}").withName("d").run(), "InvalidSpec", "measurement");
    }

    @Test
    void selectsVersionsByTimeRange() {
        createTable(wide.source, table -> {});
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION - 1)
                        .addColumn("a", toIntegerValue(2), BASE_VERSION)
                        .addColumn("b", toIntegerValue(3), BASE_VERSION + 1000),
                buildRowPut(2).addColumn("a", toIntegerValue(4), BASE_VERSION - 1));

        assertSucceeded(wide.createJob(
                        "source: {timeRange: {from: '%s', to: '%s'}}"
                                .formatted(
                                        Instant.ofEpochMilli(BASE_VERSION), Instant.ofEpochMilli(BASE_VERSION + 1000)),
                        "verify: true")
                .run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@0=2")));
    }

    @Test
    void createsTargetFromSourceSchemaAndKeepsAutoIncrementValues() {
        TableMeta meta = new TableMeta(TestEnvironment.TABLE);
        meta.addPrimaryKeyColumn("device", PrimaryKeyType.STRING);
        meta.addAutoIncrementPrimaryKeyColumn("seq");
        meta.addPrimaryKeyColumn("a", PrimaryKeyType.STRING);
        meta.addPrimaryKeyColumn("b", PrimaryKeyType.BINARY);
        meta.addDefinedColumn("region", DefinedColumnType.STRING);
        IndexMeta index = new IndexMeta("cpu_by_region");
        index.addPrimaryKeyColumn("region");
        wide.source.createTable(new CreateTableRequest(meta, new TableOptions(-1, 1), List.of(index)));
        for (int row = 0; row < 3; row++) {
            applyChanges(
                    wide.source,
                    new RowPutChange(
                                    TestEnvironment.TABLE,
                                    PrimaryKeyBuilder.createPrimaryKeyBuilder()
                                            .addPrimaryKeyColumn("device", PrimaryKeyValue.fromString("d"))
                                            .addPrimaryKeyColumn("seq", PrimaryKeyValue.AUTO_INCREMENT)
                                            .addPrimaryKeyColumn("a", PrimaryKeyValue.fromString(""))
                                            .addPrimaryKeyColumn("b", PrimaryKeyValue.fromBinary(new byte[] {-1}))
                                            .build())
                            .addColumn("region", ColumnValue.fromString("cn")));
        }

        Report report = wide.createJob().run();
        Report other = wide.createJob("target: {table: history, create: {maxVersions: 5}}")
                .withName("history")
                .run();

        assertThat(wide.assertEqualTables(report)).isEqualTo(3);
        DescribeTableResponse created = describeTable(wide.target, TestEnvironment.TABLE);
        assertThat(created.getTableMeta().getPrimaryKeyList()).noneMatch(PrimaryKeySchema::hasOption);
        assertThat(created.getTableMeta().getDefinedColumnsList()).isEqualTo(meta.getDefinedColumnsList());
        assertThat(created.getIndexMeta()).extracting(IndexMeta::getIndexName).containsExactly("cpu_by_region");
        assertThat(report.tables().get(0).notes()).singleElement().asString().contains("seq", "plain integer");
        assertThat(describeTable(wide.target, "history").getTableOptions().getMaxVersions())
                .isEqualTo(5);
        assertThat(other.tables().get(0).notes()).anyMatch(note -> note.contains("cpu_by_region was not created"));
        TestEnvironment.assertFailed(
                wide.createJob("source: {dataSource: shanghai}", "target: {dataSource: hangzhou}")
                        .withName("back")
                        .run(),
                "IncompatibleTarget",
                "renumbered");
    }

    @Test
    void createsIndexLastAndDiscardsVersionsOnlyIfAllowed() {

        IndexMeta index = new IndexMeta("by_region");
        index.addPrimaryKeyColumn("region");
        createTable(wide.source, table -> {
            table.getTableOptions().setMaxVersions(1);
            table.addIndex(index);
        });
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("a", toIntegerValue(1)),
                buildRowPut(2).addColumn("a", toIntegerValue(2)));
        TestJob job = wide.createJob(
                        "mode: Incremental", "settleTime: 1ms", "errorLimit: {unlimited: true}", "verify: true")
                .withSchedule("* * * * *", null);
        wide.assertEqualTables(wide.createJob().withName("load").run());
        assertThat(describeTable(wide.target, TestEnvironment.TABLE).getIndexMeta())
                .hasSize(1);
        Report replicatedReport = job.withName("replicated")
                .withEdits("target: {table: replicated}")
                .run();
        assertThat(assertSucceeded(replicatedReport).tables().get(0).notes())
                .singleElement()
                .asString()
                .contains("by_region was not created");
        applyChanges(
                wide.source,
                buildRowUpdate(1).put("a", toIntegerValue(3)),
                buildRowUpdate(2).put("b", toIntegerValue(4)));

        TestEnvironment.assertFailed(job.run(), "OldVersionsRefused", "secondary index", "NewVersions");

        job = job.withEdits("target: {allow: [NewVersions]}");
        assertSucceeded(job.run());
        applyChanges(wide.source, buildRowUpdate(2).deleteColumns("a"));
        assertSucceeded(job.run());
        assertThat(wide.readTargetCells().toString().replaceAll("@\\d+", "")).isEqualTo("{1=[a=3], 2=[b=4]}");
    }

    @Test
    void preservesVersionsIfIndexedTargetAcceptsThem() {
        wide.environment.emulator.configure(settings -> settings.indexesRestrictWrites(false));
        IndexMeta index = new IndexMeta("by_region");
        index.addPrimaryKeyColumn("region");
        createTable(wide.source, table -> table.getTableOptions().setMaxVersions(1));
        createTable(wide.target, table -> {
            table.getTableOptions().setMaxVersions(1);
            table.addIndex(index);
        });
        wide.fillSource(5);

        wide.assertEqualTables(wide.createJob().run());
    }

    @Test
    void detectsUnwritableOldVersionsBeforeAnyWrite() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> table.setTableOptions(new TableOptions(-1, 3)));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1)));
        wide.assertEqualTables(wide.createJob().run());

        applyChanges(wide.source, buildRowPut(2).addColumn("a", toIntegerValue(1), BASE_VERSION));
        TestEnvironment.assertFailed(
                wide.createJob().withName("later").run(), "OldVersionsRefused", "1d", "9223372036854");
        assertThat(wide.countRowsSent()).isEqualTo(1);
    }

    @Test
    void detectsUnwritableFutureVersionsBeforeAnyWrite() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> table.setTableOptions(new TableOptions(-1, 3)));
        long futureVersion =
                wide.environment.emulator.now().plus(Duration.ofDays(2)).toEpochMilli();
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("a", toIntegerValue(1)),
                buildRowPut(2).addColumn("a", toIntegerValue(2), futureVersion));

        TestEnvironment.assertFailed(wide.createJob().run(), "OldVersionsRefused", "1d");
        assertThat(wide.countRowsSent()).isZero();
    }

    @Test
    void rejectsIncompatibleKeyColumnTypeOrUpdateOptionBeforeAnyWrite() {
        wide.fillSource(1);
        MultiTableEnvironment.createWideTable(wide.target, "keyed", table -> {});
        CreateTableRequest typed = WideSampleData.buildCreateRequest("typed");
        typed.getTableMeta().addDefinedColumn("jobs", DefinedColumnType.INTEGER);
        wide.target.createTable(typed);
        createTable(wide.target, table -> table.getTableOptions().setAllowUpdate(false));

        TestEnvironment.assertFailed(
                wide.createJob("target: {table: keyed}").run(), "IncompatibleTarget", "(id string)");
        TestEnvironment.assertFailed(
                wide.createJob("target: {table: typed}", "fields: [{name: jobs, sourceField: region}]")
                        .run(),
                "IncompatibleTarget",
                "column jobs");
        TestEnvironment.assertFailed(
                wide.createJob("target: {writeMode: Merge}").run(), "IncompatibleTarget", "allow updates");
        assertThat(wide.environment.countWriteRequests()).isZero();
    }

    @Test
    void retriesFailedRowLookup() {
        wide.fillSource(3);
        createTable(wide.target, table -> {});
        long newerVersion =
                wide.environment.emulator.now().plus(Duration.ofDays(1000)).toEpochMilli();
        IntStream.range(0, 3)
                .forEach(key -> applyChanges(
                        wide.target, buildRowPut(key).addColumn("jobs", toIntegerValue(-1), newerVersion)));
        Queue<Integer> failingRowIndexes = new ConcurrentLinkedQueue<>(List.of(1, 0));
        wide.environment.inject(
                "BatchGetRow",
                call -> call.getTable().equals(TestEnvironment.TABLE) && !failingRowIndexes.isEmpty()
                        ? Outcome.failRows(Map.of(failingRowIndexes.remove(), "OTSPartitionUnavailable"))
                        : Outcome.pass());

        wide.assertEqualTables(wide.createJob("target: {writeMode: Merge}").run());
        assertThat(failingRowIndexes).isEmpty();
    }

    @Test
    void dropsHistoryOnlyIfAllowedAndCountsExpiredRows() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> table.setTableOptions(new TableOptions(86_400, 1, 86_400)));
        long now = wide.environment.emulator.now().toEpochMilli();
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), now - 1)
                        .addColumn("a", toIntegerValue(2), now)
                        .addColumn("b", toIntegerValue(3), BASE_VERSION),
                buildRowPut(2).addColumn("a", toIntegerValue(4), BASE_VERSION));
        TestEnvironment.assertFailed(wide.createJob().run(), "ShorterRetention", "time to live");
        TestEnvironment.assertFailed(
                wide.createJob("target: {table: other, create: {maxVersions: 2}}")
                        .run(),
                "ShorterRetention",
                "maxVersions");
        assertThat(wide.environment.countWriteRequests()).isZero();

        Report report = wide.createJob("target: {allow: [ShorterRetention]}", "verify: true")
                .run();

        assertThat(assertSucceeded(report).rows()).isEqualTo(new RowCounts(2, 1, 0, 0, 1, 0));
        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@" + (now - BASE_VERSION) + "=2")));
    }

    @Test
    void listsRejectedRowByKey() {
        wide.fillSource(20);
        createTable(wide.target, table -> table.getTableMeta().addDefinedColumn("odd", DefinedColumnType.STRING));
        applyChanges(wide.source, buildRowUpdate(3).put("odd", toIntegerValue(123456789)));
        TestJob job = wide.createJob("errorLimit: {rows: 1}", "verify: true");

        assertThat(assertSucceeded(job.run()).rows()).isEqualTo(new RowCounts(20, 19, 0, 1, 0, 0));

        assertThat(job.listRowIssues())
                .filteredOn(issue -> issue.kind() == RowIssue.Kind.Rejected)
                .singleElement()
                .satisfies(issue ->
                        assertThat(issue.key().primaryKey()).isEqualTo(Map.of("device", "device-0000000", "seq", 3)));
    }
}
