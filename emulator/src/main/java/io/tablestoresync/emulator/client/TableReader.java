package io.tablestoresync.emulator.client;

import com.alicloud.openservices.tablestore.TimeseriesClient;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.timeseries.DescribeTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.QueryTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.model.timeseries.QueryTimeseriesMetaResponse;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataResponse;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Lists;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Reads all of a time series table through the plain SDK. */
public record TableReader(TimeseriesClient client, String table) {
    public void forEachRow(Consumer<TimeseriesRow> action) {
        var request = new ScanTimeseriesDataRequest(table);
        do {
            ScanTimeseriesDataResponse page = client.scanTimeseriesData(request);
            page.getRows().forEach(action);
            request.setNextToken(page.getNextToken());
        } while (request.getNextToken() != null);
    }

    public List<TimeseriesRow> readRows() {
        List<TimeseriesRow> rows = new ArrayList<>();
        forEachRow(rows::add);
        return rows;
    }

    /** The attributes of every series that has metadata. */
    public Map<TimeseriesKey, Map<String, String>> readAttributes() {
        Map<TimeseriesKey, Map<String, String>> attributes = new HashMap<>();
        var request = new QueryTimeseriesMetaRequest(table);
        do {
            QueryTimeseriesMetaResponse page = client.queryTimeseriesMeta(request);
            page.getTimeseriesMetas().forEach(meta -> attributes.put(meta.getTimeseriesKey(), meta.getAttributes()));
            request.setNextToken(page.getNextToken());
        } while (request.getNextToken() != null);
        return attributes;
    }

    List<String> readFieldKeyNames() {
        var response = client.describeTimeseriesTable(new DescribeTimeseriesTableRequest(table));
        return Lists.transform(response.getTimeseriesTableMeta().getFieldPrimaryKeys(), PrimaryKeySchema::getName);
    }
}
