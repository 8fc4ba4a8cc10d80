package io.tablestoresync.worker.tablestore.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesProtocolBuilder;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SnapshotSource;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.codec.PageTokens;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.Series;
import io.tablestoresync.worker.tablestore.codec.SeriesCache;
import io.tablestoresync.worker.tablestore.table.PageReader;
import io.tablestoresync.worker.tablestore.table.PageResponse;
import java.util.Base64;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the selected points of a time series table. */
record TimeSeriesSnapshotSource(TableClient table, PageReader<PointBatch> pages, Selection selection)
        implements SnapshotSource<PointBatch> {
    /** A small table gets the requested split count divided by this value. */
    private static final int SMALL_TABLE_SPLIT_DIVISOR = 8;

    private static final int MAX_SPLITS = 256;

    private static final PageResponse.Fields SCAN_FIELDS = new PageResponse.Fields(
            Timeseries.ScanTimeseriesDataResponse.DATA_FIELD_NUMBER,
            Timeseries.ScanTimeseriesDataResponse.NEXT_TOKEN_FIELD_NUMBER,
            PageResponse.NO_FIELD);
    private static final PageResponse.Fields GET_FIELDS = new PageResponse.Fields(
            Timeseries.GetTimeseriesDataResponse.ROWS_DATA_FIELD_NUMBER,
            Timeseries.GetTimeseriesDataResponse.NEXT_TOKEN_FIELD_NUMBER,
            PageResponse.NO_FIELD);

    /** A split costs several requests, so the table is not divided further once a split fits in one page. */
    @Override
    public List<String> createSplits(int maxCount, CancellationToken cancellation) {
        return Stream.of(1, maxCount / SMALL_TABLE_SPLIT_DIVISOR)
                .filter(count -> count > 0 && count < maxCount)
                .map(count -> splitInto(count, cancellation))
                .filter(splits -> endsWithinOnePage(splits.get(0), cancellation))
                .findFirst()
                .orElseGet(() -> splitInto(maxCount, cancellation));
    }

    /** The request names no fields, because a field filter would silently drop values of another type. */
    @Override
    public Page<PointBatch> readPage(String split, @Nullable String token, CancellationToken cancellation) {
        if (selection.fromMicros() >= selection.toMicros()) {
            // For example month to date on the first day. The service rejects an empty range.
            return pages.reserveEmptyPage(0, cancellation);
        }
        var request = Timeseries.ScanTimeseriesDataRequest.newBuilder()
                .setTableName(table.getTableName())
                .setSupportedTableVersion(TimeseriesProtocolBuilder.SUPPORTED_TABLE_VERSION)
                .setDataSerializeType(Timeseries.RowsSerializeType.RST_PLAIN_BUFFER)
                .setSplitInfo(ByteString.copyFrom(Base64.getDecoder().decode(split)));
        if (selection.hasTimeRange()) {
            request.setStartTimeUs(selection.fromMicros());
        }
        if (selection.toMicros() < Long.MAX_VALUE) {
            request.setEndTimeUs(selection.toMicros());
        }
        if (token != null) {
            request.setToken(PageTokens.decode(token));
        }
        return pages.read("ScanTimeseriesData", request::setLimit, createDecoder(SCAN_FIELDS, token), cancellation);
    }

    /** Passes each page of {@code series} to {@code visitor}, until it returns false. */
    void readSeries(
            Series series,
            long fromMicros,
            long toMicros,
            Predicate<PointBatch> visitor,
            CancellationToken cancellation) {
        var request = Timeseries.GetTimeseriesDataRequest.newBuilder()
                .setTableName(table.getTableName())
                .setSupportedTableVersion(TimeseriesProtocolBuilder.SUPPORTED_TABLE_VERSION)
                .setTimeSeriesKey(series.toKey())
                .setBeginTime(fromMicros)
                .setEndTime(toMicros);
        String token = null;
        do {
            if (token != null) {
                request.setToken(PageTokens.decode(token));
            }
            var decoder = createDecoder(GET_FIELDS, token);
            try (Page<PointBatch> page = pages.read("GetTimeseriesData", request::setLimit, decoder, cancellation)) {
                token = visitor.test(page.rows()) ? page.nextToken() : null;
            }
        } while (token != null);
    }

    /** Returns splits that together cover each row of the selected measurement once. */
    private List<String> splitInto(int count, CancellationToken cancellation) {
        var request = Timeseries.SplitTimeseriesScanTaskRequest.newBuilder()
                .setTableName(table.getTableName())
                .setSplitCountHint(Math.min(MAX_SPLITS, count));
        if (selection.measurement() != null) {
            request.setMeasurementName(selection.measurement());
        }
        var parser = Timeseries.SplitTimeseriesScanTaskResponse.parser();
        var response = table.send("SplitTimeseriesScanTask", request, parser, cancellation);
        if (response.getSplitInfosCount() == 0) {
            throw new RunFailure(
                    Reason.RequestRefused,
                    "SplitTimeseriesScanTask returned no splits for %s, so it cannot be read.".formatted(table.ref()));
        }
        return response.getSplitInfosList().stream()
                .map(split -> Base64.getEncoder().encodeToString(split.toByteArray()))
                .toList();
    }

    private boolean endsWithinOnePage(String split, CancellationToken cancellation) {
        try (Page<PointBatch> first = readPage(split, null, cancellation)) {
            return first.nextToken() == null;
        }
    }

    private static PageReader.Decoder<PointBatch, Page<PointBatch>> createDecoder(
            PageResponse.Fields fields, @Nullable String token) {
        return (request, response, length, time, page) -> {
            PageResponse parsed = PageResponse.parse(response, length, fields);
            page.rows().createReader(response, SeriesCache.NONE).read(parsed.from(), parsed.to());
            page.setContent(parsed.getByteCount(), PageTokens.encode(parsed.nextToken()));
            if (token != null && token.equals(page.nextToken())) {
                throw new MalformedResponseException("the response repeats the request's page token");
            }
            return page;
        };
    }
}
