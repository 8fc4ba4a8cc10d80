package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OTSProtocolParser;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.DefinedColumnSchema;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.IndexMeta;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.OperationType;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeyType;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.TableMeta;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.TableOptions;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.model.ColumnType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/** A wide table's schema, options and indexes. The constructor validates them, so every update stays consistent. */
record TableDefinition(TableMeta meta, TableOptions options, List<IndexMeta> indexes, List<String> searchIndexes) {
    private static final long MAX_DEVIATION_SECONDS = Long.MAX_VALUE / 1_000_000;
    private static final int MAX_DEFINED_COLUMNS = 32;
    private static final int MAX_INDEXES = 5;
    private static final TableOptions DEFAULT_OPTIONS = TableOptions.newBuilder()
            .setDeviationCellVersionInSec(86_400)
            .setAllowUpdate(true)
            .build();

    TableDefinition {
        NameValidator.checkTableName(meta.getTableName());
        checkColumns(meta);
        int ttlSeconds = options.getTimeToLive();
        require(ttlSeconds == -1 || ttlSeconds >= 86_400, "The time to live must be -1 or at least 86400 seconds.");
        require(options.getMaxVersions() > 0, "The max versions must be greater than 0.");
        long deviationSeconds = options.getDeviationCellVersionInSec();
        require(
                deviationSeconds > 0 && deviationSeconds <= MAX_DEVIATION_SECONDS,
                "The max time deviation must be in range: [1, " + MAX_DEVIATION_SECONDS + "].");
        require(indexes.size() <= MAX_INDEXES, "Number of index per table exceeds the quota:" + MAX_INDEXES + ".");
        for (IndexMeta index : indexes) {
            SecondaryIndex.checkIndex(index, meta);
        }
        if (!indexes.isEmpty() || !searchIndexes.isEmpty()) {
            require(options.getMaxVersions() == 1, "A table with an index must have max versions 1.");
            require(
                    ttlSeconds == -1 || !options.getAllowUpdate(),
                    "A table with an index and a time to live must not allow updates.");
        }
    }

    static TableDefinition of(OtsInternalApi.CreateTableRequest request) {
        TableOptions options =
                DEFAULT_OPTIONS.toBuilder().mergeFrom(request.getTableOptions()).build();
        return new TableDefinition(request.getTableMeta(), options, request.getIndexMetasList(), List.of());
    }

    TableDefinition withOptions(TableOptions updatedOptions) {
        return new TableDefinition(
                meta, options.toBuilder().mergeFrom(updatedOptions).build(), indexes, searchIndexes);
    }

    TableDefinition withDefinedColumns(List<DefinedColumnSchema> columns) {
        var newMeta = meta.toBuilder().clearDefinedColumn().addAllDefinedColumn(columns);
        return new TableDefinition(newMeta.build(), options, indexes, searchIndexes);
    }

    TableDefinition withIndexes(List<IndexMeta> newIndexes) {
        return new TableDefinition(meta, options, newIndexes, searchIndexes);
    }

    TableDefinition withSearchIndexes(List<String> newIndexes) {
        return new TableDefinition(meta, options, indexes, newIndexes);
    }

    /** INF_MIN and INF_MAX match any type. */
    static void checkKey(RowKey key, List<PrimaryKeySchema> schema) {
        if (key.cells().size() != schema.size()) {
            throw invalidKey("size", key.cells().size(), schema.size());
        }
        for (int i = 0; i < schema.size(); i++) {
            PrimaryKeySchema column = schema.get(i);
            if (!column.getName().equals(key.cells().get(i).getCellName())) {
                throw invalidKey("name", key.cells().get(i).getCellName(), column.getName());
            }
            PrimaryKeyValue value = key.getValue(i);
            if (value.isPlaceHolderForAutoIncr() && !column.hasOption()) {
                throw invalidKey("type", "VT_AUTO_INCREMENT", toWireName(column.getType()));
            }
            if (value.getType() != null && value.getType() != OTSProtocolParser.toPrimaryKeyType(column.getType())) {
                throw invalidKey("type", toWireName(value.getType()), toWireName(column.getType()));
            }
        }
    }

    /** Enforces the rules that fail only the affected row of a batch. */
    void checkMutation(RowMutation change, RequestContext context) {
        checkKey(change.key(), meta.getPrimaryKeyList());
        checkAutoIncrement(change);
        require(change.type() != OperationType.UPDATE || options.getAllowUpdate(), "The table does not allow updates.");
        for (PlainBufferCell cell : change.cells()) {
            checkColumn(cell);
        }
        checkVersions(change, context);
    }

    boolean restrictsWrites(Settings settings) {
        return !indexes.isEmpty() && settings.indexesRestrictWrites();
    }

    void checkVersions(RowMutation change, RequestContext context) {
        require(
                !restrictsWrites(context.settings())
                        || change.cells().stream().noneMatch(PlainBufferCell::hasCellTimestamp),
                "A write to a table with a secondary index must not give timestamps.");
        Instant now = context.now();
        long deviationMillis = TimeUnit.SECONDS.toMillis(options.getDeviationCellVersionInSec());
        long oldest = Math.max(getOldestVersion(now), now.toEpochMilli() - deviationMillis);
        long limit = now.toEpochMilli() + deviationMillis;
        for (PlainBufferCell cell : change.cells()) {
            if (cell.hasCellValue() && cell.hasCellTimestamp()) {
                long version = cell.getCellTimestamp();
                require(version >= oldest && version < limit, "The timestamp of a column is out of the valid range.");
            }
        }
    }

    /** Removes expired and excess versions. Returns empty if the row had cells and all have expired. */
    Optional<WideRow> removeExpired(WideRow stored, Instant now) {
        long oldest = getOldestVersion(now);
        Columns remaining =
                stored.columns().selectNewest(options.getMaxVersions(), cell -> cell.getCellTimestamp() >= oldest);
        return remaining.isEmpty() && !stored.columns().isEmpty()
                ? Optional.empty()
                : Optional.of(new WideRow(stored.key(), remaining));
    }

    private long getOldestVersion(Instant now) {
        return options.getTimeToLive() == -1
                ? 0
                : now.toEpochMilli() - TimeUnit.SECONDS.toMillis(options.getTimeToLive());
    }

    /** Only the service assigns auto-increment values, so a row cannot be created with an explicit one. */
    private void checkAutoIncrement(RowMutation change) {
        boolean delete = change.type() == OperationType.DELETE;
        if (change.key().hasPlaceholder()) {
            require(
                    !delete && !change.isConditional(),
                    "The auto-increment placeholder is for puts and updates without a condition.");
        } else if (!delete && meta.getPrimaryKeyList().stream().anyMatch(PrimaryKeySchema::hasOption)) {
            require(
                    change.condition().getRowExistence() == OtsInternalApi.RowExistenceExpectation.EXPECT_EXIST,
                    "A write that gives a value for an auto-increment column must expect the row to exist.");
        }
    }

    private void checkColumn(PlainBufferCell cell) {
        for (PrimaryKeySchema key : meta.getPrimaryKeyList()) {
            if (key.getName().equals(cell.getCellName())) {
                throw invalidParameter(
                        "Duplicated attribute column name with primary key column: '" + key.getName() + "'.");
            }
        }
        for (DefinedColumnSchema defined : meta.getDefinedColumnList()) {
            if (cell.hasCellValue()
                    && defined.getName().equals(cell.getCellName())
                    && cell.getCellValue().getType() != toColumnType(defined)) {
                throw invalidParameter(
                        "The type of column '" + defined.getName() + "' must be " + toColumnType(defined) + ".");
            }
        }
    }

    private static ColumnType toColumnType(DefinedColumnSchema column) {
        return switch (column.getType()) {
            case DCT_INTEGER -> ColumnType.INTEGER;
            case DCT_DOUBLE -> ColumnType.DOUBLE;
            case DCT_BOOLEAN -> ColumnType.BOOLEAN;
            case DCT_STRING -> ColumnType.STRING;
            case DCT_BLOB -> ColumnType.BINARY;
        };
    }

    private static void checkColumns(TableMeta meta) {
        List<PrimaryKeySchema> keys = meta.getPrimaryKeyList();
        RowKey.checkColumnCount(keys.size());
        Set<String> names = new HashSet<>();
        for (PrimaryKeySchema key : keys) {
            String name = NameValidator.checkDeclaredColumnName(key.getName());
            require(names.add(name), "The name of primary key must be unique.");
            require(
                    !key.hasOption() || key.getType() == PrimaryKeyType.INTEGER,
                    "An auto-increment column must be an integer.");
        }
        require(keys.get(0).getType() != PrimaryKeyType.PK_BOOLEAN, "The first primary key column can't be BOOLEAN.");
        require(!keys.get(0).hasOption(), "The first primary key column can't be auto-increment.");
        long autoIncrementCount =
                keys.stream().filter(PrimaryKeySchema::hasOption).count();
        require(autoIncrementCount <= 1, "A table can have one auto-increment column.");
        require(
                meta.getDefinedColumnCount() <= MAX_DEFINED_COLUMNS,
                "The number of defined columns must be in range: [0, " + MAX_DEFINED_COLUMNS + "].");
        for (DefinedColumnSchema column : meta.getDefinedColumnList()) {
            String name = NameValidator.checkDeclaredColumnName(column.getName());
            require(names.add(name), "The name of a defined column must be unique.");
        }
    }

    private static String toWireName(Enum<?> keyType) {
        return "VT_" + keyType.name().replace("BINARY", "BLOB").replace("PK_", "");
    }

    private static ServiceException invalidKey(String property, Object actual, Object expected) {
        return new ServiceException(
                400, "OTSInvalidPK", "Validate PK %s fail. Input: %s, Meta: %s.".formatted(property, actual, expected));
    }
}
