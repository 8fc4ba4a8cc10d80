package io.tablestoresync.worker.tablestore.timeseries;

import static io.tablestoresync.worker.tablestore.table.BatchSplitter.processInParallel;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesProtocolBuilder;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedInputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnsafeByteOperations;
import com.aliyun.ots.thirdparty.com.google.protobuf.WireFormat;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.BufferPool;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.SinkWriter;
import io.tablestoresync.worker.engine.connector.TimeToLive;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.BatchSender;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.PutEncoder;
import io.tablestoresync.worker.tablestore.table.BatchSplitter;
import io.tablestoresync.worker.tablestore.table.RejectedRows;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.zip.CRC32C;

/** Writes rows of a page to the target in parallel batches, and counts the outcome of each row. */
final class PointWriter implements SinkWriter<PointBatch> {
    private static final int MAX_BATCH_ROWS = 200;

    /** A point that is rejected within this margin of its expiry counts as expired by the service's clock. */
    private static final long EXPIRY_MARGIN_MILLIS = 5000;

    private final TableClient table;
    private final TimeToLive timeToLive;
    private final MetaUpdateTimes metaUpdateTimes = new MetaUpdateTimes();
    private final BufferPool buffers;
    private volatile int lastRequestBytes;

    PointWriter(TableClient table, TimeToLive timeToLive, BufferPool buffers) {
        this.table = table;
        this.timeToLive = timeToLive;
        this.buffers = buffers;
    }

    @Override
    public CompletableFuture<RowCounts> write(
            PointBatch points, int[] rows, WriteListener listener, CancellationToken cancellation) {
        List<int[]> batches = BatchSplitter.split(rows, MAX_BATCH_ROWS, points::getEncodedSize);
        Function<int[], RowCounts> writeBatch = batch -> writeBatch(points, batch, listener, cancellation);
        return processInParallel(batches, writeBatch, RowCounts.NONE, RowCounts::plus, table, cancellation);
    }

    private RowCounts writeBatch(
            PointBatch points, int[] rows, WriteListener listener, CancellationToken cancellation) {
        BitSet failedIndexes = new BitSet();
        AtomicInteger rejectedCount = new AtomicInteger();
        Consumer<List<BatchSender.RowError>> onRejected = errors -> {
            errors.forEach(error -> failedIndexes.set(error.row()));
            long oldestMicros = getOldestUnexpiredMicros(EXPIRY_MARGIN_MILLIS);
            List<RejectedRow> rejectedRows = errors.stream()
                    .filter(error -> points.getTimeMicros(error.row()) >= oldestMicros)
                    .map(error -> RejectedRows.of(error.row(), error.error(), points.decode(error.row())))
                    .toList();
            rejectedCount.addAndGet(rejectedRows.size());
            listener.onRejected(rejectedRows);
        };
        int[] sent = selectUnexpired(points, rows);
        new BatchSender(table, listener::onUnknownOutcome, cancellation)
                .sendAll(sent, pending -> send(points, pending, cancellation), onRejected);

        // Checked again, because the service may accept and hide a point that expired during retries.
        int[] unexpired = selectUnexpired(points, sent);
        int writtenCount = failedIndexes.isEmpty()
                ? unexpired.length
                : (int) Arrays.stream(unexpired)
                        .filter(row -> !failedIndexes.get(row))
                        .count();
        int expiredCount = rows.length - writtenCount - rejectedCount.get();
        return new RowCounts(rows.length, writtenCount, 0, rejectedCount.get(), expiredCount, 0);
    }

    private int[] selectUnexpired(PointBatch points, int[] rows) {
        long oldestMicros = getOldestUnexpiredMicros(0);
        return oldestMicros == 0
                ? rows
                : Arrays.stream(rows)
                        .filter(row -> points.getTimeMicros(row) >= oldestMicros)
                        .toArray();
    }

    private long getOldestUnexpiredMicros(long marginMillis) {
        return timeToLive.isFinite() ? timeToLive.computeHorizonMicros(table.getServiceTimeMillis() + marginMillis) : 0;
    }

    private List<BatchSender.RowError> send(PointBatch points, int[] rows, CancellationToken cancellation) {
        try (PutEncoder encoder = new PutEncoder(points, metaUpdateTimes::get, buffers, lastRequestBytes)) {
            ByteBuffer encoded = encoder.encode(rows);
            lastRequestBytes = encoded.remaining();
            ApiRequest request = table.createRequest("PutTimeseriesData", buildRequest(encoded));
            return FailedRows.send(
                    table,
                    request,
                    rows,
                    (body, length, time) -> parseResponse(body, length, points, rows),
                    cancellation);
        }
    }

    /** Keeps the default metadata update mode, because with the other mode queries would not find the series. */
    private Timeseries.PutTimeseriesDataRequest.Builder buildRequest(ByteBuffer rows) {
        CRC32C checksum = new CRC32C();
        checksum.update(rows.duplicate());
        return Timeseries.PutTimeseriesDataRequest.newBuilder()
                .setTableName(table.getTableName())
                .setSupportedTableVersion(TimeseriesProtocolBuilder.SUPPORTED_TABLE_VERSION)
                .setRowsData(Timeseries.TimeseriesRows.newBuilder()
                        .setType(Timeseries.RowsSerializeType.RST_FLAT_BUFFER)
                        .setRowsData(UnsafeByteOperations.unsafeWrap(rows))
                        .setFlatbufferCrc32C((int) checksum.getValue()));
    }

    /** Returns the failed rows. The generated parser would allocate two lists of 200 numbers per response. */
    private List<Timeseries.FailedRowInfo> parseResponse(byte[] response, int length, PointBatch points, int[] rows)
            throws IOException {
        List<Timeseries.FailedRowInfo> failed = new ArrayList<>();
        CodedInputStream in = CodedInputStream.newInstance(response, 0, length);
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            switch (WireFormat.getTagFieldNumber(tag)) {
                case Timeseries.PutTimeseriesDataResponse.FAILED_ROWS_FIELD_NUMBER ->
                    failed.add(Timeseries.FailedRowInfo.parseFrom(in.readBytes()));
                case Timeseries.PutTimeseriesDataResponse.META_UPDATE_STATUS_FIELD_NUMBER ->
                    metaUpdateTimes.readUpdateStatus(in, points, rows);
                default -> in.skipField(tag);
            }
        }
        return failed;
    }
}
