package io.tablestoresync.worker.app.selftest;

import static io.tablestoresync.worker.app.selftest.AssumptionViolation.require;

import com.alicloud.openservices.tablestore.TableStoreException;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DescribeTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DescribeTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.model.timeseries.PutTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.QueryTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesMeta;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesMetaRequest;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.state.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** A temporary time series table, accessed through the {@link ReferenceClient}. */
record SeriesTable(ReferenceClient sdk, String name) {
    private static final int MAX_BATCH_ROWS = 100;

    static TimeseriesRow createPoint(String dataSource, long micros) {
        var seriesKey = new TimeseriesKey("selftest", dataSource, Map.of("tag", "value"));
        return createPoint(seriesKey, micros, Map.of("value", ColumnValue.fromLong(micros)));
    }

    static TimeseriesRow createPoint(TimeseriesKey seriesKey, long micros, Map<String, ColumnValue> fields) {
        TimeseriesRow point = new TimeseriesRow(seriesKey, micros);
        fields.forEach(point::addField);
        return point;
    }

    void create(int timeToLive) {
        create(new CreateTimeseriesTableRequest(new TimeseriesTableMeta(name, new TimeseriesTableOptions(timeToLive))));
    }

    void create(CreateTimeseriesTableRequest request) {
        TempTables.runIgnoringError(
                ErrorKind.ALREADY_EXISTS, () -> sdk.callTimeSeries(client -> client.createTimeseriesTable(request)));
    }

    DescribeTimeseriesTableResponse describe() {
        return sdk.callTimeSeries(client -> client.describeTimeseriesTable(new DescribeTimeseriesTableRequest(name)));
    }

    /** Retries the write until the new table accepts it, and returns the elapsed time. */
    Duration putWhenReady(TimeseriesRow point) {
        String message = "Timed out waiting for the new table to accept a valid point.";
        return sdk.waitUntil(() -> tryPutDuringWarmUp(point)).orElseThrow(() -> new AssumptionViolation(message));
    }

    private boolean tryPutDuringWarmUp(TimeseriesRow point) {
        TableStoreException error =
                ReferenceClient.captureError(() -> put(List.of(point))).orElse(null);
        if (error != null) {
            ErrorKind kind = ReferenceClient.classifyError(error);
            boolean expected = kind.isRetryable() || kind == ErrorKind.NOT_FOUND || kind == ErrorKind.INVALID;
            require(expected, "The new table returned %s.", error.getErrorCode());
        }
        return error == null;
    }

    void put(List<TimeseriesRow> points) {
        for (List<TimeseriesRow> batch : Lists.partition(points, MAX_BATCH_ROWS)) {
            var request = new PutTimeseriesDataRequest(name);
            request.addRows(batch);
            sdk.writeBatch(client -> client.asTimeseriesClient().putTimeseriesData(request).getFailedRows().stream()
                    .map(row -> row.getError()));
        }
    }

    void setAttributes(TimeseriesKey seriesKey, Map<String, String> attributes) {
        TimeseriesMeta meta = new TimeseriesMeta(seriesKey);
        meta.setAttributes(attributes);
        var request = new UpdateTimeseriesMetaRequest(name);
        request.setMetas(List.of(meta));
        sdk.writeBatch(client -> client.asTimeseriesClient().updateTimeseriesMeta(request).getFailedRows().stream()
                .map(row -> row.getError()));
    }

    List<String> readPoints() {
        return scan(new ScanTimeseriesDataRequest(name));
    }

    /** Returns the observation for the report. */
    String requireSamePoints(SeriesTable source, int minPointCount) {
        List<String> points = source.readPoints();
        require(points.size() >= minPointCount, "The source returned only %s of its points.", points.size());
        AssumptionViolation.requireSameElements("points", points, readPoints());
        return "%d points are equal.".formatted(points.size());
    }

    /** Scans from the token of {@code request} to the end. */
    List<String> scan(ScanTimeseriesDataRequest request) {
        List<String> points = new ArrayList<>();
        do {
            var page = sdk.callTimeSeries(client -> client.scanTimeseriesData(request));
            page.getRows().forEach(point -> points.add(encode(point)));
            request.setNextToken(page.getNextToken());
        } while (request.getNextToken() != null);
        return points;
    }

    /** Returns every listed series with its attributes. */
    List<String> listSeries() {
        List<String> series = new ArrayList<>();
        var request = new QueryTimeseriesMetaRequest(name);
        do {
            var page = sdk.callTimeSeries(client -> client.queryTimeseriesMeta(request));
            page.getTimeseriesMetas()
                    .forEach(meta -> series.add(encode(meta.getTimeseriesKey(), meta.getAttributes())));
            request.setNextToken(page.getNextToken());
        } while (request.getNextToken() != null);
        return series;
    }

    static String encode(TimeseriesRow point) {
        return encode(point.getTimeseriesKey(), Maps.transformValues(point.getFields(), EdgeCaseValues::encode))
                + point.getTimeInUs();
    }

    static String encode(TimeseriesKey seriesKey, Map<String, String> values) {
        return Json.write(List.of(
                seriesKey.getMeasurementName(),
                seriesKey.getDataSource(),
                new TreeMap<>(seriesKey.getTags()),
                new TreeMap<>(values)));
    }
}
