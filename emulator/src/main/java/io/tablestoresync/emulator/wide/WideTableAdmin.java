package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.AddDefinedColumnRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.AddDefinedColumnResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.CreateIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.CreateIndexResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.CreateTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.CreateTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DeleteTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DeleteTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DropIndexRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DropIndexResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.UpdateTableRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.UpdateTableResponse;
import com.alicloud.openservices.tablestore.core.protocol.Search;
import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import java.util.List;
import java.util.function.Predicate;

/** Creates, updates and deletes wide tables and their indexes. Only the name of a search index is stored. */
final class WideTableAdmin {
    private WideTableAdmin() {}

    static CreateTableResponse createTable(CreateTableRequest request, RequestContext context) {
        String name = request.getTableMeta().getTableName();
        RowStore rows = context.instance().getDiscardingTableNames().contains(name)
                ? new DiscardingRowStore(new MemoryRowStore())
                : new MemoryRowStore();
        var identity = context.newTableIdentity(name);
        var table = new WideTable(
                identity, Encryption.applySupport(request, context.settings().encryption()), rows);
        table.configureStream(request.getStreamSpec(), context);
        context.addTable(table);
        return CreateTableResponse.getDefaultInstance();
    }

    static UpdateTableResponse updateTable(UpdateTableRequest request, RequestContext context) {
        WideTable table = getTable(request.getTableName(), context);
        table.update(request, context);
        OtsInternalApi.DescribeTableResponse updated = TableDescriber.describeWideTable(table, context.settings());
        return UpdateTableResponse.newBuilder()
                .setReservedThroughputDetails(updated.getReservedThroughputDetails())
                .setTableOptions(updated.getTableOptions())
                .setStreamDetails(updated.getStreamDetails())
                .build();
    }

    static DeleteTableResponse deleteTable(DeleteTableRequest request, RequestContext context) {
        TableDefinition definition = getTable(request.getTableName(), context).getDefinition();
        require(definition.searchIndexes().isEmpty(), "Delete the search indexes of the table before deleting it.");
        require(
                definition.indexes().isEmpty() || !context.settings().indexesBlockDelete(),
                "Drop the secondary indexes of the table before deleting it.");
        context.instance().removeTable(request.getTableName(), WideTable.class);
        return DeleteTableResponse.getDefaultInstance();
    }

    static AddDefinedColumnResponse addDefinedColumns(AddDefinedColumnRequest request, RequestContext context) {
        getTable(request.getTableName(), context)
                .updateDefinition(old ->
                        old.withDefinedColumns(concat(old.meta().getDefinedColumnList(), request.getColumnsList())));
        return AddDefinedColumnResponse.getDefaultInstance();
    }

    static CreateIndexResponse createIndex(CreateIndexRequest request, RequestContext context) {
        OtsInternalApi.IndexMeta index = request.getIndexMeta();
        SecondaryIndex.checkCounts(index);
        WideTable table = getTable(request.getMainTableName(), context);
        context.addIndex(
                index.getName(),
                () -> table.updateDefinition(old -> old.withIndexes(concat(old.indexes(), List.of(index)))));
        return CreateIndexResponse.getDefaultInstance();
    }

    static DropIndexResponse dropIndex(DropIndexRequest request, RequestContext context) {
        getTable(request.getMainTableName(), context)
                .updateDefinition(old -> old.withIndexes(
                        removeIndex(old.indexes(), index -> index.getName().equals(request.getIndexName()))));
        return DropIndexResponse.getDefaultInstance();
    }

    static Search.CreateSearchIndexResponse createSearchIndex(
            Search.CreateSearchIndexRequest request, RequestContext context) {
        String name = NameValidator.checkTableName(request.getIndexName());
        getTable(request.getTableName(), context).updateDefinition(old -> {
            if (old.searchIndexes().contains(name)) {
                throw new ServiceException(409, "OTSObjectAlreadyExist", "Requested index already exists.");
            }
            return old.withSearchIndexes(concat(old.searchIndexes(), List.of(name)));
        });
        return Search.CreateSearchIndexResponse.getDefaultInstance();
    }

    static Search.ListSearchIndexResponse listSearchIndexes(
            Search.ListSearchIndexRequest request, RequestContext context) {
        List<WideTable> tables = request.getTableName().isEmpty()
                ? context.instance().listTables(WideTable.class)
                : List.of(getTable(request.getTableName(), context));
        var response = Search.ListSearchIndexResponse.newBuilder();
        for (WideTable table : tables) {
            String tableName = table.getIdentity().name();
            for (String index : table.getDefinition().searchIndexes()) {
                response.addIndicesBuilder().setTableName(tableName).setIndexName(index);
            }
        }
        return response.build();
    }

    static Search.DeleteSearchIndexResponse deleteSearchIndex(
            Search.DeleteSearchIndexRequest request, RequestContext context) {
        getTable(request.getTableName(), context)
                .updateDefinition(
                        old -> old.withSearchIndexes(removeIndex(old.searchIndexes(), request.getIndexName()::equals)));
        return Search.DeleteSearchIndexResponse.getDefaultInstance();
    }

    private static WideTable getTable(String name, RequestContext context) {
        return context.getTable(NameValidator.checkTableName(name), WideTable.class);
    }

    private static <T> List<T> concat(List<T> existing, List<T> added) {
        return ImmutableList.copyOf(Iterables.concat(existing, added));
    }

    private static <T> List<T> removeIndex(List<T> indexes, Predicate<T> matcher) {
        if (indexes.stream().noneMatch(matcher)) {
            throw new ServiceException(404, "OTSObjectNotExist", "Requested index does not exist.");
        }
        return indexes.stream().filter(matcher.negate()).toList();
    }
}
