package io.tablestoresync.worker.app.selftest;

import com.alicloud.openservices.tablestore.model.DescribeStreamRequest;
import com.alicloud.openservices.tablestore.model.DescribeStreamResponse;
import com.alicloud.openservices.tablestore.model.GetShardIteratorRequest;
import com.alicloud.openservices.tablestore.model.GetShardIteratorResponse;
import com.alicloud.openservices.tablestore.model.GetStreamRecordRequest;
import com.alicloud.openservices.tablestore.model.ListStreamRequest;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.google.common.base.Strings;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The stream of a temporary time series table, read through the {@link ReferenceClient}. */
record ChangeStream(ReferenceClient sdk, String table, String id) {

    static ChangeStream of(SeriesTable table) {
        return table.sdk().call(client -> client.listStream(new ListStreamRequest(table.name()))).getStreams().stream()
                .max(Comparator.comparingLong(stream -> stream.getCreationTime()))
                .map(stream -> new ChangeStream(table.sdk(), table.name(), stream.getStreamId()))
                .orElseThrow(() -> new AssumptionViolation("The table has no stream."));
    }

    int getRetentionHours() {
        return describeStream(null).getExpirationTime();
    }

    /** Returns the shard iterators at {@code micros}, or at the oldest record if it is null. */
    List<String> seek(@Nullable Long micros) {
        List<String> iterators = new ArrayList<>();
        String nextShard = null;
        do {
            DescribeStreamResponse page = describeStream(nextShard);
            page.getShards()
                    .forEach(shard -> seekShard(shard.getShardId(), micros).ifPresent(iterators::add));
            nextShard = Strings.emptyToNull(page.getNextShardId());
        } while (nextShard != null);
        return iterators;
    }

    /** Reads each shard to its current end. */
    List<StreamRecord> readRecords(List<String> iterators, int limit) {
        List<StreamRecord> records = new ArrayList<>();
        for (String first : iterators) {
            for (String iterator = first; !Strings.isNullOrEmpty(iterator); ) {
                var request = new GetStreamRecordRequest(iterator);
                request.setTableName(table);
                request.setLimit(limit);
                var page = sdk.call(client -> client.getStreamRecord(request));
                records.addAll(page.getRecords());
                boolean tail = page.getRecords().isEmpty() && !Boolean.TRUE.equals(page.getMayMoreRecord());
                iterator = tail ? null : page.getNextShardIterator();
            }
        }
        return records;
    }

    private Optional<String> seekShard(String shard, @Nullable Long micros) {
        var request = new GetShardIteratorRequest(id, shard);
        if (micros != null) {
            request.setTimestamp(micros);
        }
        while (true) {
            GetShardIteratorResponse response = sdk.call(client -> client.getShardIterator(request));
            if (Strings.isNullOrEmpty(response.getNextToken())) {
                return Optional.ofNullable(Strings.emptyToNull(response.getShardIterator()));
            }
            request.setToken(response.getNextToken());
        }
    }

    private DescribeStreamResponse describeStream(@Nullable String fromShard) {
        var request = new DescribeStreamRequest(id);
        request.setSupportTimeseriesTable(true);
        if (fromShard != null) {
            request.setInclusiveStartShardId(fromShard);
        }
        return sdk.call(client -> client.describeStream(request));
    }
}
