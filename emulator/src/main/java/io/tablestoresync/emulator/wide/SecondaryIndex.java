package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DefinedColumnSchema;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.IndexMeta;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.TableMeta;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.google.common.collect.Iterables;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.service.ServiceException;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Validates a secondary index and exposes it as a table. Its rows are recomputed for each read. */
final class SecondaryIndex {
    private SecondaryIndex() {}

    /** The checks that the service runs before it looks up the table. */
    static void checkCounts(IndexMeta index) {
        require(
                index.getPrimaryKeyCount() >= 1 && index.getPrimaryKeyCount() <= 4,
                "The number of primary key columns must be in range: [1, 4] in index.");
        require(
                index.getDefinedColumnCount() <= 32,
                "The number of attribute columns must be in range: [0, 32] in index.");
    }

    static void checkIndex(IndexMeta index, TableMeta base) {
        NameValidator.checkTableName(index.getName());
        checkCounts(index);
        Set<String> names = new HashSet<>();
        for (String name : Iterables.concat(index.getPrimaryKeyList(), index.getDefinedColumnList())) {
            require(names.add(name), "Column '" + name + "' is repeated in the index.");
        }
        buildKeySchema(index, base);
        index.getDefinedColumnList().forEach(name -> getDefinedColumn(name, base));
        boolean local = index.getIndexType() == OtsInternalApi.IndexType.IT_LOCAL_INDEX;
        require(
                local == (index.getIndexUpdateMode() == OtsInternalApi.IndexUpdateMode.IUM_SYNC_INDEX),
                "A local index must be synchronous, and a global index asynchronous.");
        require(
                !local || index.getPrimaryKey(0).equals(base.getPrimaryKey(0).getName()),
                "A local index must start with the first primary key column of its table.");
    }

    /** Returns the index's own key columns, then the remaining key columns of {@code base}. */
    static List<PrimaryKeySchema> buildKeySchema(IndexMeta index, TableMeta base) {
        var baseKeyNames = base.getPrimaryKeyList().stream().map(PrimaryKeySchema::getName);
        return Stream.concat(index.getPrimaryKeyList().stream(), baseKeyNames)
                .distinct()
                .map(name -> buildKeyColumn(name, base))
                .toList();
    }

    static TableMeta buildTableMeta(String name, TableDefinition base) {
        IndexMeta index = base.indexes().stream()
                .filter(candidate -> candidate.getName().equals(name))
                .findAny()
                .orElseThrow(ServiceException::noSuchTable);
        return TableMeta.newBuilder()
                .setTableName(name)
                .addAllPrimaryKey(buildKeySchema(index, base.meta()))
                .addAllDefinedColumn(
                        Lists.transform(index.getDefinedColumnList(), column -> getDefinedColumn(column, base.meta())))
                .build();
    }

    static TableView buildView(String name, TableDefinition definition, TableView base) {
        TableMeta meta = buildTableMeta(name, definition);
        List<String> covered = Lists.transform(meta.getDefinedColumnList(), DefinedColumnSchema::getName);
        var rows = new MemoryRowStore();
        base.scanAll().forEachRemaining(row -> {
            List<PlainBufferCell> key = meta.getPrimaryKeyList().stream()
                    .flatMap(column -> findKeyCell(column.getName(), row).stream())
                    .toList();
            if (key.size() == meta.getPrimaryKeyCount()) {
                rows.put(new WideRow(
                        new RowKey(key), row.columns().selectNewest(1, cell -> covered.contains(cell.getCellName()))));
            }
        });
        return new TableView(meta.getPrimaryKeyList(), rows, Optional::of);
    }

    private static Optional<PlainBufferCell> findKeyCell(String name, WideRow row) {
        return row.getValues(name).stream()
                .findFirst()
                .map(value -> Cells.createKeyCell(name, PrimaryKeyValue.fromColumn(value)));
    }

    private static PrimaryKeySchema buildKeyColumn(String name, TableMeta base) {
        OtsInternalApi.PrimaryKeyType type = base.getPrimaryKeyList().stream()
                .filter(column -> column.getName().equals(name))
                .map(PrimaryKeySchema::getType)
                .findAny()
                .orElseGet(() -> toKeyType(getDefinedColumn(name, base)));
        return PrimaryKeySchema.newBuilder().setName(name).setType(type).build();
    }

    private static OtsInternalApi.PrimaryKeyType toKeyType(DefinedColumnSchema column) {
        return switch (column.getType()) {
            case DCT_INTEGER -> OtsInternalApi.PrimaryKeyType.INTEGER;
            case DCT_STRING -> OtsInternalApi.PrimaryKeyType.STRING;
            case DCT_BLOB -> OtsInternalApi.PrimaryKeyType.BINARY;
            case DCT_DOUBLE, DCT_BOOLEAN ->
                throw invalidParameter("Column '" + column.getName() + "' has no type for a key of an index.");
        };
    }

    private static DefinedColumnSchema getDefinedColumn(String name, TableMeta base) {
        return base.getDefinedColumnList().stream()
                .filter(column -> column.getName().equals(name))
                .findAny()
                .orElseThrow(() -> invalidParameter("Column '" + name + "' of the index is not a defined column."));
    }
}
