package io.tablestoresync.emulator.stream;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeStreamRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeStreamResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetShardIteratorRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetStreamRecordRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ListStreamRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ListStreamResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.StreamStatus;
import com.google.common.collect.Iterables;
import io.tablestoresync.emulator.service.Operation;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.Table;
import java.util.List;

/** The Stream API. */
public final class StreamOperations {
    public static final List<Operation> ALL = List.of(
            Operation.of(ListStreamRequest.getDefaultInstance(), StreamOperations::listStreams),
            Operation.of(
                    DescribeStreamRequest.getDefaultInstance(),
                    request -> StreamId.parse(request.getStreamId()).table(),
                    StreamOperations::describeStream),
            Operation.of(
                    GetShardIteratorRequest.getDefaultInstance(),
                    request -> StreamId.parse(request.getStreamId()).table(),
                    IteratorHandler::getIterator),
            Operation.of(
                    GetStreamRecordRequest.getDefaultInstance(),
                    request -> ShardIterator.parse(request.getShardIterator()).stream()
                            .table(),
                    StreamRecordHandler::getRecords));

    private StreamOperations() {}

    private static ListStreamResponse listStreams(ListStreamRequest request, RequestContext context) {
        List<Table> tables = request.hasTableName()
                ? List.of(context.getTable(request.getTableName(), Table.class))
                : context.instance().listTables(Table.class);
        var response = ListStreamResponse.newBuilder();
        for (StreamedTable table : Iterables.filter(tables, StreamedTable.class)) {
            if (table.hasStream()) {
                StreamId id = table.getStream().getId();
                response.addStreamsBuilder()
                        .setStreamId(id.toString())
                        .setTableName(id.table())
                        .setCreationTime(id.createdMicros());
            }
        }
        return response.build();
    }

    private static DescribeStreamResponse describeStream(DescribeStreamRequest request, RequestContext context) {
        StreamId id = StreamId.parse(request.getStreamId());
        StreamedTable table = id.resolveTable(context.instance());
        require(
                !table.isTimeseries() || request.getSupportTimeseriesDataTable(),
                "Table [" + id.table() + "] is a timeseries table, not support DescribeStream");
        int limit = request.hasShardLimit() ? request.getShardLimit() : Integer.MAX_VALUE;
        require(limit > 0, "The shard limit must be greater than 0.");
        int pageSize = Math.min(limit, context.settings().shardsPerPage());

        table.getStream().trim(context);
        List<Shard> shards = table.getStream().listShardsFrom(request.getInclusiveStartShardId());
        var response = DescribeStreamResponse.newBuilder()
                .setStreamId(id.toString())
                .setTableName(id.table())
                .setCreationTime(id.createdMicros())
                .setExpirationTime(Math.toIntExact(
                        table.getStream().getRetention(context.settings()).toHours()))
                .setStreamStatus(context.isWarmingUp(table) ? StreamStatus.STREAM_ENABLING : StreamStatus.STREAM_ACTIVE)
                .setIsTimeseriesDataTable(table.isTimeseries());
        shards.stream().limit(pageSize).map(Shard::getDescription).forEach(response::addShards);
        if (shards.size() > pageSize) {
            response.setNextShardId(shards.get(pageSize).getId());
        }
        return response.build();
    }
}
