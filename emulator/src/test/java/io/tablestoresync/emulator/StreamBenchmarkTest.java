package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.StreamReader.getKeyColumn;
import static io.tablestoresync.emulator.StreamReader.getPointTimes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesResponseFactory;
import com.alicloud.openservices.tablestore.model.RecordColumn;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Lists;
import com.google.gson.JsonObject;
import io.tablestoresync.emulator.synthetic.DataProfile;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamBenchmarkTest {
    private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture(Emulator.builder()
            .clock(Clock.fixed(start, ZoneOffset.UTC))
            .addGeneratedTable("source", "standard", 3_050, DataProfile.STANDARD)
            .addBacklog("source", "standard", 1)
            .addGeneratedTable("source", "short", 205, DataProfile.SHORT_SERIES)
            .addBacklog("source", "short", 4)
            .addGeneratedTable("source", "skewed", 10_500, DataProfile.SKEWED)
            .addBacklog("source", "skewed", 2)
            .addGeneratedTable("source", "tiny", 1, DataProfile.STANDARD)
            .addBacklog("source", "tiny", 3)
            .addDiscardingTable("source", "sink", DataProfile.STANDARD));

    @ParameterizedTest
    @CsvSource({"standard, 1", "short, 4", "skewed, 2", "tiny, 3"})
    void servesBacklogInTimeOrderWithinWindow(String table, int shards) {
        var stream = new StreamReader(fixture, table);
        JsonObject window = fixture.sendControlRequest("GET", "backlog");
        assertThat(window.get("to").getAsString())
                .isEqualTo(start.minus(Duration.ofMinutes(30)).toString());
        assertThat(stream.listOpenShards()).hasSize(shards);
        for (String shard : stream.listOpenShards()) {
            List<StreamRecord> records = stream.readShard(shard);
            assertThat(getPointTimes(records)).isSorted();
            assertThat(getWriteTimes(records))
                    .isSorted()
                    .allMatch(
                            micros -> micros / 1_000 >= window.get("fromMillis").getAsLong()
                                    && micros / 1_000 < window.get("toMillis").getAsLong());
            copyToSink(records);
        }
        assertThat(getDigest("sink")).isEqualTo(getDigest(table));
    }

    @Test
    void distributesBacklogEvenly() {
        var stream = new StreamReader(fixture, "standard");
        assertThat(stream.readRecords(stream.seek(stream.listOpenShards().get(0), start.minus(Duration.ofHours(1)))))
                .hasSize(1_525);
    }

    @Test
    void includesLiveRowsInGeneratedTableDigest() {
        runLoad("short");
        List<StreamRecord> records = new StreamReader(fixture, "short").readOpenShards();
        copyToSink(records);
        assertThat(records).hasSize(205 + 1_500);
        assertThat(getDigest("sink")).isEqualTo(getDigest("short"));
    }

    @Test
    void storesLiveRowsWithWriteTimeAsTimestamp() {
        fixture.createTable();
        runLoad("cpu");
        List<StreamRecord> records = new StreamReader(fixture, "cpu").readOpenShards();
        assertThat(getPointTimes(records)).hasSize(1_500).isEqualTo(getWriteTimes(records));
        assertThat(fixture.readRows())
                .containsExactlyInAnyOrderElementsOf(Lists.transform(records, StreamBenchmarkTest::toRow));
    }

    @Test
    void stopsLoadOnRequest() {
        fixture.sendControlRequest("POST", "load/source/tiny?rowsPerSecond=1000");
        await().until(() -> fixture.sendControlRequest("GET", "load/source/tiny")
                        .get("rows")
                        .getAsLong()
                > 0);
        fixture.sendControlRequest("DELETE", "load/source/tiny");
        JsonObject load = fixture.sendControlRequest("GET", "load/source/tiny");
        assertThat(load.get("running").getAsBoolean()).isFalse();
        assertThat(getDigest("tiny").get("rows").getAsLong())
                .isEqualTo(1 + load.get("rows").getAsLong());
    }

    @Test
    void measuresLagWithoutStreamRecordsInDiscardingTable() {
        List<TimeseriesRow> rows = LongStream.rangeClosed(1, 200)
                .mapToObj(seconds ->
                        EmulatorFixture.createPoint(start.minusSeconds(seconds).toEpochMilli() * 1_000, 0))
                .toList();
        fixture.timeseriesClient.putTimeseriesData(EmulatorFixture.buildPutRequest("sink", rows));
        JsonObject lag = fixture.sendControlRequest("GET", "lag/source/sink");
        assertThat(lag.get("count").getAsLong()).isEqualTo(200);
        assertThat(lag.get("p50Millis").getAsDouble()).isBetween(100_000.0, 100_999.0);
        assertThat(lag.get("p99Millis").getAsDouble()).isBetween(198_000.0, 199_980.0);
        assertThat(lag.get("maxMillis").getAsDouble()).isEqualTo(200_000);
        assertThat(new StreamReader(fixture, "sink").readOpenShards()).isEmpty();

        fixture.sendControlRequest("DELETE", "lag/source/sink");
        assertThat(fixture.sendControlRequest("GET", "lag/source/sink")
                        .get("count")
                        .getAsLong())
                .isZero();
        assertThat(getDigest("sink").get("rows").getAsLong()).isEqualTo(200);
    }

    @ParameterizedTest
    @CsvSource({
        "POST, load/source/tiny, missing parameter",
        "POST, load/source/tiny?rowsPerSecond=0, rowsPerSecond must be",
        "POST, load/source/sink?rowsPerSecond=1, discards its rows",
        "GET, lag/source/tiny, not a discarding table",
        "POST, settings?streamRetention=90m, whole hours"
    })
    void rejectsInvalidControlRequest(String method, String path, String error) {
        assertThatThrownBy(() -> fixture.sendControlRequest(method, path))
                .hasMessageStartingWith("400")
                .hasMessageContaining(error);
    }

    private void runLoad(String table) {
        fixture.sendControlRequest("POST", "load/source/" + table + "?rowsPerSecond=30000&duration=50ms");
        await().until(() -> !fixture.sendControlRequest("GET", "load/source/" + table)
                .get("running")
                .getAsBoolean());
    }

    private void copyToSink(List<StreamRecord> records) {
        Lists.partition(Lists.transform(records, StreamBenchmarkTest::toRow), 200)
                .forEach(batch ->
                        fixture.timeseriesClient.putTimeseriesData(EmulatorFixture.buildPutRequest("sink", batch)));
    }

    private JsonObject getDigest(String table) {
        return fixture.sendControlRequest("GET", "tables/source/" + table);
    }

    private static List<Long> getWriteTimes(List<StreamRecord> records) {
        return Lists.transform(records, record -> record.getSequenceInfo().getTimestamp());
    }

    private static TimeseriesRow toRow(StreamRecord record) {
        var series = new TimeseriesKey(
                getKeyColumn(record, "_m_name").getValue().asString(),
                getKeyColumn(record, "_data_source").getValue().asString(),
                TimeseriesResponseFactory.parseTagsOrAttrs(
                        getKeyColumn(record, "_tags").getValue().asString()));
        var row = new TimeseriesRow(
                series, getKeyColumn(record, "_time").getValue().asLong());
        for (RecordColumn cell : record.getColumns()) {
            row.addField(
                    TimeseriesResponseFactory.convertColumnName(cell.getColumn().getName()),
                    cell.getColumn().getValue());
        }
        return row;
    }
}
