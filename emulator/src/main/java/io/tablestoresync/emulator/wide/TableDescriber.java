package io.tablestoresync.emulator.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DescribeTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.IndexMeta;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ListTableResponse;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnknownFieldSet;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.service.CapacityUnits;
import io.tablestoresync.emulator.service.Instance;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.service.Table;
import io.tablestoresync.emulator.timeseries.TimeseriesTable;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** Handles DescribeTable and ListTable. An index is described like a table; only its base table marks it as one. */
final class TableDescriber {
    /** Field 4, {@code table_status = ACTIVE}. The Java SDK's message lacks it, and the Node.js SDK requires it. */
    private static final UnknownFieldSet ACTIVE_STATUS = UnknownFieldSet.newBuilder()
            .addField(4, UnknownFieldSet.Field.newBuilder().addVarint(1).build())
            .build();

    private TableDescriber() {}

    static DescribeTableResponse describeTable(DescribeTableRequest request, RequestContext context) {
        String name = NameValidator.checkTableName(request.getTableName());
        Instance instance = context.instance();
        return instance.findTable(name, WideTable.class)
                .map(table -> describeWideTable(table, context.settings()))
                .or(() -> instance.findIndexOwner(name, WideTable.class)
                        .map(base -> describeIndex(name, base, context.settings())))
                .or(() -> instance.findIndexOwner(name, TimeseriesTable.class)
                        .map(base -> describeLastpointIndex(name, base)))
                .orElseThrow(ServiceException::noSuchTable);
    }

    static ListTableResponse listTables(OtsInternalApi.ListTableRequest request, RequestContext context) {
        Settings settings = context.settings();
        var response = ListTableResponse.newBuilder();
        for (Table table : context.instance().listTables(Table.class)) {
            boolean wide = table instanceof WideTable;
            if (wide || settings.listsTimeseriesTables()) {
                response.addTableNames(table.getIdentity().name());
            }
            for (String index : table.getIndexNames()) {
                boolean secondary = table instanceof WideTable owner
                        && !owner.getLastpointKeys().containsKey(index);
                if (secondary ? settings.listsIndexTables() : settings.listsLastpointIndexes()) {
                    response.addTableNames(index);
                }
            }
        }
        return response.build();
    }

    static DescribeTableResponse describeWideTable(WideTable table, Settings settings) {
        TableDefinition definition = table.getDefinition();
        var response = newResponseBuilder(definition.meta(), definition.options(), table);
        response.getReservedThroughputDetailsBuilder()
                .mergeCapacityUnit(table.getThroughput().getCapacityUnit());
        response.setStreamDetails(buildStreamDetails(table, settings));
        var storagePolicy = table.getCreateRequest().getStoragePolicy();
        if (storagePolicy.getEnableTieredStorage()) {
            response.setStoragePolicy(storagePolicy);
        }
        response.setSseDetails(Encryption.buildDetails(table.getCreateRequest().getSseSpec()));
        for (IndexMeta index : definition.indexes()) {
            var indexBuilder = index.toBuilder().setIndexSyncPhase(OtsInternalApi.IndexSyncPhase.ISP_INCR);
            if (settings.completesIndexKeys()) {
                indexBuilder.clearPrimaryKey();
                SecondaryIndex.buildKeySchema(index, definition.meta())
                        .forEach(key -> indexBuilder.addPrimaryKey(key.getName()));
            }
            response.addIndexMetas(indexBuilder);
        }
        if (settings.describesWideLastpointIndexes()) {
            table.getLastpointKeys()
                    .forEach((name, key) -> response.addIndexMetasBuilder()
                            .setName(name)
                            .addAllPrimaryKey(Lists.transform(key, OtsInternalApi.PrimaryKeySchema::getName))
                            .setIndexType(OtsInternalApi.IndexType.IT_GLOBAL_INDEX)
                            .setIndexUpdateMode(OtsInternalApi.IndexUpdateMode.IUM_ASYNC_INDEX));
        }
        return response.build();
    }

    private static OtsInternalApi.StreamDetails buildStreamDetails(WideTable table, Settings settings) {
        var details = OtsInternalApi.StreamDetails.newBuilder().setEnableStream(false);
        table.findStream().ifPresent(stream -> {
            details.setEnableStream(true)
                    .setStreamId(stream.getId().toString())
                    .setExpirationTime(
                            Math.toIntExact(stream.getRetention(settings).toHours()))
                    .setLastEnableTime(stream.getId().createdMicros());
            OtsInternalApi.StreamSpecification specification = table.getStreamSpecification();
            if (specification.hasOldColumnsToGet()) {
                details.setOldColumnsToGet(specification.getOldColumnsToGet());
            }
            if (specification.hasNewColumnsToGet()) {
                details.setNewColumnsToGet(specification.getNewColumnsToGet());
            }
        });
        return details.build();
    }

    private static DescribeTableResponse describeIndex(String name, WideTable base, Settings settings) {
        TableDefinition definition = base.getDefinition();
        var lastpointKey = base.getLastpointKeys().get(name);
        if (lastpointKey != null) {
            var meta = OtsInternalApi.TableMeta.newBuilder().setTableName(name).addAllPrimaryKey(lastpointKey);
            return newResponseBuilder(meta.build(), definition.options(), base)
                    .setStreamDetails(buildStreamDetails(base, settings))
                    .build();
        }
        return newResponseBuilder(SecondaryIndex.buildTableMeta(name, definition), definition.options(), base)
                .build();
    }

    private static DescribeTableResponse describeLastpointIndex(String name, TimeseriesTable base) {
        var meta = OtsInternalApi.TableMeta.newBuilder().setTableName(name);
        for (String key : Iterables.concat(List.of("_#h"), base.getSchema().seriesKeys())) {
            meta.addPrimaryKeyBuilder().setName(key).setType(OtsInternalApi.PrimaryKeyType.STRING);
        }
        var options = OtsInternalApi.TableOptions.newBuilder().setTimeToLive(-1).setMaxVersions(1);
        return newResponseBuilder(meta.build(), options.build(), base).build();
    }

    private static DescribeTableResponse.Builder newResponseBuilder(
            OtsInternalApi.TableMeta meta, OtsInternalApi.TableOptions options, Table owner) {
        long createdMicros = owner.getIdentity().createdMicros();
        var response = DescribeTableResponse.newBuilder()
                .setTableMeta(meta)
                .setTableOptions(options)
                .setCreationTime(createdMicros)
                .setUnknownFields(ACTIVE_STATUS);
        response.getStreamDetailsBuilder().setEnableStream(false);
        response.getSseDetailsBuilder().setEnable(false);
        response.getReservedThroughputDetailsBuilder()
                .setLastIncreaseTime(TimeUnit.MICROSECONDS.toSeconds(createdMicros))
                .setCapacityUnit(CapacityUnits.NONE);
        return response;
    }
}
