package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowDeleteChange;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.client.WideTableReader;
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
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tables whose primary key is (id STRING, flag BOOLEAN). */
class BooleanKeyTest {
    private static final int ID_COUNT = 20;

    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final TestEnvironment environment = wide.environment;

    @Test
    void copiesAndVerifiesSplitsThatEndAtBooleanValues() {
        fillSource();
        environment.emulator.configure(settings -> settings.splitBytes(1).pageRows(3));

        Report report = wide.createJob("verify: true").run();

        assertThat(wide.assertEqualTables(report)).isEqualTo(2 * ID_COUNT);
        assertThat(report.rows().read()).isEqualTo(2 * ID_COUNT);
    }

    @Test
    void selectsKeyRangeWithBooleanBounds() {
        fillSource();

        assertSucceeded(wide.createJob("source: {keyRange: {from: ['1', 'true'], to: ['10', 'true']}}")
                .run());

        assertThat(readTargetKeys()).containsExactly("1 true", "10 false");
    }

    @Test
    void rejectsBoundThatIsNotBoolean() {
        fillSource();

        assertFailed(
                wide.createJob("source: {keyRange: {from: ['1', 'maybe']}}").run(),
                "InvalidSpec",
                "'maybe' is not true or false",
                "flag");
    }

    @Test
    void replicatesChangesAndWritesChangeLog() {
        fillSource();
        assertSucceeded(wide.createJob().run());
        Instant from = environment.advanceClock(Duration.ofSeconds(1));
        WideTestEnvironment.applyChanges(
                wide.source,
                new RowDeleteChange(TestEnvironment.TABLE, buildKey(1, true)),
                new RowUpdateChange(TestEnvironment.TABLE, buildKey(1, false)).put("n", ColumnValue.fromLong(-1)));

        wide.assertEqualTables(
                wide.createWindowJob(from, "target: {changeLog: log}").run());

        assertThat(new WideTableReader(wide.target, "log").readRows())
                .extracting(row -> row.getLatestColumn("_key").getValue().asString())
                .containsExactlyInAnyOrder(
                        "{\"primaryKey\":{\"id\":\"1\",\"flag\":true}}",
                        "{\"primaryKey\":{\"id\":\"1\",\"flag\":false}}");
    }

    @Test
    void replicatesContinuously() {
        fillSource();
        WorkerHandle worker =
                wide.createJob("mode: Continuous", "settleTime: 1ms").start();
        worker.waitForReason(Reason.CaughtUp);

        WideTestEnvironment.applyChanges(
                wide.source, new RowDeleteChange(TestEnvironment.TABLE, buildKey(2, false)), buildPut(ID_COUNT, true));

        Polling.waitUntil(() -> wide.compareTables().isEqual());
        worker.stop();
        assertThat(readTargetKeys()).contains("2 true", "20 true").doesNotContain("2 false");
    }

    @Test
    void listsAndRepairsDifferences() {
        fillSource();
        assertSucceeded(wide.createJob().run());
        WideTestEnvironment.applyChanges(wide.target, new RowDeleteChange(TestEnvironment.TABLE, buildKey(3, true)));
        TestJob verify = wide.createJob("mode: Verify");

        assertFailed(verify.run(), "VerificationFailed");
        assertThat(verify.listRowIssues())
                .extracting(BooleanKeyTest::getPrimaryKey)
                .containsExactly(Map.of("id", "3", "flag", true));
        wide.assertEqualTables(verify.withEdits("repair: true").run());
    }

    @Test
    void listsRejectedRows() {
        fillSource();
        WideTestEnvironment.applyChanges(
                wide.source, buildPut(ID_COUNT, false).addColumn("text", ColumnValue.fromString("x")));
        TestJob job = wide.createJob("fields: [{name: text, type: Integer}]", "errorLimit: {rows: 1}");

        assertSucceeded(job.run());

        assertThat(job.listRowIssues())
                .extracting(BooleanKeyTest::getPrimaryKey)
                .containsExactly(Map.of("id", "20", "flag", false));
    }

    @ParameterizedTest
    @ValueSource(strings = {"Merge", "InsertOnly", "Replace"})
    void writesExistingTarget(String writeMode) {
        fillSource();
        createTable(wide.target);

        wide.assertEqualTables(
                wide.createJob("target: {writeMode: %s}".formatted(writeMode)).run());
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{name: active, sourceField: flag}",
                "{name: active, sourceField: flag, role: Key, type: Boolean}"
            })
    void filtersOnAndRenamesBooleanKey(String field) {
        fillSource();

        assertSucceeded(wide.createJob("source: {filter: 'key.flag'}", "fields: [%s]".formatted(field), "verify: true")
                .run());

        assertThat(WideTestEnvironment.describeTable(wide.target, TestEnvironment.TABLE)
                        .getTableMeta()
                        .getPrimaryKeyList())
                .endsWith(new PrimaryKeySchema("active", PrimaryKeyType.BOOLEAN));
        assertThat(readTargetKeys()).hasSize(ID_COUNT).allMatch(key -> key.endsWith(" true"));
    }

    @Test
    void rejectsBooleanPartitionKeyBeforeAnyWrite() {
        fillSource();

        Report report = wide.createJob("fields: [{name: id, role: Field}]", "target: {allow: [KeyCollisions]}")
                .run();

        assertFailed(report, "InvalidSpec", "(flag boolean)", "first key column");
        assertThat(wide.target.listTable().getTableNames()).isEmpty();
    }

    @Test
    void copiesTimeSeriesWithBooleanFieldKey() {
        TestEnvironment.createTimeSeriesTable(
                environment.source, meta -> meta.addFieldPrimaryKey("flag", PrimaryKeyType.BOOLEAN));
        TestEnvironment.putRows(
                environment.source,
                Stream.of(false, true)
                        .map(flag -> {
                            TimeseriesRow row = TestEnvironment.buildSampleRow(0);
                            row.addField("flag", ColumnValue.fromBoolean(flag));
                            return row;
                        })
                        .toList());

        assertThat(environment.assertEqualTables(
                        environment.createJob("verify: true").run()))
                .isEqualTo(2);
    }

    private void fillSource() {
        createTable(wide.source);
        for (int id = 0; id < ID_COUNT; id++) {
            WideTestEnvironment.applyChanges(wide.source, buildPut(id, false), buildPut(id, true));
        }
    }

    private static void createTable(SyncClient client) {
        MultiTableEnvironment.createWideTable(
                client,
                TestEnvironment.TABLE,
                request -> request.getTableMeta().addPrimaryKeyColumn("flag", PrimaryKeyType.BOOLEAN));
    }

    private static RowPutChange buildPut(int id, boolean flag) {
        return new RowPutChange(TestEnvironment.TABLE, buildKey(id, flag)).addColumn("n", ColumnValue.fromLong(id));
    }

    private static PrimaryKey buildKey(int id, boolean flag) {
        return new PrimaryKey(List.of(
                new PrimaryKeyColumn("id", PrimaryKeyValue.fromString(Integer.toString(id))),
                new PrimaryKeyColumn("flag", PrimaryKeyValue.fromBoolean(flag))));
    }

    private static Map<String, Object> getPrimaryKey(RowIssue issue) {
        return issue.key().primaryKey();
    }

    private List<String> readTargetKeys() {
        return new WideTableReader(wide.target, TestEnvironment.TABLE)
                .readRows().stream()
                        .map(row -> row.getPrimaryKey().getPrimaryKeyColumns())
                        .map(key -> key[0].getValue().asString() + " "
                                + key[1].getValue().asBoolean())
                        .toList();
    }
}
