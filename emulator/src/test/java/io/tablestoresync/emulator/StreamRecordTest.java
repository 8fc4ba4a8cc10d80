package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.EmulatorFixture.createPoint;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static io.tablestoresync.emulator.StreamReader.getPointTimes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import com.alicloud.openservices.tablestore.ClientException;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.DescribeStreamRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.RecordSequenceInfo;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesLastpointIndexRequest;
import com.google.common.collect.Iterables;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StreamRecordTest {
    private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture(Emulator.builder().clock(Clock.fixed(start, ZoneOffset.UTC)));

    private final StreamReader stream = new StreamReader(fixture, "cpu");

    @BeforeEach
    void createTable() {
        fixture.createTable();
    }

    @Test
    void logsPutsInServiceLayout() {
        fixture.putRows(createPoint(7_001, 1), createPoint(7_001, 2));
        fixture.putRows(createPoint(1, 3));
        List<StreamRecord> records = stream.readOpenShards();
        long now = start.toEpochMilli() * 1_000;

        assertThat(records).extracting(StreamRecord::getRecordType).containsOnly(StreamRecord.RecordType.PUT);
        assertThat(records.get(0).getPrimaryKey().getPrimaryKeyColumns())
                .extracting(PrimaryKeyColumn::getName)
                .containsExactly("_#h", "_m_name", "_data_source", "_tags", "_time");
        assertThat(records)
                .flatExtracting(StreamRecordTest::formatCells)
                .containsExactly("load:d=1.0@7", "load:d=2.0@7", "load:d=3.0@0");
        assertThat(records)
                .extracting(StreamRecord::getSequenceInfo)
                .usingRecursiveFieldByFieldElementComparator()
                .containsExactly(
                        new RecordSequenceInfo(0, now, 0),
                        new RecordSequenceInfo(0, now, 1),
                        new RecordSequenceInfo(0, now + 1, 0));
    }

    @Test
    void logsStoredDuplicateLast() {
        fixture.emulator.configure(settings -> settings.firstDuplicateWins(true));
        fixture.putRows(createPoint(1, 1), createPoint(1, 2));
        assertThat(formatCells(Iterables.getLast(stream.readOpenShards()))).containsExactly("load:d=1.0@0");
    }

    @Test
    void logsOnlyAppliedRows() {
        fixture.emulator.injectFault(call -> switch (call.getRowCount()) {
            case 3 -> Outcome.dropRows(Set.of(1));
            case 2 -> Outcome.failRows(Map.of(0, "OTSServerBusy"));
            case 1 -> Outcome.applyLate(Duration.ofMillis(1));
            default -> Outcome.pass();
        });
        fixture.putRows(createPoint(1, 0), createPoint(2, 0), createPoint(3, 0));
        fixture.putRows(createPoint(4, 0), createPoint(5, 0));
        assertRejected(503, "OTSTimeout", "timeout", () -> fixture.putRows(createPoint(6, 0)));
        await().untilAsserted(
                        () -> assertThat(getPointTimes(stream.readOpenShards())).containsExactly(1L, 3L, 5L, 6L));
    }

    @Test
    void reusesIteratorsAndKeepsTailIteratorStable() {
        fixture.putRows(createPoint(1, 0), createPoint(2, 0), createPoint(3, 0));
        String second = stream.readPage(stream.getOldestIterator(), request -> request.setLimit(1))
                .getNextShardIterator();
        String tail = stream.readPage(second).getNextShardIterator();
        fixture.emulator.advanceClock(Duration.ofMinutes(1));
        assertThat(stream.readPage(tail).getNextShardIterator()).isEqualTo(tail);

        fixture.putRows(createPoint(4, 0));
        assertThat(getPointTimes(stream.readRecords(tail))).containsExactly(4L);
        assertThat(getPointTimes(stream.readRecords(second))).containsExactly(2L, 3L, 4L);
    }

    @ParameterizedTest
    @CsvSource({
        "mayMoreRecord=ABSENT, 2:null 1:null 0:null",
        "mayMoreRecord=EXACT, 2:true 1:false 0:false",
        "mayMoreRecord=TRUE_WITH_LAST_RECORD, 2:true 1:true 0:false",
        "emptyPageEvery=2, 2:true 0:true 1:true 0:false",
        "emptyPageEvery=2&mayMoreRecord=ABSENT, 2:null 1:null 0:null",
        "pageBytes=1, 1:true 1:true 1:true 0:false"
    })
    void pagesAsConfigured(String settings, String expectedPages) {
        fixture.sendControlRequest("POST", "settings?pageRows=2&" + settings);
        fixture.putRows(createPoint(1, 0), createPoint(2, 0), createPoint(3, 0));
        assertThat(stream.summarizePages()).isEqualTo(expectedPages);
    }

    @Test
    void limitsPageToFourMegabytes() {
        fixture.emulator.configure(settings -> settings.pageBytes(Settings.UNLIMITED));
        for (int time = 0; time < 3; time++) {
            fixture.putRows(createPoint(
                    EmulatorFixture.SERIES, time, Map.of("blob", ColumnValue.fromBinary(new byte[1_500_000]))));
        }
        assertThat(stream.summarizePages()).isEqualTo("2:true 1:true 0:false");
    }

    @Test
    void keepsClosedShardUnfinishedUntilDelayedRecordIsVisible() {
        fixture.sendControlRequest("POST", "settings?streamDelay=1m");
        fixture.putRows(createPoint(1, 0));
        String oldest = stream.getOldestIterator();
        fixture.emulator.splitShard("source", "cpu", stream.listOpenShards().get(0));
        assertThat(stream.readPage(oldest).getRecords()).isEmpty();
        assertThat(stream.readPage(oldest).getNextShardIterator()).isEqualTo(oldest);
        fixture.emulator.advanceClock(Duration.ofMinutes(1));
        assertThat(getPointTimes(stream.readRecords(oldest))).containsExactly(1L);
    }

    @Test
    void logsLastpointIndexInSameStream() {
        fixture.timeseriesClient.createTimeseriesLastpointIndex(
                new CreateTimeseriesLastpointIndexRequest("cpu", "latest", false));
        fixture.putRows(createPoint(1_000, 1), createPoint(2_000, 2));
        fixture.putRows(createPoint(3_000, 3));

        List<StreamRecord> updates = stream.readPage(
                        stream.getOldestIterator(), request -> request.setTableName("latest"))
                .getRecords();
        assertThat(updates)
                .hasSize(3)
                .extracting(StreamRecord::getRecordType)
                .containsOnly(StreamRecord.RecordType.UPDATE);
        assertThat(updates.get(0).getPrimaryKey().contains("_time")).isFalse();
        assertThat(formatCells(updates.get(0))).containsExactly("_time=1000@1", "load=1.0@1");
        assertThat(stream.readPage(stream.getOldestIterator(), request -> {}).getRecords())
                .hasSize(6);

        fixture.sendControlRequest("POST", "settings?pageRows=2");
        assertThat(stream.summarizePages()).isEqualTo("2:true 0:true 1:true 0:false");
        fixture.sendControlRequest("POST", "settings?mayMoreRecord=ABSENT");
        assertThat(stream.summarizePages()).isEqualTo("2:null 1:null 0:null");
    }

    @Test
    void corruptsRecordsOfMatchingTable() {
        fixture.putRows(createPoint(1, 1));
        String oldest = stream.getOldestIterator();
        fixture.emulator.injectFault(call -> call.getTable().equals("cpu") ? Outcome.corruptRows() : Outcome.pass());
        assertThatThrownBy(() -> stream.readPage(oldest))
                .isInstanceOf(ClientException.class)
                .hasStackTraceContaining("Checksum");
    }

    @Test
    void rejectsInvalidRequests() {
        assertInvalid("Invalid shard iterator", () -> stream.readPage("nonsense"));
        assertInvalid(
                "Invalid stream id", () -> fixture.wideClient.describeStream(new DescribeStreamRequest("nonsense")));
        assertRejected(
                404,
                "OTSObjectNotExist",
                "table",
                () -> stream.readPage(stream.getOldestIterator(), request -> request.setTableName("other")));
    }

    private static List<String> formatCells(StreamRecord record) {
        return record.getColumns().stream()
                .map(cell -> cell.getColumn().getName() + "=" + cell.getColumn().getValue() + "@"
                        + cell.getColumn().getTimestamp())
                .toList();
    }
}
