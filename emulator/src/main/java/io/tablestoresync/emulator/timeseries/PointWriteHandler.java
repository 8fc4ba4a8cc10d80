package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.MetaUpdateStatus;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.PutTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.PutTimeseriesDataResponse;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedInputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnsafeByteOperations;
import com.google.common.collect.ImmutableSortedMap;
import com.google.common.collect.Lists;
import com.google.common.primitives.ImmutableIntArray;
import io.tablestoresync.emulator.point.PutDecoder;
import io.tablestoresync.emulator.point.Row;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.service.Command;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.store.RowSink;
import io.tablestoresync.emulator.store.SeriesMeta;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

/** Handles PutTimeseriesData. */
final class PointWriteHandler {
    private static final int MAX_ROWS = 200;
    private static final int MAX_BYTES = 4 << 20;
    private static final long META_REFRESH_SECONDS = 3_600;

    private PointWriteHandler() {}

    static Command decode(byte[] body) throws IOException {
        CodedInputStream input = UnsafeByteOperations.unsafeWrap(body).newCodedInput();
        input.enableAliasing(true);
        var request = PutTimeseriesDataRequest.parseFrom(input);
        List<PutDecoder.Entry> entries = PutDecoder.decode(request.getRowsData());
        return new Command(
                request.getTableName(),
                entries.size(),
                () -> entries.stream().map(entry -> entry.row().toPoint()).toList(),
                List::of,
                context -> putData(request, entries, context));
    }

    private static PutTimeseriesDataResponse putData(
            PutTimeseriesDataRequest request, List<PutDecoder.Entry> entries, RequestContext context) {
        var table = TimeseriesTable.openForWriting(request.getTableName(), request.getSupportedTableVersion(), context);
        checkSize(request, entries);
        var validator = new RowValidator(table, context);
        BatchValidation validation = BatchValidation.of(
                entries.size(), index -> validator.validate(entries.get(index).row()), context);

        List<Row> rows = new ArrayList<>(entries.size());
        validation
                .acceptedIndexes()
                .forEach(index -> rows.add(entries.get(index).row()));
        table.putRows(context.settings().firstDuplicateWins() ? Lists.reverse(rows) : rows, context);

        var response = PutTimeseriesDataResponse.newBuilder().addAllFailedRows(validation.failures());
        if (request.getMetaUpdateMode() == Timeseries.MetaUpdateMode.MUM_NORMAL) {
            response.setMetaUpdateStatus(refreshMeta(table.getSink(), entries, validation.acceptedIndexes(), context));
        }
        return response.build();
    }

    /** How the service measures its 4 MB limit is unknown, so both the encoded size and the data size must fit. */
    private static void checkSize(PutTimeseriesDataRequest request, List<PutDecoder.Entry> entries) {
        require(!entries.isEmpty(), "No row specified in the request.");
        require(entries.size() <= MAX_ROWS, "Rows count exceeds the upper limit: 200.");
        long dataSize = 0;
        for (PutDecoder.Entry entry : entries) {
            dataSize += entry.row().getDataSize();
        }
        require(
                Math.max(dataSize, request.getRowsData().getRowsData().size()) <= MAX_BYTES,
                "The total data size of the request exceeds the limit: 4194304.");
    }

    /** Trusts a client's recent cached time, so a time cached for an earlier table leaves the series unlisted. */
    private static MetaUpdateStatus refreshMeta(
            RowSink sink, List<PutDecoder.Entry> entries, ImmutableIntArray writtenIndexes, RequestContext context) {
        long nowSeconds = context.now().getEpochSecond();
        var status = MetaUpdateStatus.newBuilder();
        Series lastRefreshedSeries = null;
        for (int i = 0; i < writtenIndexes.length(); i++) {
            PutDecoder.Entry entry = entries.get(writtenIndexes.get(i));
            if (nowSeconds - entry.metaCacheTimeSeconds() < META_REFRESH_SECONDS) {
                continue;
            }
            if (entry.row().series() != lastRefreshedSeries) {
                lastRefreshedSeries = entry.row().series();
                sink.updateMeta(
                        lastRefreshedSeries,
                        old -> new SeriesMeta(
                                old == null ? ImmutableSortedMap.of() : old.attributes(), context.nowMicros()));
            }
            status.addRowIds(writtenIndexes.get(i)).addMetaUpdateTimes((int) nowSeconds);
        }
        return status.build();
    }
}
