package io.tablestoresync.worker.tablestore.timeseries;

import static io.tablestoresync.worker.tablestore.table.AdminClient.callIgnoring;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.QueryTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.TimeseriesMeta;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesProtocolBuilder;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesResponseFactory;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.MetadataSync.Listing;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.RowKey;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.BatchSender;
import io.tablestoresync.worker.tablestore.client.InstanceClient.Decoder;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.codec.DisplayValues;
import io.tablestoresync.worker.tablestore.codec.PageTokens;
import io.tablestoresync.worker.tablestore.table.BatchSplitter;
import io.tablestoresync.worker.tablestore.table.RejectedRows;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads and writes series metadata, the only record of attributes and of series without points. */
final class SeriesMetadata {
    private static final int MAX_PAGE_SERIES = 1000;
    private static final int MAX_BATCH_SERIES = 100;

    private final TableClient table;

    /** The service's maximum page size is undocumented. If it rejects the limit, its default is used. */
    private volatile boolean sendsLimit = true;

    SeriesMetadata(TableClient table) {
        this.table = table;
    }

    Listing<TimeseriesMeta> list(@Nullable String measurement, @Nullable String token, CancellationToken cancellation) {
        var request = QueryTimeseriesMetaRequest.newBuilder()
                .setTableName(table.getTableName())
                .setSupportedTableVersion(TimeseriesProtocolBuilder.SUPPORTED_TABLE_VERSION)
                .setGetTotalHit(false);
        if (measurement != null) {
            request.getConditionBuilder()
                    .setType(Timeseries.MetaQueryConditionType.MEASUREMENT_CONDITION)
                    .setProtoData(Timeseries.MetaQueryMeasurementCondition.newBuilder()
                            .setOp(Timeseries.MetaQuerySingleOperator.OP_EQUAL)
                            .setValue(measurement)
                            .build()
                            .toByteString());
        }
        if (token != null) {
            request.setToken(PageTokens.decode(token));
        }
        if (sendsLimit) {
            var limited = request.clone().setLimit(MAX_PAGE_SERIES);
            var listing = callIgnoring(ErrorKind.INVALID::equals, () -> query(limited, cancellation));
            if (listing.isPresent()) {
                return listing.get();
            }
        }
        Listing<TimeseriesMeta> listing = query(request, cancellation);
        sendsLimit = false;
        return listing;
    }

    private Listing<TimeseriesMeta> query(QueryTimeseriesMetaRequest.Builder request, CancellationToken cancellation) {
        ApiRequest apiRequest = table.createRequest("QueryTimeseriesMeta", request);
        Decoder<Listing<TimeseriesMeta>> decoder = (body, length, time) -> {
            var response = Timeseries.QueryTimeseriesMetaResponse.parser().parseFrom(body, 0, length);
            if (request.hasToken() && request.getToken().equals(response.getNextToken())) {
                throw new MalformedResponseException("the response repeats the request's page token");
            }
            return new Listing<>(response.getTimeseriesMetasList(), PageTokens.encode(response.getNextToken()));
        };
        return table.read(cancellation, () -> table.client().send(apiRequest, decoder, cancellation));
    }

    static RowKey getKey(TimeseriesMeta series) {
        return DisplayValues.toRowKey(series.getTimeSeriesKey(), null, List.of());
    }

    static boolean hasAttributes(TimeseriesMeta series) {
        return series.getAttributesBytes().size() > "[]".length();
    }

    /** Creates missing series. Completes with the number of series that the table rejected. */
    CompletableFuture<Integer> update(
            List<TimeseriesMeta> series, WriteListener listener, CancellationToken cancellation) {
        var sender = new BatchSender(table, listener::onUnknownOutcome, cancellation);
        Function<int[], Integer> writeBatch = batch -> {
            AtomicInteger rejectedCount = new AtomicInteger();
            sender.sendAll(batch, pending -> send(series, pending, cancellation), errors -> {
                rejectedCount.addAndGet(errors.size());
                listener.onRejected(errors.stream()
                        .map(error -> toRejectedRow(series.get(error.row()), error))
                        .toList());
            });
            return rejectedCount.get();
        };
        List<int[]> batches =
                BatchSplitter.split(IntStream.range(0, series.size()).toArray(), MAX_BATCH_SERIES, index -> 0);
        return BatchSplitter.processInParallel(batches, writeBatch, 0, Integer::sum, table, cancellation);
    }

    private List<BatchSender.RowError> send(List<TimeseriesMeta> series, int[] rows, CancellationToken cancellation) {
        var request = Timeseries.UpdateTimeseriesMetaRequest.newBuilder()
                .setTableName(table.getTableName())
                .setSupportedTableVersion(TimeseriesProtocolBuilder.SUPPORTED_TABLE_VERSION);
        for (int row : rows) {
            TimeseriesMeta sourceMeta = series.get(row);
            var meta = TimeseriesMeta.newBuilder().setTimeSeriesKey(sourceMeta.getTimeSeriesKey());
            request.addTimeseriesMeta(
                    hasAttributes(sourceMeta) ? meta.setAttributesBytes(sourceMeta.getAttributesBytes()) : meta);
        }
        ApiRequest apiRequest = table.createRequest("UpdateTimeseriesMeta", request);
        var parser = Timeseries.UpdateTimeseriesMetaResponse.parser();
        Decoder<List<Timeseries.FailedRowInfo>> decoder =
                (body, length, time) -> parser.parseFrom(body, 0, length).getFailedRowsList();
        return FailedRows.send(table, apiRequest, rows, decoder, cancellation);
    }

    private static RejectedRow toRejectedRow(TimeseriesMeta series, BatchSender.RowError error) {
        Collection<String> values = parseAttributes(series).values();
        return RejectedRows.of(error.row(), getKey(series), error.error(), values);
    }

    static Map<String, String> parseAttributes(TimeseriesMeta series) {
        return TimeseriesResponseFactory.parseTagsOrAttrs(series.getAttributes());
    }
}
