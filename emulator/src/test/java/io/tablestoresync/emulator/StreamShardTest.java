package io.tablestoresync.emulator;

import static io.tablestoresync.emulator.EmulatorFixture.createPoint;
import static io.tablestoresync.emulator.ErrorAssertions.assertInvalid;
import static io.tablestoresync.emulator.ErrorAssertions.assertRejected;
import static io.tablestoresync.emulator.StreamReader.getPointTimes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.DescribeStreamRequest;
import com.alicloud.openservices.tablestore.model.DescribeStreamResponse;
import com.alicloud.openservices.tablestore.model.GetStreamRecordResponse;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.RecordSequenceInfo;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.alicloud.openservices.tablestore.model.StreamShard;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import com.google.gson.JsonElement;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StreamShardTest {
    @RegisterExtension
    final EmulatorFixture fixture = new EmulatorFixture();

    private final StreamReader stream = new StreamReader(fixture, "cpu");

    @Test
    void requiresTimeseriesSupportFlagToDescribe() {
        fixture.sendControlRequest("POST", "settings?streamRetention=2d");
        fixture.createTable();
        DescribeStreamResponse description = fixture.wideClient.describeStream(stream.buildDescribeRequest());
        assertThat(description.getExpirationTime()).isEqualTo(48);
        assertThat(description.isTimeseriesDataTable()).isTrue();
        assertThat(description.getShards()).hasSize(1);
        assertInvalid(
                "Table [cpu] is a timeseries table, not support DescribeStream",
                () -> fixture.wideClient.describeStream(new DescribeStreamRequest(stream.getStreamId())));
    }

    @Test
    void pagesTheShardList() {
        fixture.sendControlRequest("POST", "settings?initialShards=4&shardsPerPage=3");
        fixture.createTable();
        DescribeStreamRequest request = stream.buildDescribeRequest();
        DescribeStreamResponse first = fixture.wideClient.describeStream(request);
        request.setInclusiveStartShardId(first.getNextShardId());
        DescribeStreamResponse last = fixture.wideClient.describeStream(request);
        assertThat(first.getShards()).hasSize(3);
        assertThat(last.getNextShardId()).isNull();
        assertThat(Iterables.concat(first.getShards(), last.getShards()))
                .extracting(StreamShard::getShardId)
                .containsExactlyInAnyOrderElementsOf(stream.listOpenShards());

        DescribeStreamRequest limited = stream.buildDescribeRequest();
        limited.setShardLimit(1);
        assertThat(fixture.wideClient.describeStream(limited).getShards()).hasSize(1);
    }

    @Test
    void closesParentAndPartitionsSeriesOnSplit() {
        fixture.createTable();
        String parent = stream.listOpenShards().get(0);
        putToManySeries(1);
        fixture.sendControlRequest("POST", "split-shard/source/cpu?shard=" + parent);
        putToManySeries(2);
        putToManySeries(3);

        GetStreamRecordResponse last = stream.readPage(stream.getOldestIterator(parent));
        assertThat(getPointTimes(last.getRecords())).hasSize(60).containsOnly(1L);
        assertThat(last.getNextShardIterator()).isNull();
        fixture.sendControlRequest("POST", "settings?emptyFinishedIterator=true");
        assertThat(stream.readPage(stream.getOldestIterator(parent)).getNextShardIterator())
                .isEmpty();

        assertThat(stream.listShards())
                .extracting(StreamShard::getParentId)
                .containsExactlyInAnyOrder(null, parent, parent);
        assertThat(stream.readOpenShards()).hasSize(120);
        assertThat(readHosts(stream.listOpenShards().get(0)))
                .isNotEmpty()
                .doesNotContainAnyElementsOf(readHosts(stream.listOpenShards().get(1)));
    }

    @Test
    void reportsBothMergeParentsAfterTrim() {
        fixture.emulator.configure(settings -> settings.initialShards(3));
        fixture.createTable();
        List<String> before = stream.listOpenShards();
        assertThatThrownBy(() -> fixture.emulator.mergeShards("source", "cpu", before.get(0), before.get(2)))
                .hasMessageContaining("adjacent");
        fixture.sendControlRequest(
                "POST", "merge-shards/source/cpu?shard=" + before.get(1) + "&neighbour=" + before.get(0));
        putToManySeries(1);
        assertThat(stream.readOpenShards()).hasSize(60);
        assertThat(stream.listShards()).hasSize(4);
        assertThatThrownBy(() -> fixture.emulator.splitShard("source", "cpu", before.get(0)))
                .hasMessageContaining("no open shard");

        fixture.emulator.advanceClock(Duration.ofHours(25));
        assertThat(stream.listShards())
                .extracting(shard -> shard.getParentId() + " " + shard.getParentSiblingId())
                .containsExactlyInAnyOrder("null null", before.get(1) + " " + before.get(0));
        assertThat(fixture.sendControlRequest("GET", "shards/source/cpu").getAsJsonArray("open"))
                .extracting(JsonElement::getAsString)
                .hasSize(2)
                .endsWith(before.get(2));
    }

    @Test
    void decreasesTimestampInNewEpoch() {
        fixture.createTable();
        fixture.putRows(createPoint(1, 0));
        fixture.sendControlRequest(
                "POST",
                "step-clock-back/source/cpu?by=1h&shard="
                        + stream.listOpenShards().get(0));
        fixture.putRows(createPoint(2, 0));
        List<RecordSequenceInfo> sequences = Lists.transform(stream.readOpenShards(), StreamRecord::getSequenceInfo);
        assertThat(sequences).extracting(RecordSequenceInfo::getEpoch).containsExactly(0, 1);
        assertThat(sequences.get(1).getTimestamp()).isLessThan(sequences.get(0).getTimestamp());
    }

    @Test
    void acceptsWritesAfterShardIsDropped() {
        fixture.createTable();
        String dropped = stream.listOpenShards().get(0);
        String iterator = stream.getOldestIterator();
        fixture.putRows(createPoint(1, 0));
        fixture.sendControlRequest("POST", "drop-shard/source/cpu?shard=" + dropped);
        fixture.putRows(createPoint(2, 0));
        assertThat(stream.listShards()).extracting(StreamShard::getShardId).doesNotContain(dropped);
        assertThat(getPointTimes(stream.readOpenShards())).containsExactly(2L);
        assertRejected(404, "OTSTrimmedDataAccess", "does not exist", () -> stream.readPage(iterator));
    }

    @Test
    void keepsRowsWhenStreamIsRecreated() {
        fixture.createTable();
        fixture.putRows(createPoint(1, 0));
        String id = stream.getStreamId();
        String iterator = stream.getOldestIterator();
        fixture.sendControlRequest("POST", "recreate-stream/source/cpu");
        assertThat(stream.getStreamId()).isNotEqualTo(id);
        assertThat(stream.readOpenShards()).isEmpty();
        assertThat(fixture.readRows()).hasSize(1);
        assertRejected(404, "OTSObjectNotExist", "stream", () -> stream.readPage(iterator));
    }

    private void putToManySeries(long time) {
        fixture.putRows(IntStream.range(0, 60)
                .mapToObj(host -> createPoint(
                        new TimeseriesKey("cpu", "host" + host, Map.of()),
                        time,
                        Map.of("up", ColumnValue.fromBoolean(true))))
                .toArray(TimeseriesRow[]::new));
    }

    private List<PrimaryKeyColumn> readHosts(String shard) {
        return Lists.transform(stream.readShard(shard), record -> StreamReader.getKeyColumn(record, "_data_source"));
    }
}
