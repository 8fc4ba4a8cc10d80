package io.tablestoresync.worker.engine.transform;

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

import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DefinedColumnSchema;
import com.alicloud.openservices.tablestore.model.DefinedColumnType;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The source's key is device, a string, and seq, an integer. It defines the string column region. */
@Execution(ExecutionMode.CONCURRENT)
class WideTransformationTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @BeforeEach
    void createSource() {
        createTable(wide.source, table -> {});
    }

    @Test
    void mapsAllVersionsAndEvaluatesExpressionsOnNewest() {
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION)
                        .addColumn("a", toIntegerValue(2), BASE_VERSION + 1)
                        .addColumn("b", toIntegerValue(3), BASE_VERSION + 5),
                buildRowPut(2)
                        .addColumn("a", toIntegerValue(2), BASE_VERSION)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION + 1),
                buildRowPut(3));

        Report report = wide.createJob(
                        "source: {filter: '!has(fields.a) || fields.a == 2'}",
                        "verify: true",
                        "fields: [{name: b, sourceField: a, type: Double}, {name: a, sourceField: b}, {name: 和,"
                                + " expression: fields.a + key.seq}, {name: c, value: x}]")
                .run();

        assertThat(assertSucceeded(report).rows()).isEqualTo(new RowCounts(3, 2, 1, 0, 0, 0));
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
        assertThat(wide.readTargetCells().get(1L)).containsExactly("a@5=3", "b@1=2.0", "b@0=1.0", "c@5=x", "和@5=3");
        assertThat(wide.readTargetCells().get(3L)).singleElement().asString().matches("c@\\d+=x");
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        [{name: src, value: a, role: Key}]                                  ; device:STRING,seq:INTEGER,src:STRING
        [{name: src, value: 1, type: Integer, role: Key}, {name: device}]   ; src:INTEGER,device:STRING,seq:INTEGER
        [{name: n, sourceField: seq, type: String}, {name: id, sourceField: device}] ; id:STRING,n:STRING
        [{name: region, role: Key}, {name: seq, role: Key}]                 ; device:STRING,region:STRING,seq:INTEGER
        """)
    void ordersNewKeyColumnsByFieldsList(String fields, String key) {
        assertSucceeded(wide.createJob("fields: " + fields).run());

        assertThat(describeTarget().getPrimaryKeyList().stream()
                        .map(PrimaryKeySchema::toString)
                        .collect(Collectors.joining(",")))
                .isEqualTo(key);
    }

    @Test
    void appliesMappingsToDefinedColumns() {
        assertSucceeded(wide.createJob("fields: [{name: zone, sourceField: region, type: Binary}]")
                .run());

        assertThat(describeTarget().getDefinedColumnsList())
                .containsExactly(new DefinedColumnSchema("zone", DefinedColumnType.BINARY));
    }

    @Test
    void matchesExistingTargetKeyByNameAndType() {
        TableMeta meta = new TableMeta(TestEnvironment.TABLE);
        meta.addPrimaryKeyColumn("a", PrimaryKeyType.INTEGER);
        meta.addPrimaryKeyColumn("seq", PrimaryKeyType.INTEGER);
        meta.addPrimaryKeyColumn("device", PrimaryKeyType.STRING);
        wide.target.createTable(new CreateTableRequest(meta, new TableOptions(-1, 10, Integer.MAX_VALUE)));
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(7), BASE_VERSION)
                        .addColumn("b", toIntegerValue(8), BASE_VERSION));

        Report report =
                wide.createJob("fields: [{name: a, role: Key}]", "verify: true").run();

        assertThat(assertSucceeded(report).verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
        assertThat(readRows(TestEnvironment.TABLE))
                .singleElement()
                .extracting(ModelRow::key)
                .isEqualTo(Map.of("a", 7L, "seq", 1L, "device", "device-0000000"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', textBlock = """
        Full       ; [{name: seq, role: Field}]               ; KeyCollisions ; lacks seq
        Full       ; [{name: seq, expression: key.seq / 10, type: Integer}] ; KeyCollisions ; lacks seq
        Full       ; [{name: t, value: a, role: Tag}]         ; InvalidSpec   ; has no tags
        Full       ; [{name: a, role: Key}, {name: b, role: Key}, {name: c, role: Key}] ; InvalidSpec ; from 1 to 4 columns
        Continuous ; [{name: region, role: Key}]              ; InvalidSpec   ; depends on a field
        """)
    void rejectsInvalidKeyBeforeAnyWrite(String mode, String fields, String reason, String fragment) {
        assertFailed(wide.createJob("mode: " + mode, "fields: " + fields).run(), reason, fragment);

        assertThat(wide.target.listTable().getTableNames()).doesNotContain(TestEnvironment.TABLE);
    }

    @Test
    void rejectsFilterOnTags() {
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));

        assertFailed(wide.createJob("source: {filter: tags.a == '1'}").run(), "UnknownField", "tags.a");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "source: {filter: fields.a > 4}",
                "{source: {filter: key.seq % 2 == 0}, fields: [{name: seq, type: String}]}",
                "fields: [{name: n, sourceField: seq}, {name: src, value: '${table}', role: Key}, {name: x,"
                        + " sourceField: a}]",
                "{fields: [{name: sum, expression: fields.a + fields.b}, {name: c, optional: true}, {name: k, value:"
                        + " v}], unlistedFields: Drop}",
                "{typeMappings: [{from: Integer, to: String}], source: {filter: has(fields.b)}, target: {writeMode:"
                        + " Merge, allow: [RowDeletes]}}"
            })
    void replicatesToSameResultAsFreshCopy(String transformSpec) {
        Random random = new Random(1);
        IntStream.range(0, 12)
                .forEach(key -> applyChanges(
                        wide.source,
                        buildRowPut(key)
                                .addColumn("a", toIntegerValue(key), BASE_VERSION)
                                .addColumn("b", toIntegerValue(1), BASE_VERSION)));
        TestJob schedule = wide.createJob("mode: Incremental", "settleTime: 1ms", transformSpec)
                .withSchedule("* * * * *", null);
        assertSucceeded(schedule.run());
        wide.environment.advanceClock(Duration.ofMinutes(1));
        for (int version = 1; version <= 40; version++) {
            int key = random.nextInt(16);
            String column = List.of("a", "b", "c").get(random.nextInt(3));
            applyChanges(
                    wide.source,
                    switch (random.nextInt(6)) {
                        case 0 -> buildRowDelete(key);
                        case 1 ->
                            buildRowUpdate(key)
                                    .deleteColumns(column)
                                    .put("d", toIntegerValue(0), BASE_VERSION + version);
                        default ->
                            buildRowUpdate(key).put(column, toIntegerValue(random.nextInt(10)), BASE_VERSION + version);
                    });
        }

        assertSucceeded(schedule.run());

        assertSucceeded(wide.createJob(transformSpec, "target: {table: fresh}")
                .withName("fresh")
                .run());
        Predicate<ModelRow> notEmptiedByMerge =
                row -> !transformSpec.contains("Merge") || !row.fields().isEmpty();
        assertThat(readRows(TestEnvironment.TABLE))
                .filteredOn(notEmptiedByMerge)
                .isNotEmpty()
                .isEqualTo(readRows("fresh"));
    }

    @Test
    void deletesOnlySourceColumnsOfFilteredRowInMerge() {
        createTable(wide.target, table -> {});
        applyChanges(wide.target, buildRowPut(1).addColumn("own", toIntegerValue(9), BASE_VERSION));
        applyChanges(
                wide.source,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION)
                        .addColumn("b", toIntegerValue(2), BASE_VERSION));
        String merge =
                "{source: {filter: fields.a > 0}, fields: [{name: k, value: v}], target: {writeMode: Merge, allow:"
                        + " [RowDeletes]}}";
        assertSucceeded(wide.createJob(merge).withName("load").run());
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(wide.source, buildRowUpdate(1).put("a", toIntegerValue(0), BASE_VERSION + 1));

        assertSucceeded(wide.createWindowJob(from, merge).run());

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("own@0=9")));
    }

    @Test
    void rejectsUpdateThatCollidesWithRename() {
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));
        TestJob schedule = wide.createJob("mode: Incremental", "settleTime: 1ms", "fields: [{name: b, sourceField: a}]")
                .withSchedule("* * * * *", null);
        assertSucceeded(schedule.run());
        wide.environment.advanceClock(Duration.ofMinutes(1));
        applyChanges(wide.source, buildRowUpdate(1).put("b", toIntegerValue(2), BASE_VERSION + 1));

        assertFailed(schedule.run(), "RowsRejected", "CannotShape");

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("b@0=1")));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"{name: n, sourceField: seq, type: String} ; 1", "{name: device, role: Field} ; 0"})
    void verifiesAndRepairsTransformedRows(String mapping, int extraKeysListed) {
        IntStream.range(0, 5)
                .forEach(key ->
                        applyChanges(wide.source, buildRowPut(key).addColumn("a", toIntegerValue(key), BASE_VERSION)));
        TestJob job = wide.createJob(
                "source: {filter: fields.a > 0}",
                "fields: [{name: b, sourceField: a}, %s]".formatted(mapping),
                "target: {allow: [KeyCollisions]}");
        assertSucceeded(job.run());
        applyChanges(
                wide.source,
                buildRowPut(0).addColumn("a", toIntegerValue(9), BASE_VERSION),
                buildRowPut(1).addColumn("a", toIntegerValue(9), BASE_VERSION),
                buildRowPut(2).addColumn("a", toIntegerValue(0), BASE_VERSION));
        TestJob repair = job.withEdits("mode: Verify", "repair: true", "target: {allow: [ExtraRows]}")
                .withName("repair");

        Report report = repair.run();

        assertThat(assertSucceeded(report).verification()).isEqualTo(new Verification(0, 0, 1, 0, 2));
        assertThat(repair.listRowIssues())
                .filteredOn(issue -> issue.kind() == RowIssue.Kind.Extra)
                .hasSize(extraKeysListed);
        assertThat(readRows(TestEnvironment.TABLE))
                .map(row -> row.getNewestValue("b"))
                .containsExactly(9L, 9L, 2L, 3L, 4L);
    }

    private TableMeta describeTarget() {
        return WideTestEnvironment.describeTable(wide.target, TestEnvironment.TABLE)
                .getTableMeta();
    }

    private List<ModelRow> readRows(String table) {
        List<ModelRow> rows = new ArrayList<>();
        new WideTableReader(wide.target, table).forEachRow(row -> rows.add(ModelRow.of(row)));
        return rows;
    }
}
