package io.tablestoresync.worker.app.dataworks;

import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.POINT;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.TimeseriesClient;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.PutRowRequest;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.StreamSpecification;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import io.tablestoresync.emulator.Emulator;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.emulator.client.PlainClients;
import io.tablestoresync.emulator.client.SampleData;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.app.cli.Main;
import io.tablestoresync.worker.app.manifest.InputFile;
import io.tablestoresync.worker.fixture.TestEnvironment;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Checks that DataX and the imported job produce the same table. DATAX_JAVA is the Java 8 executable for DataX. */
@EnabledIfEnvironmentVariable(named = "DATAX_HOME", matches = ".+")
class SameAsDataXTest {
    private static final String DATAX_TABLE = "by_datax";
    private static final String WORKER_TABLE = "by_us";
    private static final String KEY = "key-0";
    private static final long VERSION = Instant.parse("2026-01-01T00:00:00Z").toEpochMilli();

    /** DataX requires the window to have ended five minutes ago by the system clock. */
    private static final Duration CLOCK_LAG = Duration.ofMinutes(10);

    private final Emulator emulator = Emulator.builder()
            .instance("source")
            .instance("target")
            .accessKey(KEY, ScriptFixtures.SECRET)
            .clock(Clock.offset(Clock.systemUTC(), CLOCK_LAG.negated()))
            .start();
    private final SyncClient source =
            PlainClients.connect(emulator.getEndpoint(), KEY, ScriptFixtures.SECRET, "source");
    private final SyncClient target =
            PlainClients.connect(emulator.getEndpoint(), KEY, ScriptFixtures.SECRET, "target");

    @TempDir
    Path directory;

    @AfterEach
    void close() {
        source.shutdown();
        target.shutdown();
        emulator.close();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            3000 | | {name: note}, {name: busy, type: BOOL}, {name: jobs, type: INT}, {name: load, type: DOUBLE} \
                 | | {name: note}, {name: busy, type: BOOL}, {name: jobs, type: INT}, {name: load, type: DOUBLE}
            2000 | measurementName: cpu \
                 | {name: jobs, type: int}, {name: jobs, type: int}, {name: busy, type: bool}, {type: double, value: '1.5'}, \
                   {type: string, value: hz}, {name: os, is_timeseries_tag: 'true'}, {name: _data_source}, {name: _time} \
                 | | {name: tasks, type: double}, {name: label}, {name: busy}, {name: factor, type: double}, \
                   {name: origin, is_timeseries_tag: 'true'}, {name: os}, {name: host}, {name: at, type: int}
            3000 | | {name: load, type: double} | timeunit: MILLISECONDS | {name: load, type: double}
            """)
    void copiesTimeSeries(int rowCount, String reader, String read, String writer, String written) throws Exception {
        SampleData.fillTable(source.asTimeseriesClient(), "cpu", 3000);

        runBothOnTimeSeries(
                "otsreader",
                formatTimeSeriesParameters(read, reader),
                formatTimeSeriesParameters(written, writer),
                rowCount);
    }

    @Test
    void copiesTimeSeriesStreamWindow() throws Exception {
        TimeseriesClient client = source.asTimeseriesClient();
        TestEnvironment.createTimeSeriesTable(client, meta -> {});
        Instant[] timestamps = new Instant[3];
        for (int part = 0; part < timestamps.length; part++) {
            emulator.advanceClock(Duration.ofSeconds(30));
            timestamps[part] = emulator.now();
            emulator.advanceClock(Duration.ofSeconds(30));
            TestEnvironment.putRows(
                    client,
                    IntStream.range(100 * part, 100 * part + 100)
                            .mapToObj(TestEnvironment::buildSampleRow)
                            .toList());
        }
        emulator.advanceClock(CLOCK_LAG.minusMinutes(3));
        String columns = "{name: jobs, type: int}, {name: note, type: string}";
        String ignored = "measurementName: other, ";
        String window =
                "statusTable: status, mode: single_version_and_update_only, startTimestampMillis: %d, endTimestampMillis: %d"
                        .formatted(timestamps[1].toEpochMilli(), timestamps[2].toEpochMilli());

        runBothOnTimeSeries(
                "otsstreamreader",
                formatTimeSeriesParameters(columns, ignored + window),
                formatTimeSeriesParameters(columns, null),
                100);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            PutRow    | 21 | {begin: [{type: string, value: u2}], end: [{type: string, value: u5}], split: [{type: string, value: u4}]}
            UpdateRow | 19 | {begin: [{type: string, value: u1}, {type: INF_MAX}], end: [{type: string, value: u5}, {type: int, value: '3'}]}
            PutRow    | 14 | {begin: [{type: string, value: u5}, {type: int, value: '1'}], end: [{type: string, value: u2}, {type: int, value: '3'}]}
            """)
    void copiesWideRows(String writeMode, int rowCount, String range) throws Exception {
        fillWide();
        for (String table : List.of(DATAX_TABLE, WORKER_TABLE)) {
            createWide(target, table, "owner");
            for (String owner : List.of("u3", "zz")) {
                target.putRow(new PutRowRequest(
                        createRow(table, "owner", owner, 0).addColumn("old", ColumnValue.fromLong(1))));
            }
        }

        runBoth(
                "otsreader",
                "range: %s, column: [{name: user}, {name: seq}, {name: x_count}, {name: x_text}, {name: x_data}, {name: user}, {type: bool, value: 'true'}]"
                        .formatted(range),
                """
                writeMode: %s, primaryKey: [{name: owner, type: string}, {name: seq, type: int}], \
                column: [{name: total, type: double}, {name: x_text, type: string}, {name: data, type: binary}, \
                {name: who, type: string}, {name: imported, type: bool}]""".formatted(writeMode));

        assertThat(readLatestValues(WORKER_TABLE)).hasSize(rowCount).isEqualTo(readLatestValues(DATAX_TABLE));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            column: [] | mode: multiVersion
            column: [{name: x_count}], timeRange: {begin: 1767225600001, end: 1767225600003} | columnNamePrefixFilter: x_
            """)
    void copiesEveryVersionOfWideRows(String reader, String writer) throws Exception {
        fillWide();
        createWide(target, DATAX_TABLE, "user");
        createWide(target, WORKER_TABLE, "user");

        runBoth("otsreader", "mode: multiVersion, " + reader, "mode: multiVersion, primaryKey: [user, seq], " + writer);

        assertSame(Comparison.of(target, DATAX_TABLE, target, WORKER_TABLE), 40);
    }

    @Test
    void copiesWideStreamWindow() throws Exception {
        Instant from = emulator.now().plusSeconds(10);
        createWide(source, "cpu", "user");
        emulator.advanceClock(Duration.ofMinutes(1));
        writeWide();
        emulator.advanceClock(CLOCK_LAG.minusMinutes(1));
        createWide(target, DATAX_TABLE, "user");
        createWide(target, WORKER_TABLE, "user");

        runBoth(
                "otsstreamreader",
                """
                statusTable: status, mode: single_version_and_update_only, startTimestampMillis: %d, \
                endTimestampMillis: %d, column: [{name: user}, {name: seq}, {name: x_text}]""".formatted(from.toEpochMilli(), from.plusSeconds(120).toEpochMilli()),
                "writeMode: PutRow, primaryKey: [user, seq], column: [{name: text, type: string}]");

        assertThat(readLatestValues(WORKER_TABLE)).hasSize(40).isEqualTo(readLatestValues(DATAX_TABLE));
    }

    private static String formatTimeSeriesParameters(String columns, String more) {
        return "isTimeseriesTable: 'true', column: [%s, %s], %s".formatted(POINT, columns, more == null ? "" : more);
    }

    private void runBothOnTimeSeries(String readerName, String reader, String writer, int rowCount) throws Exception {
        TimeseriesClient client = target.asTimeseriesClient();
        Stream.of(DATAX_TABLE, WORKER_TABLE)
                .forEach(table ->
                        client.createTimeseriesTable(new CreateTimeseriesTableRequest(new TimeseriesTableMeta(table))));
        runBoth(readerName, reader, writer);
        assertSame(Comparison.of(client, DATAX_TABLE, client, WORKER_TABLE), rowCount);
    }

    /** Ignores series attributes, which DataX does not copy. */
    private static void assertSame(Comparison comparison, long rowCount) {
        assertThat(List.of(
                        comparison.sourceRowCount(), comparison.missing(), comparison.different(), comparison.extra()))
                .as("%s", comparison)
                .containsExactly(rowCount, 0L, 0L, 0L);
    }

    private void runBoth(String readerName, String reader, String writer) throws Exception {
        String job = ScriptFixtures.createDataXJob(
                        readerName, reader, writer, "speed: {channel: 2}, errorLimit: {record: 0}")
                .text()
                .replace("http://127.0.0.1:1", emulator.getEndpoint())
                .replace("\"copy\"", "\"${target}\"")
                .replace("\"job\"", "\"core\": {\"container\": {\"job\": {\"sleepInterval\": 100}}}, \"job\"");
        String home = System.getenv("DATAX_HOME");
        runProcess(
                System.getenv().getOrDefault("DATAX_JAVA", "java"),
                "-XX:TieredStopAtLevel=1",
                "-Dfile.encoding=UTF-8",
                "-Ddatax.home=" + home,
                "-Dtarget=" + DATAX_TABLE,
                "-classpath",
                home + "/lib/*",
                "com.alibaba.datax.core.Engine",
                "-mode",
                "standalone",
                "-jobid",
                "-1",
                "-job",
                Files.writeString(directory.resolve("job.json"), job).toString());

        String manifests = Importer.translate(
                new InputFile("job.json", job),
                new Importer.Options(null, null, null, Map.of("target", WORKER_TABLE), false));
        runProcess(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-classpath",
                System.getProperty("java.class.path"),
                Main.class.getName(),
                "run",
                "-f",
                Files.writeString(directory.resolve("job.yaml"), manifests).toString());
    }

    private void runProcess(String... command) throws IOException, InterruptedException {
        Path log = directory.resolve("log");
        ProcessBuilder builder =
                new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile());
        builder.environment()
                .putAll(Map.of("TABLESTORE_ACCESS_KEY_ID", KEY, "TABLESTORE_ACCESS_KEY_SECRET", ScriptFixtures.SECRET));
        Process process = builder.start();
        try {
            int exitCode = process.waitFor();
            String output = Files.readString(log);
            assertThat(exitCode)
                    .as(output.substring(Math.max(0, output.length() - 4000)))
                    .isZero();
        } finally {
            process.destroyForcibly();
        }
    }

    private void fillWide() {
        createWide(source, "cpu", "user");
        writeWide();
    }

    private void writeWide() {
        for (int index = 0; index < 40; index++) {
            RowPutChange row = createRow("cpu", "user", "u" + index / 5, index % 5)
                    .addColumn("x_text", ColumnValue.fromString("第" + index), VERSION)
                    .addColumn("x_data", ColumnValue.fromBinary(new byte[] {-1, 0, (byte) index}), VERSION)
                    .addColumn("unlisted", ColumnValue.fromDouble(index / 4.0), VERSION);
            for (int version = 0; version < 4; version++) {
                row.addColumn("x_count", ColumnValue.fromLong(10L * index + version), VERSION + version);
            }
            source.putRow(new PutRowRequest(row));
        }
    }

    private static RowPutChange createRow(String table, String firstKey, String user, long seq) {
        return new RowPutChange(
                table,
                PrimaryKeyBuilder.createPrimaryKeyBuilder()
                        .addPrimaryKeyColumn(firstKey, PrimaryKeyValue.fromString(user))
                        .addPrimaryKeyColumn("seq", PrimaryKeyValue.fromLong(seq))
                        .build());
    }

    private static void createWide(SyncClient client, String table, String firstKey) {
        TableMeta meta = new TableMeta(table);
        meta.addPrimaryKeyColumn(firstKey, PrimaryKeyType.STRING);
        meta.addPrimaryKeyColumn("seq", PrimaryKeyType.INTEGER);
        CreateTableRequest request = new CreateTableRequest(meta, new TableOptions(-1, 5, Integer.MAX_VALUE));
        request.setStreamSpecification(new StreamSpecification(true, 24));
        client.createTable(request);
    }

    /** Without timestamps and older versions, which DataX's normal mode loses. */
    private List<List<Object>> readLatestValues(String table) {
        return new WideTableReader(target, table)
                .readRows().stream()
                        .map(row -> List.of(row.getPrimaryKey(), (Object) row.getColumnsMap().keySet().stream()
                                .map(name -> Map.entry(
                                        name, row.getLatestColumn(name).getValue()))
                                .toList()))
                        .toList();
    }
}
