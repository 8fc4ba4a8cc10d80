package io.tablestoresync.worker.tablestore.stream;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeStreamResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetShardIteratorResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetStreamRecordResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetStreamRecordResponse.StreamRecord;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedInputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.aliyun.ots.thirdparty.com.google.protobuf.WireFormat;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ChangeSource;
import io.tablestoresync.worker.engine.connector.ChangeSource.ChangePage;
import io.tablestoresync.worker.engine.connector.ChangeSource.ListedShard;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import io.tablestoresync.worker.tablestore.table.PageReader;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BiFunction;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads the records of a stream's shards as pages.
 *
 * @param sinkFactory clears a batch, and returns a sink that populates it from the bytes of a response
 */
public record StreamReader<R extends RowBatch>(
        String streamId, PageReader<R> pages, BiFunction<R, byte[], Sink> sinkFactory) implements ChangeSource<R> {
    public interface Sink {
        /** Adds the record whose PlainBuffer is at [from, to) in the response. */
        void add(Operation operation, int from, int to);
    }

    @Override
    public StreamDescription describeStream(CancellationToken cancellation) {
        var request = OtsInternalApi.DescribeStreamRequest.newBuilder()
                .setStreamId(streamId)
                .setSupportTimeseriesDataTable(true);
        List<ListedShard> shards = new ArrayList<>();
        while (true) {
            var response =
                    pages.getTable().send("DescribeStream", request, DescribeStreamResponse.parser(), cancellation);
            for (OtsInternalApi.StreamShard shard : response.getShardsList()) {
                var parentIds = Stream.of(shard.getParentId(), shard.getParentSiblingId())
                        .filter(id -> !id.isEmpty());
                shards.add(new ListedShard(shard.getShardId(), parentIds.toList()));
            }
            if (response.getNextShardId().isEmpty()) {
                return new StreamDescription(Duration.ofHours(response.getExpirationTime()), shards);
            }
            requireProgress(request.getInclusiveStartShardId(), response.getNextShardId());
            request.setInclusiveStartShardId(response.getNextShardId());
        }
    }

    @Override
    public Optional<String> seek(String shardId, @Nullable SourceTime time, CancellationToken cancellation) {
        var request = OtsInternalApi.GetShardIteratorRequest.newBuilder()
                .setStreamId(streamId)
                .setShardId(shardId);
        if (time != null) {
            request.setTimestamp(time.micros());
        }
        while (true) {
            var response =
                    pages.getTable().send("GetShardIterator", request, GetShardIteratorResponse.parser(), cancellation);
            if (response.getNextToken().isEmpty()) {
                return Optional.of(response.getShardIterator()).filter(iterator -> !iterator.isEmpty());
            }
            requireProgress(request.getToken(), response.getNextToken());
            request.setToken(response.getNextToken());
        }
    }

    private void requireProgress(String token, String next) {
        if (token.equals(next)) {
            throw new RunFailure(
                    Reason.NoProgress,
                    "The service returns the same page token repeatedly for the stream of %s."
                            .formatted(pages.getTable().ref()));
        }
    }

    /** The request always names the table, because a lastpoint index shares its stream. */
    @Override
    public ChangePage<R> readChanges(String iterator, long maxCount, CancellationToken cancellation) {
        var request = OtsInternalApi.GetStreamRecordRequest.newBuilder()
                .setShardIterator(iterator)
                .setTableName(pages.getTable().getTableName());
        // The maximum page size is undocumented, so a limit is set only if necessary.
        IntFunction<Message.Builder> withLimit = limit -> limit < PageReader.MAX_ROWS || maxCount < Long.MAX_VALUE
                ? request.setLimit((int) Math.min(limit, maxCount))
                : request;
        PageReader.Decoder<R, ChangePage<R>> decoder =
                (sent, response, length, time, page) -> decodeResponse(response, length, time, page, iterator);
        return pages.read("GetStreamRecord", withLimit, decoder, cancellation);
    }

    private ChangePage<R> decodeResponse(byte[] response, int length, ServiceTime time, Page<R> page, String iterator)
            throws IOException {
        CodedInputStream in = CodedInputStream.newInstance(response, 0, length);
        R rows = page.rows();
        Sink sink = sinkFactory.apply(rows, response);
        ByteString next = ByteString.EMPTY;
        boolean mayHaveMore = false;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (WireFormat.getTagFieldNumber(tag)) {
                case GetStreamRecordResponse.STREAM_RECORDS_FIELD_NUMBER -> readRecord(in, sink, rows);
                case GetStreamRecordResponse.NEXT_SHARD_ITERATOR_FIELD_NUMBER -> next = in.readBytes();
                case GetStreamRecordResponse.MAY_MORE_RECORD_FIELD_NUMBER -> mayHaveMore = in.readBool();
                default -> in.skipField(tag);
            }
        }
        if (rows.size() > 0 && next.toStringUtf8().equals(iterator)) {
            throw new MalformedResponseException("the response repeats the request's shard iterator");
        }
        page.setContent(length, next.isEmpty() ? null : next.toStringUtf8());
        boolean atTail = rows.size() == 0 && !mayHaveMore && !next.isEmpty();
        return new ChangePage<>(page, atTail ? SourceTime.from(time.getRequestTime()) : null);
    }

    private static void readRecord(CodedInputStream in, Sink sink, RowBatch rows) throws IOException {
        int index = rows.size();
        int outerLimit = in.pushLimit(in.readRawVarint32());
        int action = 0;
        int from = 0;
        int length = 0;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (WireFormat.getTagFieldNumber(tag)) {
                case StreamRecord.ACTION_TYPE_FIELD_NUMBER -> action = in.readEnum();
                case StreamRecord.RECORD_FIELD_NUMBER -> {
                    length = in.readRawVarint32();
                    from = in.getTotalBytesRead();
                    in.skipRawBytes(length);
                }
                default -> in.skipField(tag);
            }
        }
        in.popLimit(outerLimit);
        sink.add(toOperation(action), from, from + length);
        if (rows.size() != index + 1 || rows.getWriteTimeMicros(index) == 0) {
            throw new MalformedResponseException("a stream record is not one row with a write time");
        }
    }

    private static Operation toOperation(int action) {
        return switch (action) {
            case OtsInternalApi.ActionType.PUT_ROW_VALUE -> Operation.PUT;
            case OtsInternalApi.ActionType.UPDATE_ROW_VALUE -> Operation.UPDATE;
            case OtsInternalApi.ActionType.DELETE_ROW_VALUE -> Operation.DELETE;
            default -> throw new MalformedResponseException("a stream record has an unknown action type");
        };
    }
}
