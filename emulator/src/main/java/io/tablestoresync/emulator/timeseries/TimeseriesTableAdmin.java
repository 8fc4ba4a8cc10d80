package io.tablestoresync.emulator.timeseries;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.CreateTimeseriesLastpointIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.CreateTimeseriesLastpointIndexResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.CreateTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesLastpointIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesLastpointIndexResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DeleteTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DescribeTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.DescribeTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.ListTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.ListTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.TimeseriesAnalyticalStore;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.UpdateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.UpdateTimeseriesTableResponse;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.point.Field;
import io.tablestoresync.emulator.point.KeySchema;
import io.tablestoresync.emulator.service.LastpointIndexOwner;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.service.TableIdentity;
import io.tablestoresync.emulator.store.MemoryStore;
import io.tablestoresync.emulator.stream.ChangeStream;
import io.tablestoresync.emulator.stream.StreamId;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

/** Creates, describes, updates and deletes time series tables, and the lastpoint indexes of both kinds of table. */
final class TimeseriesTableAdmin {
    private static final Pattern NAME_PATTERN = Pattern.compile("[A-Za-z_]\\w{0,127}");
    private static final TimeseriesAnalyticalStore DEFAULT_STORE = TimeseriesAnalyticalStore.newBuilder()
            .setStoreName("default_analytical_store")
            .setTimeToLive(-1)
            .setSyncOption(Timeseries.AnalyticalStoreSyncType.SYNC_TYPE_FULL)
            .build();

    private TimeseriesTableAdmin() {}

    static CreateTimeseriesTableResponse createTable(CreateTimeseriesTableRequest request, RequestContext context) {
        Timeseries.TimeseriesTableMeta meta = request.getTableMeta();
        KeySchema schema = KeySchema.of(meta);
        checkKeys(schema);
        TableIdentity identity = context.newTableIdentity(validateName(meta.getTableName()));
        var store = new MemoryStore(schema, identity.salt());
        var streamId = new StreamId(identity.name(), identity.createdMicros());
        var stream = new ChangeStream(streamId, context.settings().initialShards());
        var table = new TimeseriesTable(identity, meta, buildAnalyticalStores(request), store, store, stream);
        request.getLastpointIndexMetasList()
                .forEach(index -> table.addLastpointIndex(validateName(index.getIndexTableName()), List.of()));
        context.addTable(table);
        return CreateTimeseriesTableResponse.getDefaultInstance();
    }

    static DescribeTimeseriesTableResponse describeTable(
            DescribeTimeseriesTableRequest request, RequestContext context) {
        return getTable(request.getTableName(), context).describe();
    }

    static ListTimeseriesTableResponse listTables(ListTimeseriesTableRequest request, RequestContext context) {
        var response = ListTimeseriesTableResponse.newBuilder();
        context.instance()
                .listTables(TimeseriesTable.class)
                .forEach(table -> response.addTableMetas(table.describe().getTableMeta()));
        return response.build();
    }

    static UpdateTimeseriesTableResponse updateTable(UpdateTimeseriesTableRequest request, RequestContext context) {
        TimeseriesTable table = getTable(request.getTableName(), context);
        require(
                request.hasTableOptions() != request.hasMetaOptions(),
                "Update either the table options or the meta options.");
        table.updateOptions(request.getTableOptions(), request.getMetaOptions());
        return UpdateTimeseriesTableResponse.getDefaultInstance();
    }

    static DeleteTimeseriesTableResponse deleteTable(DeleteTimeseriesTableRequest request, RequestContext context) {
        context.instance().removeTable(request.getTableName(), TimeseriesTable.class);
        return DeleteTimeseriesTableResponse.getDefaultInstance();
    }

    static CreateTimeseriesLastpointIndexResponse createIndex(
            CreateTimeseriesLastpointIndexRequest request, RequestContext context) {
        LastpointIndexOwner table = context.getTable(request.getMainTableName(), LastpointIndexOwner.class);
        if (request.getCreateOnWideColumnTable() == (table instanceof TimeseriesTable)) {
            throw ServiceException.noSuchTable();
        }
        String index = validateName(request.getIndexTableName());
        context.addIndex(index, () -> table.addLastpointIndex(index, request.getIndexPrimaryKeyNamesList()));
        return CreateTimeseriesLastpointIndexResponse.getDefaultInstance();
    }

    static DeleteTimeseriesLastpointIndexResponse deleteIndex(
            DeleteTimeseriesLastpointIndexRequest request, RequestContext context) {
        if (!context.getTable(request.getMainTableName(), LastpointIndexOwner.class)
                .removeLastpointIndex(request.getIndexTableName())) {
            throw ServiceException.noSuchTable();
        }
        return DeleteTimeseriesLastpointIndexResponse.getDefaultInstance();
    }

    private static TimeseriesTable getTable(String name, RequestContext context) {
        return context.getTable(name, TimeseriesTable.class);
    }

    private static String validateName(String name) {
        require(NAME_PATTERN.matcher(name).matches(), "Invalid table name: '" + name + "'.");
        return name;
    }

    private static void checkKeys(KeySchema schema) {
        require(schema.seriesKeys().size() <= 6, "A table can have at most 6 timeseries keys.");
        require(schema.fieldKeys().size() <= 4, "A table can have at most 4 field primary keys.");
        Set<String> names = new HashSet<>(Set.of("_time"));
        for (String name : Iterables.concat(schema.seriesKeys(), Lists.transform(schema.fieldKeys(), Field::name))) {
            require(
                    NAME_PATTERN.matcher(name).matches() && names.add(name),
                    "Invalid or duplicate key: '" + name + "'.");
        }
    }

    /** An absent flag enables the store: the service's default is unknown, and this is the billable case. */
    private static List<TimeseriesAnalyticalStore> buildAnalyticalStores(CreateTimeseriesTableRequest request) {
        require(request.getAnalyticalStoresCount() <= 1, "A table can have at most one analytical store.");
        if (request.hasEnableAnalyticalStore() && !request.getEnableAnalyticalStore()) {
            return List.of();
        }
        var store = DEFAULT_STORE.toBuilder();
        request.getAnalyticalStoresList().forEach(store::mergeFrom);
        return List.of(store.build());
    }
}
