package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.EmulatorFixture.createPoint;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static io.tablestoresync.emulator.StreamReader.getPointTimes;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.GetShardIteratorRequest;
import com.alicloud.openservices.tablestore.model.GetShardIteratorResponse;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.temporal.ChronoUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StreamPositionTest {
    private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS);

    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture(Emulator.builder().clock(Clock.fixed(start, ZoneOffset.UTC)));

    private final StreamReader stream = new StreamReader(fixture, "cpu");
    private String shard;

    @BeforeEach
    void writeOnePointPerHour() {
        fixture.createTable();
        shard = stream.listOpenShards().get(0);
        for (int hour = 0; hour < 3; hour++) {
            fixture.putRows(createPoint(hour, 0));
            fixture.emulator.advanceClock(Duration.ofHours(1));
        }
    }

    @Test
    void seeksExactlyOrEarly() {
        assertThat(getPointTimes(stream.readRecords(stream.seek(shard, getTimeAtHour(1)))))
                .containsExactly(1L, 2L);
        assertThat(getPointTimes(
                        stream.readRecords(stream.seek(shard, getTimeAtHour(1).plusNanos(1_000)))))
                .containsExactly(2L);
        fixture.sendControlRequest("POST", "settings?seekEarlyBy=1h");
        assertThat(getPointTimes(stream.readRecords(stream.seek(shard, getTimeAtHour(2)))))
                .containsExactly(1L, 2L);
    }

    @Test
    void requiresConfiguredSeekSteps() {
        fixture.sendControlRequest("POST", "settings?seekSteps=3");
        GetShardIteratorRequest request = stream.buildSeekRequest(shard, getTimeAtHour(2));
        for (int step = 0; step < 2; step++) {
            GetShardIteratorResponse partial = fixture.wideClient.getShardIterator(request);
            assertThat(partial.getShardIterator()).isNull();
            request.setToken(partial.getNextToken());
        }
        GetShardIteratorResponse last = fixture.wideClient.getShardIterator(request);
        assertThat(last.getNextToken()).isNull();
        assertThat(getPointTimes(stream.readRecords(last.getShardIterator()))).containsExactly(2L);

        request.setTimestamp(1);
        assertInvalid("token", () -> fixture.wideClient.getShardIterator(request));
    }

    @Test
    void returnsNoIteratorPastEndOfClosedShardOnly() {
        assertThat(stream.readPage(stream.seek(shard, getTimeAtHour(3))).getRecords())
                .isEmpty();
        fixture.emulator.splitShard("source", "cpu", shard);
        assertThat(stream.seek(shard, getTimeAtHour(3))).isNull();
    }

    @Test
    void startsLaterOrFailsOnSeekBeforeRetention() {
        fixture.sendControlRequest("POST", "settings?streamRetention=2h");
        assertThat(getPointTimes(stream.readRecords(stream.seek(shard, getTimeAtHour(0)))))
                .containsExactly(1L, 2L);
        fixture.sendControlRequest("POST", "settings?seekBeforeRetentionFails=true");
        assertRejected(404, "OTSTrimmedDataAccess", "trimmed", () -> stream.seek(shard, getTimeAtHour(0)));
        assertThat(getPointTimes(stream.readRecords(stream.seek(shard, getTimeAtHour(1)))))
                .containsExactly(1L, 2L);
    }

    @Test
    void rejectsTrimmedIteratorWithEitherErrorForm() {
        String first = stream.getOldestIterator();
        String second = stream.seek(shard, getTimeAtHour(1));
        fixture.emulator.advanceClock(Duration.ofHours(22));
        assertThat(getPointTimes(stream.readRecords(second))).containsExactly(1L, 2L);
        assertRejected(404, "OTSTrimmedDataAccess", "already trimmed", () -> stream.readPage(first));
        fixture.sendControlRequest("POST", "settings?trimmedAsTunnelError=true");
        assertRejected(
                400, "OTSTunnelServerUnavailable", "OTSTrimmedDataAccess Requested", () -> stream.readPage(first));
    }

    @Test
    void keepsTailIteratorValidAfterRetention() {
        String tail = stream.seek(shard, getTimeAtHour(3));
        fixture.emulator.advanceClock(Duration.ofDays(2));
        assertThat(stream.readPage(tail).getNextShardIterator()).isEqualTo(tail);
        fixture.emulator.splitShard("source", "cpu", shard);
        fixture.emulator.advanceClock(Duration.ofDays(2));
        assertThat(stream.readPage(tail).getNextShardIterator()).isNull();
        assertRejected(404, "OTSTrimmedDataAccess", "trimmed", () -> stream.getOldestIterator(shard));
    }

    @Test
    void refreshesExpiringIteratorOnRead() {
        fixture.sendControlRequest("POST", "settings?iteratorsExpire=true");
        String tail = stream.seek(shard, getTimeAtHour(3));
        fixture.emulator.advanceClock(Duration.ofHours(13));
        String refreshed = stream.readPage(tail).getNextShardIterator();
        fixture.emulator.advanceClock(Duration.ofHours(13));
        assertThat(stream.readPage(refreshed).getRecords()).isEmpty();
        assertRejected(404, "OTSTrimmedDataAccess", "trimmed", () -> stream.readPage(tail));
    }

    private Instant getTimeAtHour(int hours) {
        return start.plus(Duration.ofHours(hours));
    }
}
