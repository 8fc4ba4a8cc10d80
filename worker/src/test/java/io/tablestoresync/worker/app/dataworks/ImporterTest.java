package io.tablestoresync.worker.app.dataworks;

import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.HOURLY_WINDOW;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.NO_OPTIONS;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.POINT;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.createDataXJob;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.extractComments;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.parseRequest;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.parseYaml;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.readFixture;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.replaceText;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Strings;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.worker.app.manifest.InputFile;
import io.tablestoresync.worker.engine.state.Json;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ImporterTest {
    private static final String WIDE_READER = "column: [{name: id}, {name: a}], ";
    private static final String WIDE_WRITER = "primaryKey: [id], column: [{name: a, type: int}], writeMode: PutRow, ";
    private static final String ROW_STREAM = WIDE_READER + "mode: single_version_and_update_only, ";

    @Test
    void generatesJobAndDataSourceSkeletons() {
        String manifests = Importer.translate(readFixture("full.json"), NO_OPTIONS);

        assertThat(parseSpec(manifests)).isEqualTo(parseYaml("""
                source: {dataSource: my-source, table: cpu}
                target: {dataSource: my-target, table: cpu_full}
                fields:
                  - {name: note, type: String, optional: true}
                  - {name: busy, type: Boolean, optional: true}
                  - {name: jobs, type: Integer, optional: true}
                  - {name: load, type: Double, optional: true}
                unlistedFields: Drop
                errorLimit: {rows: 0}
                """));
        assertThat(parseRequest(manifests).dataSources().get("my-source").endpoint())
                .endsWith(".invalid");
        assertThat(extractComments(manifests))
                .contains(
                        "My_Source", "errorLimit is empty", "kubectl create secret generic my-target-keys", "envType");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            0 * * * *   | false
            15 * * * *  | false
            */5 * * * * | false
            0 */2 * * * | true
            @daily      | true
            """)
    void keepsScheduleWindowAndReportsGaps(String cron, boolean gaps) {
        String manifests = Importer.translate(
                readFixture("incremental.json"),
                new Importer.Options("cpu", "Asia/Shanghai", cron, HOURLY_WINDOW, false));

        CopyConfig copy = Resolver.resolve(parseRequest(manifests), Instant.parse("2023-04-23T11:00:00Z"))
                .copy();
        assertThat(copy.fromMicros() / 1000)
                .isEqualTo(Instant.parse("2023-04-23T09:50:00Z").toEpochMilli());
        assertThat(copy.toMicros() / 1000)
                .isEqualTo(Instant.parse("2023-04-23T10:50:00Z").toEpochMilli());
        assertThat(copy.initialCopy()).isTrue();
        assertThat(extractComments(manifests).contains("leave gaps")).isEqualTo(gaps);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            date: '20260131'                                                       | x             | 2026-01-30T16:00:00Z | 2026-01-31T16:00:00Z
            date: '${day}'                                                         | $bizdate      | 2026-02-27T16:00:00Z | 2026-02-28T16:00:00Z
            date: '${day}'                                                         | $[yyyymmdd-7] | 2026-02-21T16:00:00Z | 2026-02-22T16:00:00Z
            startTimeString: '${day}000000', endTimeString: 20260101120000         | 20260101      | 2025-12-31T16:00:00Z | 2026-01-01T04:00:00Z
            startTimestampMillis: '$day', endTimestampMillis: 1767225600001        | 1767225600000 | 2026-01-01T00:00:00Z | 2026-01-01T00:00:00.001Z
            """)
    void translatesEveryWindowForm(String window, String day, Instant from, Instant to) {
        String manifests = Importer.translate(
                createDataXJob("otsstreamreader", ROW_STREAM + window, WIDE_WRITER, ""),
                new Importer.Options(null, "Asia/Shanghai", null, Map.of("day", day), false));

        CopyConfig copy = Resolver.resolve(parseRequest(manifests), Instant.parse("2026-03-01T02:00:00Z"))
                .copy();
        assertThat(copy.fromMicros() / 1000).isEqualTo(from.toEpochMilli());
        assertThat(copy.toMicros() / 1000).isEqualTo(to.toEpochMilli());
        assertThat(extractComments(manifests)).contains("drops deletes");
    }

    @Test
    void dropsFixedWindowEndInSchedule() {
        String manifests = Importer.translate(
                createDataXJob("otsstreamreader", ROW_STREAM + "date: '20260131'", WIDE_WRITER, ""),
                new Importer.Options(null, "UTC", "@hourly", Map.of(), false));

        assertThat(parseSpec(manifests).get("window")).isEqualTo(parseYaml("from: '20260131'"));
    }

    @Test
    void disablesInitialCopyForPerSlotTable() {
        Map<String, String> parameters = new HashMap<>(HOURLY_WINDOW);
        parameters.put("hour", "$[yyyymmddhh24]");

        String manifests = Importer.translate(
                replaceText(readFixture("incremental.json"), "cpu_hourly", "cpu_${hour}"),
                new Importer.Options(null, "UTC", "@hourly", parameters, false));

        assertThat(parseRequest(manifests).spec().initialCopy()).isFalse();
    }

    @Test
    void rejectsTransformationsAndSequenceColumn() {
        InputFile processed = replaceText(
                readFixture("full.json"),
                "\"steps\": [",
                "\"steps\": [{\"category\": \"processor\", \"parameter\": {\"nodes\": [{}]}},");
        InputFile sequenced = createDataXJob(
                "otsstreamreader",
                ROW_STREAM + "isExportSequenceInfo: true",
                WIDE_WRITER + "column: [a, sequence]",
                "");

        assertThatThrownBy(() -> Importer.translate(processed, NO_OPTIONS))
                .hasMessageContaining("nodes: transformations cannot be imported");
        assertThatThrownBy(() -> Importer.translate(sequenced, NO_OPTIONS))
                .hasMessageContainingAll("isExportSequenceInfo", "target.changeLog");
    }

    @Test
    void rejectsScriptThatExceedsLimits() {
        assertThatThrownBy(() -> Importer.translate(new InputFile("job.json", "[".repeat(51)), NO_OPTIONS))
                .hasMessageContaining("deeper than 50 levels");
        assertThatThrownBy(() -> Importer.translate(
                        createWideScript("column: [" + "a, ".repeat(1101) + "]", null, null), NO_OPTIONS))
                .hasMessageContaining("column: exceeds the limit of 1100 items");
    }

    @Test
    void requiresTimeZoneForLocalTimes() {
        Map<String, String> fixed = Map.of("startTime", "20260101000000", "endTime", "20260102000000");
        InputFile dated = replaceText(readFixture("full.json"), "cpu_full", "cpu_${bizdate}");

        assertThatThrownBy(() -> Importer.translate(
                        readFixture("incremental.json"), new Importer.Options(null, null, null, fixed, false)))
                .hasMessageContainingAll("startTimeString", "--time-zone");
        assertThatThrownBy(() -> Importer.translate(
                        dated, new Importer.Options(null, null, null, Map.of("bizdate", "$bizdate"), false)))
                .hasMessageContainingAll("bizdate", "--time-zone");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {name: a, type: int}                    | {name: b, type: double}            | {name: b, sourceField: a, type: Double, optional: true}
            {name: a, type: int}                    | {name: a}                          | {name: a, type: String, optional: true}
            {type: INT, value: '+007'}              | {name: n, type: INTEGER}           | {name: n, value: '7', type: Integer}
            {type: string, value: cn}               | {name: r, is_timeseries_tag: true} | {name: r, value: cn, type: String, role: Tag}
            {name: a}                               | {name: a, isTag: 'true'}           | {name: a, type: String, role: Tag, optional: true}
            {name: os, is_timeseries_tag: 'true'}   | {name: os}                         | {name: os, expression: 'tags["os"]', type: String, role: Field, optional: true}
            {name: _data_source}                    | {name: host}                       | {name: host, expression: dataSource, type: String, role: Field, optional: true}
            """)
    void matchesTimeSeriesColumnsByPosition(String readerColumns, String writerColumns, String field) {
        assertThat(parseSpec(importTimeSeries(POINT + ", " + readerColumns, POINT + ", " + writerColumns, ""))
                        .get("fields"))
                .containsExactly(parseYaml(field));
    }

    @Test
    void keepsSeriesDistinctIfScriptOmitsKeyParts() {
        String manifests = importTimeSeries(
                "{name: _m_name}, {name: _time}, {name: os, is_timeseries_tag: 'true'}, {name: v}",
                "{name: _m_name}, {name: _time}, {name: system, is_timeseries_tag: 'true'}, {name: v}",
                "");

        assertThat(parseSpec(manifests).at("/fields/0"))
                .isEqualTo(parseYaml("{name: system, sourceField: os, type: String, role: Tag, optional: true}"));
        assertThat(extractComments(manifests)).contains("does not write _data_source or _tags", "keeps");
    }

    @ParameterizedTest
    @CsvSource({"seconds, time * 1000000, true", "NANOSECONDS, time / 1000, false"})
    void allowsKeyCollisionsOnlyForLosslessTimeScaling(String unit, String expression, boolean allowed) {
        JsonNode spec = parseSpec(importTimeSeries(POINT + ", {name: a}", POINT + ", {name: a}", "timeunit: " + unit));

        assertThat(spec.at("/fields/0"))
                .isEqualTo(parseYaml("{name: _time, expression: %s, optional: true}".formatted(expression)));
        assertThat(spec.get("target").has("allow")).isEqualTo(allowed);
    }

    @Test
    void translatesAndReportsSwappedColumns() {
        String manifests = importTimeSeries(POINT + ", {name: a}, {name: b}", POINT + ", {name: b}, {name: a}", "");

        assertThat(parseSpec(manifests).at("/fields/0/sourceField").asText()).isEqualTo("a");
        assertThat(extractComments(manifests)).contains("writes a to b, b to a");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            1 | INF_MIN     | INF_MAX     |
            1 | a           | m           | {from: [a], to: [m]}
            2 | a           | m           | {from: [a], to: ["m\\0"]}
            2 | 1 INF_MIN   | 5 INF_MIN   | {from: ['1'], to: ['5']}
            2 | 1 INF_MAX   | 5 INF_MAX   | {from: ['2'], to: ['6']}
            2 | 7           | 7           | {from: ['7'], to: ['8']}
            2 | a 1         | a 9         | {from: [a, '1'], to: [a, '9']}
            1 | 10          | 9           | {from: ['10'], to: ['11']}
            2 | 9           | 3           | {from: ['3'], to: ['10']}
            1 | INF_MAX     | INF_MIN     |
            2 | 0 INF_MIN   | 9223372036854775807 INF_MAX | {from: ['0']}
            """)
    void translatesKeyRangeLikeDataX(int keyColumns, String begin, String end, String keyRange) {
        String manifests = Importer.translate(
                createDataXJob(
                        "otsreader",
                        "mode: multiVersion, range: {begin: %s, end: %s}".formatted(formatKey(begin), formatKey(end)),
                        "mode: multiVersion, primaryKey: " + (keyColumns == 1 ? "[k]" : "[k, l]"),
                        ""),
                NO_OPTIONS);

        assertThat(parseSpec(manifests).get("source").get("keyRange"))
                .isEqualTo(keyRange == null ? null : parseYaml(keyRange));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            | | errorLimit: {record: '5', percentage: 0.5} | /errorLimit | {rows: 5}
            | | errorLimit: {percentage: 0.07}             | /errorLimit | {percent: 7.0}
            | | speed: {channel: 4, record: 900, byte: -1} | /limits     | {rowsPerSecond: 900}
            | | speed: {byte: 1048576}                     | /limits     | {bytesPerSecond: '1048576'}
            | | speed: {throttle: 'true', mbps: '1.50'}    | /limits     | {bytesPerSecond: 1.5Mi}
            | | speed: {throttle: false, mbps: 2}          | /limits     |
            | writeMode: updaterow | | /target/writeMode | Merge
            | primaryKey: [{name: key, type: string}] | | /fields/0 | {name: key, sourceField: id, type: String, role: Key, optional: true}
            range: {split: [{type: INF_MIN}, {type: int, value: '5'}, {type: int, value: 9}]} | | | /source/splitPoints | ['5', '9']
            mode: multiVersion, timeRange: {begin: 1000, end: 9223372036854775807} | mode: multiVersion | | /source/timeRange | {from: '1970-01-01T00:00:01Z'}
            mode: multiVersion, maxVersion: 2 | mode: multiVersion | | /target/create | {maxVersions: 2}
            mode: multiVersion, column: [{name: x_a}, {name: b}] | mode: multiVersion, columnNamePrefixFilter: x_ | | /fields | [{name: a, sourceField: x_a, optional: true}, {name: b, optional: true}]
            """)
    void translatesParameter(String reader, String writer, String setting, String field, String expected) {
        JsonNode value = parseSpec(Importer.translate(createWideScript(reader, writer, setting), NO_OPTIONS))
                .at(field);

        assertThat(value.isMissingNode() ? null : value).isEqualTo(expected == null ? null : parseYaml(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            tabel: x                   |                                        |  | reader.parameter.tabel: is not a supported parameter; did you mean table?
            range: {begins: []}        |                                        |  | range.begins: is not a supported parameter
            isTimeseriesTable: 'true'  |                                        |  | isTimeseriesTable: differs
            isTimeseriesTable: maybe   |                                        |  | isTimeseriesTable: must be one of false, true
            mode: multiVersion         |                                        |  | reader.parameter.mode: reads a record for each cell
            column: [{name: id}]       |                                        |  | the writer has 2 columns and the reader 1
            column: [id, {type: INF_MIN, value: ''}] |                          |  | column[1].type: INF_MIN is not one of
            column: [id, {type: int, value: x}] |                               |  | column[1].value: is not a number
            table: '${name}'           |                                        |  | ${name} has no value
            table: a-b                 |                                        |  | manifests are invalid: SyncJob job: spec.source.table
            range: {begin: [{type: int, value: 1}], end: [{type: int, value: 1}]} | | | range: is empty
                                       | writeMode: DeleteRow                   |  | writeMode: DeleteRow has no equivalent
                                       | enableAutoIncrement: true              |  | enableAutoIncrement: has no equivalent
                                       | defaultTimestampInMillisecond: 5       |  | defaultTimestampInMillisecond: has no equivalent
                                       | endpoint: 'http://me:s3cr3t-value@127.0.0.1' | | spec.endpoint
            mode: multiVersion, column: [] | mode: multiVersion, columnNamePrefixFilter: x | | columnNamePrefixFilter: requires
            column: [id, {type: binary, value: AQ==}] |                         |  | column[1]: a constant must be binary in both
            isTimeseriesTable: true, column: [_m_name, _time, _tags] | isTimeseriesTable: true, column: [_m_name, _time, a] | | column[2]: _tags must be at the same position
            isTimeseriesTable: true    | isTimeseriesTable: true, column: [_m_name, a] | | column: must include _time
            newVersion: false, metaMode: column |                               |  | metaMode: reads table definitions
            newVersion: false, mode: multiVersion | mode: multiVersion          |  | reader.parameter.newVersion: must be true
            mode: multiVersion         | newVersion: '', mode: multiVersion     |  | writer.parameter.newVersion: must be true
                                       |  | errorLimit: {percentage: 5}            | percentage: must be a fraction
                                       |  | speed: {record: fast}                  | speed.record: must be a number
            """)
    void rejectsParameterByName(String reader, String writer, String setting, String message) {
        assertThatThrownBy(() -> Importer.translate(createWideScript(reader, writer, setting), NO_OPTIONS))
                .isInstanceOf(ScriptException.class)
                .hasMessageStartingWith("job.json:")
                .hasMessageContaining(message)
                .hasMessageNotContaining(ScriptFixtures.SECRET);
    }

    @Test
    void omitsFiltersThatStreamReaderIgnores() {
        String window = "startTimestampMillis: 1767225600000, endTimestampMillis: 1767312000000, ";
        String points = "isTimeseriesTable: true, column: [%s, {name: a}], ".formatted(POINT);
        String series = Importer.translate(
                createDataXJob(
                        "otsstreamreader",
                        window + points + "mode: single_version_and_update_only, measurementName: cpu",
                        points,
                        ""),
                NO_OPTIONS);
        String cells = Importer.translate(
                createDataXJob(
                        "otsstreamreader",
                        window + "timeRange: {begin: 5}, maxVersion: 1",
                        "mode: multiVersion, primaryKey: [k]",
                        ""),
                ScriptFixtures.ALLOW_ROW_DELETES);

        assertThat(parseSpec(series).get("source")).isEqualTo(parseYaml("{dataSource: source, table: cpu}"));
        assertThat(extractComments(series)).contains("ignores the script's measurementName", "measurement: cpu");
        assertThat(parseSpec(cells).get("source")).isEqualTo(parseSpec(series).get("source"));
        assertThat(parseSpec(cells).get("target"))
                .isEqualTo(parseYaml("{dataSource: target, table: copy, writeMode: Merge, allow: [RowDeletes]}"));
        assertThat(extractComments(cells)).contains("timeRange, maxVersion");
    }

    @Test
    void reportsDifferencesFromDataX() {
        String constant = Importer.translate(
                createDataXJob(
                        "otsstreamreader",
                        ROW_STREAM
                                + "startTimestampMillis: 1767225600000, endTimestampMillis: 1767312000000, column: [id, {type: int, value: 1}]",
                        WIDE_WRITER,
                        "speed: {byte: 5, mbps: 1}"),
                NO_OPTIONS);
        String tag = importTimeSeries(POINT + ", {name: os, isTag: true}", POINT + ", {name: os}", "");
        String range = Importer.translate(
                createWideScript("range: {end: %s}".formatted(formatKey("m")), null, null), NO_OPTIONS);

        assertThat(extractComments(constant))
                .contains("does not support constants, and leaves a empty", "script): byte");
        assertThat(extractComments(tag)).contains("os is read as a tag");
        assertThat(extractComments(range)).contains("range.end is interpreted as a complete source key");
    }

    @Test
    void importsLegacyScriptFormat() {
        JsonNode steps = parseYaml(readFixture("incremental.json").text());
        String older = """
                {"type": "job", "version": "1.0", "configuration": {   # as in the vendor's guides
                  "reader": {"plugin": "otsstream", "parameter": %s},
                  "writer": {"plugin": "ots", "parameter": %s},
                  "setting": %s}}""".formatted(
                        steps.at("/steps/0/parameter"), steps.at("/steps/1/parameter"), steps.get("setting"))
                .replace("dataTable", "table");
        var options = new Importer.Options(null, "UTC", null, HOURLY_WINDOW, false);

        assertThat(parseRequest(Importer.translate(new InputFile("incremental.json", older), options)))
                .isEqualTo(parseRequest(Importer.translate(readFixture("incremental.json"), options)));
    }

    @Test
    void assignsUniqueNameToSystemVariable() {
        String manifests = Importer.translate(
                replaceText(readFixture("full.json"), "cpu_full", "cpu_${bdp.system.bizdate}_${bdp_system_bizdate}"),
                new Importer.Options(
                        null,
                        "UTC",
                        null,
                        Map.of("bdp.system.bizdate", "$bizdate", "bdp_system_bizdate", "$[yyyy]"),
                        false));

        assertThat(Resolver.resolve(parseRequest(manifests), Instant.parse("2026-03-01T02:00:00Z"))
                        .copy()
                        .target()
                        .table())
                .isEqualTo("cpu_20260228_2026");
    }

    @Test
    void removesSecondsFromCronExpression() {
        String manifests = Importer.translate(
                readFixture("full.json"), new Importer.Options(null, "UTC", "00 05 00-23/2 * * ?", Map.of(), false));

        assertThat(parseRequest(manifests).schedule().cron()).isEqualTo("05 00-23/2 * * *");
        assertThatThrownBy(() -> Importer.translate(
                        readFixture("full.json"), new Importer.Options(null, "UTC", "00 05 00 ? * 1", Map.of(), false)))
                .as("systems disagree on which day that is")
                .hasMessageContaining("five fields");
    }

    @Test
    void derivesUniqueNamesFromNonAsciiOrLongFileNames() {
        String longName = "sync_".repeat(10);

        assertThat(Stream.of("订单_full", "用户_full", "订单", "用户", longName + "a", longName + "b", "Full"))
                .map(name -> parseRequest(Importer.translate(
                                new InputFile(
                                        name + ".json", readFixture("full.json").text()),
                                NO_OPTIONS))
                        .name())
                .doesNotHaveDuplicates()
                .endsWith("full");
    }

    @Test
    void listsIgnoredParameters() {
        String reader = "statusTable maxRetries threadNum enableSeekIterator enableTableGroupSupport confSimplifyEnable"
                + " maxRetryTime retryPauseInMillisecond ioThreadCount maxConnectionCount socketTimeoutInMillisecond"
                + " connectTimeoutInMillisecond metaMode measurementName maxVersion";
        String writer = "batchWriteCount concurrencyWrite requestTotalSizeLimitation retrySleepInMillisecond timeunit";
        InputFile job = replaceText(
                createDataXJob(
                        "otsstreamreader",
                        ROW_STREAM
                                + "startTimestampMillis: 1767225600000, endTimestampMillis: 1767312000000, isExportSequenceInfo: true, "
                                + reader.replace(" ", ": 1, ") + ": 1",
                        WIDE_WRITER + writer.replace(" ", ": 1, ") + ": 1",
                        "speed: {channel: 3}"),
                "\"job\"",
                """
                "core": {"container": {"job": {"sleepInterval": 1}, "taskGroup": {"channel": 1}},
                  "transport": {"channel": {"capacity": 1, "byteCapacity": 1, "speed": {"record": 100}}, "exchanger": {"bufferSize": 1}},
                  "statistics": {"collector": {"plugin": {"maxDirtyNumber": 1}}}}, "job\"""");

        String manifests = Importer.translate(job, NO_OPTIONS);

        assertThat(extractComments(manifests))
                .contains((reader + " " + writer).split(" "))
                .contains(
                        "newVersion",
                        "isExportSequenceInfo",
                        "sleepInterval",
                        "byteCapacity",
                        "bufferSize",
                        "maxDirtyNumber");
        assertThat(parseRequest(manifests).spec().limits().rowsPerSecond()).isEqualTo(300);
        assertThat(manifests).doesNotContain(ScriptFixtures.SECRET, "key-0");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            "otsreader"    | "mysqlreader"  | reader.name: mysqlreader cannot be imported
            "otswriter"    | "odpswriter"   | writer.name: odpswriter cannot be imported
            "reader"       | "transformer": [{"name": "dx_substr"}], "reader" | transformer: transformations cannot be imported
            "s3cr3t-value" | s3cr3t-value   | invalid JSON: a value needs quotes
            "content" : [  | "content": [{}, | content: must contain one reader and writer
            "job"          | "jobs"         | is neither a DataWorks script
            "accessId"     | "table": "b", "accessId" | Duplicate field 'table'
            """)
    void rejectsUnsupportedScript(String text, String replacement, String message) {
        assertThatThrownBy(() -> Importer.translate(
                        replaceText(createWideScript(null, null, null), text, replacement), NO_OPTIONS))
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cr3t");
    }

    @Test
    void acceptsLenientJson() {
        InputFile clean = readFixture("full.json");
        String saved = clean.text()
                .replace("\"true\"", "true")
                .replace("\"INT\"", "\"Integer\"")
                .replace("\"DOUBLE\"}", "\"double\",}, // the last, see https://example.com")
                .replace("\n", "\r\n");

        assertThat(Importer.translate(new InputFile(clean.name(), saved), NO_OPTIONS))
                .isEqualTo(Importer.translate(clean, NO_OPTIONS));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "a\nkind: Secret",
                "a\u2028b: c\u0085d\r",
                "\"}, {name: x",
                "$(id) `id`; # '",
                "y",
                "007",
                " 中文😀\\"
            })
    void escapesScriptText(String text) {
        String constant = "\"column\": [{\"type\": \"string\", \"value\": " + Json.write(text) + "},";
        String withConstant = readFixture("full.json")
                .text()
                .replaceFirst("\"column\": \\[", Matcher.quoteReplacement(constant))
                .replace("\"column\": [\n", "\"column\": [{\"name\": \"c\"},")
                .replace("\"My_Source\"", Json.write("S" + text + "e"));

        String manifests = Importer.translate(new InputFile("job.json", withConstant), NO_OPTIONS);

        RunRequest request = parseRequest(manifests);
        assertThat(request.spec().fields().get(0).value()).isEqualTo(text);
        assertThat(request.dataSources()).hasSize(2);
        assertThat(manifests.lines().filter(line -> line.contains("kubectl")))
                .allMatch(line -> line.matches(" *# +kubectl create secret generic [-a-z0-9]+ --from-literal.*"));
    }

    @Test
    void disambiguatesCollidingDataSourceNames() {
        String manifests =
                Importer.translate(replaceText(readFixture("full.json"), "My_Target", "my_source"), NO_OPTIONS);

        assertThat(parseRequest(manifests).dataSources()).containsOnlyKeys("my-source", "my-source-target");
    }

    private static InputFile createWideScript(String reader, String writer, String setting) {
        return createDataXJob(
                "otsreader",
                WIDE_READER + Strings.nullToEmpty(reader),
                WIDE_WRITER + Strings.nullToEmpty(writer),
                Strings.nullToEmpty(setting));
    }

    private static String importTimeSeries(String readerColumns, String writerColumns, String writerParameters) {
        return Importer.translate(
                createDataXJob(
                        "otsreader",
                        "isTimeseriesTable: true, column: [%s]".formatted(readerColumns),
                        "isTimeseriesTable: true, column: [%s], %s".formatted(writerColumns, writerParameters),
                        ""),
                NO_OPTIONS);
    }

    private static String formatKey(String values) {
        return Stream.of(values.split(" "))
                .map(value -> value.startsWith("INF")
                        ? "{type: %s}".formatted(value)
                        : "{type: %s, value: '%s'}".formatted(value.matches("[0-9]+") ? "int" : "string", value))
                .collect(Collectors.joining(", ", "[", "]"));
    }

    private static JsonNode parseSpec(String manifests) {
        return parseYaml(Json.write(parseRequest(manifests).spec()));
    }
}
