package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;
import static io.tablestoresync.emulator.timeseries.PagePosition.NON_EXPIRING;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.GetTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.GetTimeseriesDataResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.ScanTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.ScanTimeseriesDataResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.SplitTimeseriesScanTaskRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.SplitTimeseriesScanTaskResponse;
import io.tablestoresync.emulator.point.PointKey;
import io.tablestoresync.emulator.point.Series;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.store.RowSource;
import io.tablestoresync.emulator.store.SeriesData;
import java.util.Optional;

/** Handles SplitTimeseriesScanTask, ScanTimeseriesData and GetTimeseriesData. */
final class PointReadHandler {
    private static final int MAX_SPLITS = 256;
    private static final int MAX_ROWS = 5_000;

    private PointReadHandler() {}

    static SplitTimeseriesScanTaskResponse splitScanTask(
            SplitTimeseriesScanTaskRequest request, RequestContext context) {
        TimeseriesTable table = context.getReadyTable(request.getTableName(), TimeseriesTable.class);
        require(request.getSplitCountHint() > 0, "The split count hint must be greater than 0.");
        int splitCount = Math.min(request.getSplitCountHint(), MAX_SPLITS);
        var response = SplitTimeseriesScanTaskResponse.newBuilder();
        for (int index = 0; index < splitCount; index++) {
            response.addSplitInfos(Split.ofPartition(index, splitCount, request.getMeasurementName())
                    .encode(table));
        }
        return response.build();
    }

    static ScanTimeseriesDataResponse scanData(ScanTimeseriesDataRequest request, RequestContext context) {
        var table = TimeseriesTable.openForReading(request.getTableName(), request.getSupportedTableVersion(), context);
        int limit = request.hasLimit() ? request.getLimit() : MAX_ROWS;
        require(limit > 0 && limit <= MAX_ROWS, "The limit must be between 1 and 5000.");
        Split split = request.hasSplitInfo() ? Split.decode(request.getSplitInfo(), table) : Split.WHOLE_TABLE;
        int generation = context.paging().getScanTokenGeneration();
        PagePosition start = request.hasToken()
                ? PagePosition.fromToken(request.getToken(), table, generation)
                : PagePosition.startOf(split.first());
        require(start.sortKey() >= split.first() && start.sortKey() <= split.last(), "The token is of another split.");

        long end = request.hasEndTimeUs() ? request.getEndTimeUs() : Long.MAX_VALUE;
        var reader = new PageReader(table, request.getStartTimeUs(), end, request.getFieldsToGetList(), limit, context);
        var response = ScanTimeseriesDataResponse.newBuilder()
                .setDataSerializeType(Timeseries.RowsSerializeType.RST_PLAIN_BUFFER);
        readSplit(table.getSource(), split, start, reader)
                .ifPresent(next -> response.setNextToken(next.toToken(table, generation)));
        return response.setData(reader.getBytes()).build();
    }

    private static Optional<PagePosition> readSplit(
            RowSource source, Split split, PagePosition start, PageReader reader) {
        for (SeriesData series : source.scanSeries(start.sortKey())) {
            if (series.getSortKey() > split.last()) {
                break;
            }
            if (split.includes(series.getSeries())) {
                Optional<PagePosition> next =
                        reader.readSeries(series, series.getSortKey() == start.sortKey() ? start.key() : null, false);
                if (next.isPresent()) {
                    return next;
                }
            }
        }
        return Optional.empty();
    }

    static GetTimeseriesDataResponse getData(GetTimeseriesDataRequest request, RequestContext context) {
        var table = TimeseriesTable.openForReading(request.getTableName(), request.getSupportedTableVersion(), context);
        Series key = Series.from(request.getTimeSeriesKey());
        new RowValidator(table, context).validate(key);
        require(!request.hasLimit() || request.getLimit() > 0, "The limit must be greater than 0.");
        int limit = request.hasLimit() ? Math.min(request.getLimit(), MAX_ROWS) : MAX_ROWS;
        PointKey from = request.hasToken()
                ? PagePosition.fromToken(request.getToken(), table, NON_EXPIRING)
                        .key()
                : null;

        long begin = request.hasSpecificTime() ? request.getSpecificTime() : request.getBeginTime();
        long end = request.hasSpecificTime() ? begin + 1 : request.getEndTime();
        var reader = new PageReader(table, begin, end, request.getFieldsToGetList(), limit, context);
        var response = GetTimeseriesDataResponse.newBuilder();
        table.getSource()
                .findSeries(key)
                .flatMap(series -> reader.readSeries(series, from, request.getBackward()))
                .ifPresent(next -> response.setNextToken(next.toToken(table, NON_EXPIRING)));
        return response.setRowsData(reader.getBytes()).build();
    }
}
