package io.tablestoresync.worker.engine.transform;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Iterables;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.client.TableReader;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Sample rows come in series of 20: two in region cn, two in eu, two in us. Every third series is of measurement memory. */
@Execution(ExecutionMode.CONCURRENT)
class PointTransformationTest {
    private static final String COLLISIONS = "target: {allow: [KeyCollisions]}";
    private static final String RENAMES =
            "fields: [{name: cpu_load, sourceField: load}, {name: zone, sourceField: region}, {name: ds, value: x,"
                    + " role: Tag}]";

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    @Test
    void selectsRenamesAndAddsFieldsAndKeepsTags() {
        environment.fillSource(20);

        assertSucceeded(environment
                .createJob(
                        "parameters: {day: '20260101'}",
                        "unlistedFields: Drop",
                        "typeMappings: [{from: Integer, to: Double}]",
                        """
                        fields:
                        - {name: jobs}
                        - {name: count, sourceField: jobs, type: Integer}
                        - {name: blob, sourceField: trace}
                        - {name: percent, expression: 'int(math.round(fields.load * 100.0))', type: Integer}
                        - {name: origin, value: '${table}@${day}', role: Tag}
                        - {name: day, value: '${day}', type: Integer}
                        - {name: other, value: x, tables: ['mem*'], optional: true}
                        """)
                .run());

        ModelRow source = ModelRow.of(TestEnvironment.buildSampleRow(1), List.of());
        ModelRow expected = new ModelRow(source.tags(), source.key(), new TreeMap<>());
        long jobs = (Long) source.getNewestValue("jobs");
        expected.tags().put("origin", "cpu@20260101");
        Map.<String, Object>of(
                        "jobs",
                        (double) jobs,
                        "count",
                        jobs,
                        "percent",
                        Math.round((Double) source.getNewestValue("load") * 100),
                        "day",
                        20260101L)
                .forEach((name, value) -> expected.put(name, 0, value));
        assertThat(readTargetRows())
                .hasSize(20)
                .contains(expected)
                .filteredOn(row -> row.getNewestValue("blob") != null)
                .hasSize(2);
    }

    @Test
    void mapsMeasurementDataSourceAndTime() {
        environment.fillSource(1);
        long time = TestEnvironment.buildSampleRow(0).getTimeInUs();

        assertSucceeded(environment.createJob(COLLISIONS, "verify: true", """
            fields:
            - {name: kind, sourceField: _m_name}
            - {name: host, sourceField: _data_source}
            - {name: at, sourceField: _time}
            - {name: _m_name, sourceField: os}
            - {name: _time, expression: time / 1000}
            - {name: region, expression: 'tags.region.upperAscii()', role: Tag}
            - {name: rack, expression: 'tags["rack"]', role: Field}
            """).run());

        TimeseriesRow point = Iterables.getOnlyElement(environment.readTargetRows());
        assertThat(point.getTimeseriesKey())
                .isEqualTo(new TimeseriesKey(
                        "linux", "", Map.of("kind", "cpu", "host", "host-0", "region", "CN", "rack", "r-0")));
        assertThat(point.getTimeInUs()).isEqualTo(time / 1000);
        assertThat(point.getFields())
                .containsEntry("at", ColumnValue.fromLong(time))
                .containsEntry("rack", ColumnValue.fromString("r-0"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
        fields: [{name: load, type: Integer}]                    ; load cannot be converted from Double to Integer
        fields: [{name: load, sourceField: jobs}]                ; already has fields.load
        fields: [{name: region, value: x, role: Tag}]            ; already has tags.region
        fields: [{name: region, sourceField: zone, optional: true}] ; could overwrite one whose zone is renamed
        fields: [{name: id, sourceField: gone, role: Key, optional: true}] ; no value for id
        fields: [{name: t, expression: 'fields.note + "="', role: Tag}] ; tag t is empty, or has
        fields: [{name: x, expression: fields.jobs / 0}]         ; the expression for x divides by zero
        source: {filter: fields.note > 1}                        ; the filter reads a value of an unsupported type
        """)
    void rejectsUntransformableRowWithoutQuotingValues(String yaml, String reason) {
        environment.fillSource(1);
        TestJob job = environment.createJob(yaml);

        assertFailed(job.run(), "RowsRejected", "CannotShape");

        RowIssue issue = Iterables.getOnlyElement(job.listRowIssues());
        assertThat(issue.key().dataSource()).isEqualTo("host-0");
        assertThat(issue.reason())
                .contains(reason)
                .doesNotContain(
                        "0.",
                        TestEnvironment.buildSampleRow(0)
                                .getFields()
                                .get("note")
                                .asString());
        assertThat(environment.readTargetRows()).isEmpty();
    }

    @Test
    void countsNegativeTimeAsRejected() {
        environment.fillSource(1);

        Report report = environment
                .createJob(COLLISIONS, "fields: [{name: _time, expression: '-time'}]", "errorLimit: {rows: 1}")
                .run();

        assertThat(assertSucceeded(report).rows()).isEqualTo(new RowCounts(1, 0, 0, 1, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"source: {filter: size(fields.trace) > 0}", "{unlistedFields: Drop, fields: [{name: trace}]}"})
    void countsRowWithoutFieldAsFiltered(String yaml) {
        environment.fillSource(40);

        assertThat(assertSucceeded(environment.createJob(yaml).run()).rows())
                .isEqualTo(new RowCounts(40, 4, 36, 0, 0, 0));
    }

    @ParameterizedTest
    @ValueSource(strings = {"table: cpu", "table: null, tables: {include: ['*']}"})
    void failsWhenNoFieldIsKeptUnlessFilterTestsForIt(String tables) {
        environment.fillSource(40);
        String fields = "{unlistedFields: Drop, fields: [{name: lod, optional: true}]}";

        assertFailed(
                environment.createJob(fields, "source: {" + tables + "}").run(), "UnknownField", "None of the 40 rows");
        Report tested = environment
                .createJob(fields, "source: {filter: '\"lod\" in fields', " + tables + "}")
                .run();
        assertThat(assertSucceeded(tested).rows()).isEqualTo(new RowCounts(40, 0, 40, 0, 0, 0));
    }

    @Test
    void failsOnUnknownFilterFieldUnlessFilterTestsForIt() {
        environment.fillSource(40);

        assertFailed(
                environment
                        .createJob("source: {filter: 'tags.region == \"us\" && fields.load > 0 && fields.lod > 0'}")
                        .run(),
                "UnknownField",
                "names fields.lod, which none of the 40 rows");
        environment.assertExactCopy(environment
                .createJob("source: {filter: '!(\"gone\" in fields) || fields.gone'}")
                .withName("other")
                .run());
    }

    @ParameterizedTest
    @CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
        Full       ; fields: [{name: region, role: Field}]              ; KeyCollisions ; lacks region
        Full       ; fields: [{name: _m_name, value: all}]              ; KeyCollisions ; lacks _m_name
        Full       ; fields: [{name: _time, expression: time / 10}]     ; KeyCollisions ; lacks _time
        Full       ; fields: [{name: Load, sourceField: load}]          ; InvalidSpec   ; lower case
        Full       ; fields: [{name: a b, sourceField: rack}]           ; InvalidSpec   ; no space
        Continuous ; source: {filter: fields.load > 0.5}                ; InvalidSpec   ; cannot be deleted
        Continuous ; fields: [{name: note, role: Tag}]                  ; InvalidSpec   ; depends on a field
        Continuous ; fields: [{name: k, expression: fields.jobs, role: Key}] ; InvalidSpec ; depends on a field
        """)
    void rejectsLossySpecBeforeAnyWrite(String mode, String yaml, String reason, String fragment) {
        environment.fillSource(20);

        assertFailed(environment.createJob("mode: " + mode, yaml).run(), reason, fragment);

        assertThat(environment.target.listTimeseriesTable().getTimeseriesTableNames())
                .isEmpty();
        assertThat(environment.countRowsSent()).isZero();
    }

    @Test
    void renamesSelectedMeasurement() {
        environment.fillSource(60);

        Report report = environment
                .createJob("source: {measurement: memory}", "fields: [{name: _m_name, value: ram}]", "verify: true")
                .run();

        assertThat(assertSucceeded(report).verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
        assertThat(readTargetRows())
                .hasSize(20)
                .allMatch(row -> row.tags().get("_m_name").equals("ram"));
    }

    @Test
    void createsTargetWithTransformedKey() {
        TestEnvironment.createTimeSeriesTable(
                environment.source,
                meta -> List.of("_m_name", "region", "rack", "os", "_data_source")
                        .forEach(meta::addTimeseriesKey));
        environment.writeSampleRows(0, 20);

        assertSucceeded(environment
                .createJob(RENAMES, "fields: [{name: jobs, role: Key, type: Integer}]", "verify: true")
                .run());

        var created = TestEnvironment.describeTable(environment.target, TestEnvironment.TABLE)
                .getTimeseriesTableMeta();
        assertThat(created.getTimeseriesKeys())
                .containsExactly("_m_name", "zone", "rack", "os", "_data_source", "_tags");
        assertThat(created.getFieldPrimaryKeys()).containsExactly(new PrimaryKeySchema("jobs", PrimaryKeyType.INTEGER));
    }

    @Test
    void appliesMappingsAndFilterToAttributes() {
        environment.fillSource(60);
        Stream.of(0, 40, 120)
                .forEach(row -> TestEnvironment.setAttributes(
                        environment.source,
                        TestEnvironment.buildSampleRow(row).getTimeseriesKey(),
                        Map.of("row", "r" + row)));

        assertSucceeded(environment
                .createJob(RENAMES, "source: {filter: tags.region == 'cn'}")
                .run());

        assertThat(new TableReader(environment.target, TestEnvironment.TABLE).readAttributes())
                .isEqualTo(Map.of(
                        createRenamedKey(0),
                        Map.of("row", "r0"),
                        createRenamedKey(1),
                        Map.of(),
                        createRenamedKey(6),
                        Map.of("row", "r120")));
    }

    @Test
    void copiesAttributesToEverySeriesDerivedFromField() {
        environment.fillSource(20);
        TestEnvironment.setAttributes(
                environment.source, TestEnvironment.buildSampleRow(0).getTimeseriesKey(), Map.of("owner", "a"));

        assertSucceeded(
                environment.createJob("fields: [{name: busy, role: Tag}]").run());

        Map<TimeseriesKey, Map<String, String>> attributes =
                new TableReader(environment.target, TestEnvironment.TABLE).readAttributes();
        assertThat(attributes.keySet())
                .map(series -> series.getTags().get("busy"))
                .containsExactlyInAnyOrder("true", "false");
        assertThat(attributes.values()).containsOnly(Map.of("owner", "a"));
    }

    @Test
    void replicatesToSameResultAsFreshCopy() {
        environment.fillSource(60);
        String[] transformSpec = {
            RENAMES,
            "fields: [{name: site, sourceField: rack, role: Tag}, {name: twice, expression: fields.jobs * 2}]",
            "source: {filter: tags.region != 'eu'}"
        };
        TestJob schedule = environment
                .createJob("mode: Incremental", "settleTime: 1ms")
                .withEdits(transformSpec)
                .withSchedule("* * * * *", null);
        assertSucceeded(schedule.run());
        environment.advanceClock(Duration.ofMinutes(1));
        TestEnvironment.putRows(
                environment.source,
                IntStream.range(0, 120)
                        .mapToObj(index -> TestEnvironment.buildRowVersion(index % 6 * 20 + index / 6, index))
                        .toList());

        Report report = schedule.run();

        assertThat(assertSucceeded(report).rows()).isEqualTo(new RowCounts(120, 80, 40, 0, 0, 0));
        assertSucceeded(environment
                .createJob("target: {table: fresh}")
                .withEdits(transformSpec)
                .withName("fresh")
                .run());
        assertThat(readTargetRows()).hasSize(80).containsExactlyInAnyOrderElementsOf(readRows("fresh"));
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {"{name: os} ; 2", "{name: os, role: Tag} ; 0"})
    void verifiesAndRepairsTransformedRows(String mapping, int extraKeysListed) {
        environment.fillSource(60);
        TestJob job =
                environment.createJob(RENAMES, "fields: [%s]".formatted(mapping), "source: {filter: fields.jobs >= 0}");
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, -1)));
        assertSucceeded(job.run());
        List<ModelRow> copied = readTargetRows();
        TestEnvironment.putRows(
                environment.source,
                List.of(
                        TestEnvironment.buildRowVersion(0, 1),
                        TestEnvironment.buildRowVersion(1, 5000),
                        TestEnvironment.buildRowVersion(2, -1)));
        TimeseriesRow extraRow = new TimeseriesRow(createRenamedKey(0), 1);
        extraRow.addField("jobs", ColumnValue.fromLong(1));
        TestEnvironment.putRows(environment.target, List.of(extraRow));
        environment.advanceClock(Duration.ofMinutes(1));
        TestJob verify = job.withEdits("mode: Verify", "target: {table: cpu}").withName("verify");

        Report found = verify.run();
        List<RowIssue> issues = verify.listRowIssues();
        Report repaired = verify.withEdits("repair: true", "target: {allow: [ExtraRows]}")
                .withName("repair")
                .run();

        assertThat(copied).hasSize(59);
        assertThat(found.verification().extra()).isEqualTo(2);
        assertThat(found.verification().missing()
                        + found.verification().different()
                        + found.verification().changed())
                .isEqualTo(2);
        assertThat(issues)
                .filteredOn(issue -> issue.kind() == RowIssue.Kind.Extra)
                .hasSize(extraKeysListed);
        assertThat(assertSucceeded(repaired).verification()).isEqualTo(new Verification(0, 0, 2, 0, 2));
        assertThat(readTargetRows())
                .filteredOn(row -> Long.valueOf(5000).equals(row.getNewestValue("jobs")))
                .singleElement()
                .matches(row -> row.getNewestValue("cpu_load") != null);
    }

    @Test
    void splitsBatchesByTransformedSize() {
        TestEnvironment.createTimeSeriesTable(environment.source, meta -> {});
        for (int index = 0; index < 8; index++) {
            TimeseriesRow row = TestEnvironment.buildSampleRow(index);
            row.addField("a", ColumnValue.fromString("x".repeat(120_000)));
            TestEnvironment.putRows(environment.source, List.of(row));
        }

        Report report = environment
                .createJob(Stream.of("b", "c", "d", "e", "f")
                        .map("fields: [{name: %s, sourceField: a}]"::formatted)
                        .toArray(String[]::new))
                .run();

        assertThat(assertSucceeded(report).rows().written()).isEqualTo(8);
        assertThat(environment.countRowsSent())
                .as("no row is rejected and sent again")
                .isEqualTo(8);
    }

    private static TimeseriesKey createRenamedKey(int series) {
        return new TimeseriesKey(
                "cpu", "host-" + series, Map.of("zone", "cn", "rack", "r-" + series, "os", "linux", "ds", "x"));
    }

    private List<ModelRow> readTargetRows() {
        return readRows(TestEnvironment.TABLE);
    }

    private List<ModelRow> readRows(String table) {
        return new TableReader(environment.target, table)
                .readRows().stream().map(row -> ModelRow.of(row, List.of())).toList();
    }
}
