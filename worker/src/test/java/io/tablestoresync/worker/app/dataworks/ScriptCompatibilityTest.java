package io.tablestoresync.worker.app.dataworks;

import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.NO_OPTIONS;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.POINT;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.createDataXJob;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.extractComments;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.parseRequest;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.readFixture;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.replaceText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.ErrorLimit;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.TimeRange;
import io.tablestoresync.worker.app.manifest.InputFile;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Script forms from the vendor's manuals and editor, and the fields that let the result pass the data loss checks. */
class ScriptCompatibilityTest {
    private static final String READER = "column: [id, a], ";
    private static final String WRITER = "primaryKey: [id], column: [{name: a, type: string}], writeMode: PutRow, ";
    private static final String MULTI_VERSION_WRITER = "mode: multiVersion, primaryKey: [id]";
    private static final String FIXED_WINDOW = "startTimestampMillis: 1767225600000, endTimestampMillis: 1767312000000";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            begin: 1767225600000001, end: 1767312000000000 | 2026-01-01T00:00:00.000001Z | 2026-01-02T00:00:00Z
            begin: 1767225600001, end: 1767312000000       | 2026-01-01T00:00:00.001Z    | 2026-01-02T00:00:00Z
            end: 1767312000000000                          |                             | 2026-01-02T00:00:00Z
            begin: 0, end: 1767312000000                   |                             | 2026-01-02T00:00:00Z
            begin: 1767225600000000, end: 9223372036854775807 | 2026-01-01T00:00:00Z     |
            """)
    void appliesDataWorksTimeRangeInEitherUnit(String bounds, String from, String to) {
        for (InputFile script : createTimeRangeScripts(bounds)) {
            assertThat(importSpec(script, NO_OPTIONS).source().timeRange()).isEqualTo(new TimeRange(from, to));
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "begin: 1767225600",
                "end: 20260101000000",
                "end: 1767312000000000000",
                "begin: -1",
                "end: 0",
                "begin: 1767225600000, end: 1767312000000000"
            })
    void rejectsDataWorksTimeRangeOfUnknownUnit(String bounds) {
        for (InputFile script : createTimeRangeScripts(bounds)) {
            assertThatThrownBy(() -> Importer.translate(script, NO_OPTIONS))
                    .hasMessageContainingAll("timeRange", "microseconds", "milliseconds");
        }
    }

    @Test
    void rejectsDataXVersionRangeEndThatIsNotMilliseconds() {
        InputFile job = createDataXJob(
                "otsreader", "mode: multiVersion, timeRange: {end: 1767312000000000}", MULTI_VERSION_WRITER, "");

        assertThatThrownBy(() -> Importer.translate(job, NO_OPTIONS))
                .hasMessageContainingAll("timeRange.end", "milliseconds");
    }

    @Test
    void reportsTimeSeriesRangeThatDataXIgnores() {
        String points = "isTimeseriesTable: true, column: [%s, a], ".formatted(POINT);

        String manifests = Importer.translate(
                createDataXJob("otsreader", points + "timeRange: {end: 1767312000000000}", points, ""), NO_OPTIONS);

        assertThat(parseRequest(manifests).spec().source().timeRange()).isNull();
        assertThat(extractComments(manifests)).contains("ignores the script's timeRange", "source.timeRange");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "column: [id, {type: string, value: $day}]",
                "column: [id, {type: string, value: day-$day}]",
                "range: {begin: [{type: string, value: $day}]}"
            })
    void rejectsBareVariableWithoutValue(String parameter) {
        assertThatThrownBy(() ->
                        Importer.translate(createDataXJob("otsreader", READER + parameter, WRITER, ""), NO_OPTIONS))
                .hasMessageContainingAll("$day has no value", "--param 'day=VALUE'", "--param 'day=$$day'");
    }

    @ParameterizedTest
    @CsvSource({"$day, 20260101, 20260101", "$day, $$day, $day", "US$5, unused, US$5"})
    void substitutesBareVariableOrKeepsLiteralText(String constant, String day, String expected) {
        InputFile job =
                createDataXJob("otsreader", "column: [id, {type: string, value: %s}]".formatted(constant), WRITER, "");

        SyncJobSpec spec = importSpec(job, new Importer.Options(null, null, null, Map.of("day", day), false));

        assertThat(spec.fields().get(1).value()).isEqualTo(expected);
    }

    @Test
    void schedulesMillisecondWindowWithTheSuggestedParameters() {
        String start = "$[yyyymmddhh24miss-70/24/60]";
        String end = "$[yyyymmddhh24miss-10/24/60]";
        assertThatThrownBy(() -> Importer.translate(createMillisWindowScript(), NO_OPTIONS))
                .hasMessageContaining("--param 'startTime=" + start + "'");

        String manifests = Importer.translate(
                createMillisWindowScript(),
                new Importer.Options(
                        null, "Asia/Shanghai", "@hourly", Map.of("startTime", start, "endTime", end), false));

        CopyConfig copy = Resolver.resolve(parseRequest(manifests), Instant.parse("2026-01-01T11:00:00Z"))
                .copy();
        assertThat(Instant.ofEpochMilli(copy.fromMicros() / 1000)).isEqualTo("2026-01-01T09:50:00Z");
        assertThat(Instant.ofEpochMilli(copy.toMicros() / 1000)).isEqualTo("2026-01-01T10:50:00Z");
    }

    @ParameterizedTest
    @ValueSource(strings = {"20260101000000", "20260101", "1767225600", "1767225600000000"})
    void rejectsImplausibleMillisecondWindow(String time) {
        var options = new Importer.Options(null, "UTC", null, Map.of("startTime", time, "endTime", time + "1"), false);

        assertThatThrownBy(() -> Importer.translate(createMillisWindowScript(), options))
                .hasMessageContainingAll("startTimestampMillis: " + time, "startTimeString");
    }

    @Test
    void suggestsNoTimeExpressionWhereOnlyAFixedValueIsAccepted() {
        assertThatThrownBy(() -> Importer.translate(createTimeRangeScripts("begin: '${startTime}'")[0], NO_OPTIONS))
                .hasMessageContaining("--param 'startTime=VALUE'");
    }

    @Test
    void importsEditorKeysAndWriterLimits() {
        assertThat(extractComments(Importer.translate(readFixture("editor.json"), NO_OPTIONS)))
                .contains(
                        "transform",
                        "attributeColumnSizeLimitation",
                        "primaryKeyColumnSizeLimitation",
                        "attributeColumnMaxCount");
    }

    @Test
    void rejectsEnabledTransform() {
        InputFile script = replaceText(readFixture("editor.json"), "\"transform\": false", "\"transform\": true");

        assertThatThrownBy(() -> Importer.translate(script, NO_OPTIONS))
                .hasMessageContaining("transform: transformations cannot be imported");
    }

    @ParameterizedTest
    @CsvSource({"otsreader, otsreader-internal", "endpoint, endPoint"})
    void importsAliasOfDataXName(String name, String alias) {
        InputFile job = createDataXJob("otsreader", READER, WRITER, "");

        assertThat(Importer.translate(replaceText(job, name, alias), NO_OPTIONS))
                .isEqualTo(Importer.translate(job, NO_OPTIONS));
    }

    @Test
    void importsCamelCaseDataSource() {
        InputFile script = readFixture("full.json");

        assertThat(Importer.translate(replaceText(script, "datasource", "dataSource"), NO_OPTIONS))
                .isEqualTo(Importer.translate(script, NO_OPTIONS));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0", "0.05", "10"})
    void numericErrorLimitToleratesNoRejectedRow(String limit) {
        String manifests =
                Importer.translate(createDataXJob("otsreader", READER, WRITER, "errorLimit: " + limit), NO_OPTIONS);

        assertThat(parseRequest(manifests).spec().errorLimit()).isEqualTo(ErrorLimit.NONE);
        assertThat(extractComments(manifests)).contains("errorLimit is a number");
    }

    @Test
    void marksEveryItemThatReadsTheSourceAsOptional() {
        String points = "isTimeseriesTable: true, column: [" + POINT + ", %s]";
        InputFile timeSeries = createDataXJob(
                "otsreader",
                points.formatted("a, {name: os, is_timeseries_tag: true}, {type: string, value: x}"),
                points.formatted("b, os, c"),
                "");
        InputFile multiVersion =
                createDataXJob("otsreader", "mode: multiVersion, column: [a]", MULTI_VERSION_WRITER, "");

        assertThat(importSpec(timeSeries, NO_OPTIONS).fields())
                .map(FieldMapping::optional)
                .containsExactly(true, true, null);
        assertThat(importSpec(multiVersion, NO_OPTIONS).fields())
                .map(FieldMapping::optional)
                .containsExactly(true);
        assertThat(importSpec(readFixture("editor.json"), NO_OPTIONS).fields())
                .map(FieldMapping::optional)
                .containsOnly(true);
    }

    @Test
    void allowsNewVersionsOnlyWhereTheWriterAssignedThem() {
        InputFile rowStream = createDataXJob(
                "otsstreamreader",
                READER + "mode: single_version_and_update_only, " + FIXED_WINDOW,
                WRITER + "writeMode: UpdateRow",
                "");
        InputFile multiVersion = createDataXJob("otsreader", "mode: multiVersion", MULTI_VERSION_WRITER, "");

        assertThat(importSpec(readFixture("editor.json"), NO_OPTIONS).target().allow())
                .containsExactly(DataLoss.NEW_VERSIONS);
        assertThat(importSpec(rowStream, NO_OPTIONS).target().allow()).containsExactly(DataLoss.NEW_VERSIONS);
        assertThat(importSpec(multiVersion, NO_OPTIONS).target().allow()).isNull();
        assertThat(importSpec(readFixture("full.json"), NO_OPTIONS).target().allow())
                .isNull();
    }

    @Test
    void multiVersionStreamNeedsConsentToDeleteRows() {
        InputFile job = createDataXJob("otsstreamreader", FIXED_WINDOW, MULTI_VERSION_WRITER, "");

        assertThatThrownBy(() -> Importer.translate(job, NO_OPTIONS)).hasMessageContaining("--allow-row-deletes");
        assertThat(importSpec(job, ScriptFixtures.ALLOW_ROW_DELETES).target().allow())
                .containsExactly(DataLoss.ROW_DELETES);
    }

    /** DataWorks scripts for a time series table and for the versions of a wide table. */
    private static InputFile[] createTimeRangeScripts(String bounds) {
        String timeRange = "timeRange: {%s}, ".formatted(bounds);
        String multiVersion = "newVersion: true, mode: 'multiVersion', ";
        return new InputFile[] {
            replaceText(readFixture("full.json"), "\"My_Source\",", "'east', " + timeRange),
            replaceText(
                    replaceText(readFixture("editor.json"), "\"east\",", "'east', " + multiVersion + timeRange),
                    "\"west\",",
                    "'west', " + multiVersion)
        };
    }

    private static InputFile createMillisWindowScript() {
        return replaceText(readFixture("incremental.json"), "TimeString", "TimestampMillis");
    }

    private static SyncJobSpec importSpec(InputFile script, Importer.Options options) {
        return parseRequest(Importer.translate(script, options)).spec();
    }
}
