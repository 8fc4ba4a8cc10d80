package io.tablestoresync.emulator;

import com.alicloud.openservices.tablestore.ClientConfiguration;
import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.TimeseriesClient;
import com.alicloud.openservices.tablestore.core.ResourceManager;
import com.alicloud.openservices.tablestore.core.auth.DefaultCredentialProvider;
import com.alicloud.openservices.tablestore.core.auth.DefaultCredentials;
import com.alicloud.openservices.tablestore.core.auth.ServiceCredentials;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.GetTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.GetTimeseriesDataResponse;
import com.alicloud.openservices.tablestore.model.timeseries.PutTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.PutTimeseriesDataResponse;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataRequest;
import com.alicloud.openservices.tablestore.model.timeseries.ScanTimeseriesDataResponse;
import com.alicloud.openservices.tablestore.model.timeseries.SplitTimeseriesScanTaskRequest;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesMeta;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesMetaRequest;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesMetaResponse;
import com.google.gson.Gson;
import com.google.gson.JsonObject;
import io.tablestoresync.emulator.client.PlainClients;
import io.tablestoresync.emulator.client.TableReader;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/** Starts a new emulator for each test, with SDK clients that do not retry. */
final class EmulatorFixture implements AfterEachCallback {
    static final String TABLE = "cpu";
    static final TimeseriesKey SERIES = new TimeseriesKey("cpu", "host", Map.of("zone", "a"));

    final Emulator emulator;
    final TimeseriesClient timeseriesClient;
    final SyncClient wideClient;
    private final List<SyncClient> clients = new ArrayList<>();

    EmulatorFixture() {
        this(Emulator.builder());
    }

    EmulatorFixture(Emulator.Builder builder) {
        emulator = builder.accessKey("id", "secret")
                .instance("source")
                .instance("target")
                .start();
        wideClient = connect("source", new DefaultCredentials("id", "secret"), configuration -> {});
        timeseriesClient = wideClient.asTimeseriesClient();
    }

    SyncClient connect(String instance, ServiceCredentials credentials, Consumer<ClientConfiguration> change) {
        ClientConfiguration configuration = PlainClients.createConfiguration();
        change.accept(configuration);
        var connected = new SyncClient(
                emulator.getEndpoint(),
                new DefaultCredentialProvider(credentials),
                instance,
                configuration,
                new ResourceManager(configuration));
        clients.add(connected);
        return PlainClients.disablePooling(connected);
    }

    static TimeseriesRow createPoint(long time, double load) {
        return createPoint(SERIES, time, Map.of("load", ColumnValue.fromDouble(load)));
    }

    static TimeseriesRow createPoint(TimeseriesKey series, long time, Map<String, ColumnValue> fields) {
        var row = new TimeseriesRow(series, time);
        fields.forEach(row::addField);
        return row;
    }

    static PutTimeseriesDataRequest buildPutRequest(String table, List<TimeseriesRow> rows) {
        var request = new PutTimeseriesDataRequest(table);
        request.addRows(rows);
        return request;
    }

    void createTable() {
        createTable(new TimeseriesTableMeta(TABLE));
    }

    void createTable(TimeseriesTableMeta meta) {
        timeseriesClient.createTimeseriesTable(new CreateTimeseriesTableRequest(meta));
    }

    PutTimeseriesDataResponse putRows(TimeseriesRow... rows) {
        return timeseriesClient.putTimeseriesData(buildPutRequest(TABLE, List.of(rows)));
    }

    UpdateTimeseriesMetaResponse setAttributes(String table, Map<String, String> attributes, TimeseriesKey... series) {
        var request = new UpdateTimeseriesMetaRequest(table);
        request.setMetas(Arrays.stream(series)
                .map(key -> {
                    var meta = new TimeseriesMeta(key);
                    meta.setAttributes(attributes);
                    return meta;
                })
                .toList());
        return timeseriesClient.updateTimeseriesMeta(request);
    }

    List<TimeseriesRow> readRows() {
        return readRows(TABLE);
    }

    List<TimeseriesRow> readRows(String table) {
        return new TableReader(timeseriesClient, table).readRows();
    }

    List<List<TimeseriesRow>> scanPages(ScanTimeseriesDataRequest request) {
        List<List<TimeseriesRow>> pages = new ArrayList<>();
        do {
            ScanTimeseriesDataResponse page = timeseriesClient.scanTimeseriesData(request);
            pages.add(page.getRows());
            request.setNextToken(page.getNextToken());
        } while (request.getNextToken() != null);
        return pages;
    }

    List<TimeseriesRow> readSeries(GetTimeseriesDataRequest request) {
        List<TimeseriesRow> rows = new ArrayList<>();
        do {
            GetTimeseriesDataResponse page = timeseriesClient.getTimeseriesData(request);
            rows.addAll(page.getRows());
            request.setNextToken(page.getNextToken());
        } while (request.getNextToken() != null);
        return rows;
    }

    /** Returns the rows of each split. */
    List<List<TimeseriesRow>> scanSplits(SplitTimeseriesScanTaskRequest request) {
        return timeseriesClient.splitTimeseriesScanTask(request).getSplitInfos().stream()
                .map(split -> {
                    var scan = new ScanTimeseriesDataRequest(request.getTimeseriesTableName());
                    scan.setSplitInfo(split);
                    return scanPages(scan).stream().flatMap(List::stream).toList();
                })
                .toList();
    }

    JsonObject sendControlRequest(String method, String path) {
        HttpResponse<String> response = RawClient.send(
                HttpRequest.newBuilder(URI.create(emulator.getEndpoint() + "/control/" + path))
                        .method(method, HttpRequest.BodyPublishers.noBody()),
                HttpResponse.BodyHandlers.ofString());
        JsonObject body = new Gson().fromJson(response.body(), JsonObject.class);
        if (response.statusCode() != 200) {
            throw new IllegalStateException(
                    response.statusCode() + " " + body.get("error").getAsString());
        }
        return body;
    }

    @Override
    public void afterEach(ExtensionContext context) {
        emulator.close();
        clients.forEach(SyncClient::shutdown);
    }
}
