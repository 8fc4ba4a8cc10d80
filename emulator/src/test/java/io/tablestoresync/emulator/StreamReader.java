package io.tablestoresync.emulator;

import com.alicloud.openservices.tablestore.model.DescribeStreamRequest;
import com.alicloud.openservices.tablestore.model.GetShardIteratorRequest;
import com.alicloud.openservices.tablestore.model.GetStreamRecordRequest;
import com.alicloud.openservices.tablestore.model.GetStreamRecordResponse;
import com.alicloud.openservices.tablestore.model.ListStreamRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.alicloud.openservices.tablestore.model.StreamShard;
import com.google.common.collect.Lists;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;

/** Reads the stream of a table in the fixture's source instance through the SDK. */
record StreamReader(EmulatorFixture fixture, String table) {
    static List<Long> getPointTimes(List<StreamRecord> records) {
        return records.stream()
                .map(record -> getKeyColumn(record, "_time").getValue().asLong())
                .toList();
    }

    static PrimaryKeyColumn getKeyColumn(StreamRecord record, String name) {
        return record.getPrimaryKey().getPrimaryKeyColumn(name);
    }

    String getStreamId() {
        return fixture.wideClient
                .listStream(new ListStreamRequest(table))
                .getStreams()
                .get(0)
                .getStreamId();
    }

    DescribeStreamRequest buildDescribeRequest() {
        var request = new DescribeStreamRequest(getStreamId());
        request.setSupportTimeseriesTable(true);
        return request;
    }

    List<StreamShard> listShards() {
        return fixture.wideClient.describeStream(buildDescribeRequest()).getShards();
    }

    List<String> listOpenShards() {
        return fixture.emulator.listOpenShards("source", table);
    }

    String getOldestIterator() {
        return getOldestIterator(listOpenShards().get(0));
    }

    String getOldestIterator(String shard) {
        return fixture.wideClient
                .getShardIterator(new GetShardIteratorRequest(getStreamId(), shard))
                .getShardIterator();
    }

    GetShardIteratorRequest buildSeekRequest(String shard, Instant time) {
        var request = new GetShardIteratorRequest(getStreamId(), shard);
        request.setTimestamp(ChronoUnit.MICROS.between(Instant.EPOCH, time));
        return request;
    }

    String seek(String shard, Instant time) {
        return fixture.wideClient
                .getShardIterator(buildSeekRequest(shard, time))
                .getShardIterator();
    }

    GetStreamRecordResponse readPage(String iterator) {
        return readPage(iterator, request -> request.setTableName(table));
    }

    GetStreamRecordResponse readPage(String iterator, Consumer<GetStreamRecordRequest> change) {
        var request = new GetStreamRecordRequest(iterator);
        change.accept(request);
        return fixture.wideClient.getStreamRecord(request);
    }

    /** Reads pages until the shard ends or the reader has caught up. */
    List<GetStreamRecordResponse> readPages(String iterator) {
        List<GetStreamRecordResponse> pages = new ArrayList<>();
        String next = iterator;
        while (next != null) {
            GetStreamRecordResponse page = readPage(next);
            pages.add(page);
            boolean caughtUp = page.getRecords().isEmpty() && !Objects.equals(page.getMayMoreRecord(), true);
            next = caughtUp ? null : page.getNextShardIterator();
        }
        return pages;
    }

    /** Formats each page as its record count and mayMoreRecord flag, such as {@code 2:true}. */
    String summarizePages() {
        return String.join(
                " ",
                Lists.transform(
                        readPages(getOldestIterator()),
                        page -> page.getRecords().size() + ":" + page.getMayMoreRecord()));
    }

    List<StreamRecord> readRecords(String iterator) {
        return readPages(iterator).stream()
                .flatMap(page -> page.getRecords().stream())
                .toList();
    }

    List<StreamRecord> readShard(String shard) {
        return readRecords(getOldestIterator(shard));
    }

    List<StreamRecord> readOpenShards() {
        return listOpenShards().stream()
                .flatMap(shard -> readShard(shard).stream())
                .toList();
    }
}
