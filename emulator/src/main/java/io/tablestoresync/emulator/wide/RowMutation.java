package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.OperationType;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferConsts;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferRow;
import com.alicloud.openservices.tablestore.model.ColumnType;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.StreamRecord;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.RowWrite;
import io.tablestoresync.emulator.service.ServiceException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A requested put, update or delete of one wide row. */
record RowMutation(
        OperationType type,
        RowKey key,
        List<PlainBufferCell> cells,
        OtsInternalApi.Condition condition,
        OtsInternalApi.ReturnContent returnContent) {
    private static final int MAX_CELLS = 1024;

    /** Enforces the limits that fail the whole request. */
    static RowMutation decode(OtsInternalApi.RowInBatchWriteRowRequest request) {
        PlainBufferRow row = PlainBuffers.decodeRow(request.getRowChange());
        OperationType type = request.getType();
        RowKey key = RowKey.of(row).requireFinite();
        if (row.getCells().size() > MAX_CELLS) {
            throw invalidParameter(
                    "The number of attribute columns exceeds the limit, limit count: %s, column count: %s."
                            .formatted(MAX_CELLS, row.getCells().size()));
        }
        require(type != OperationType.UPDATE || row.hasCells(), "No column specified while updating row.");
        require(type != OperationType.DELETE || !row.hasCells(), "A delete must not have attribute columns.");
        require(
                row.hasDeleteMarker() == (type == OperationType.DELETE),
                "Only a delete has, and must have, the delete marker.");
        for (PlainBufferCell cell : row.getCells()) {
            checkCell(cell, type);
        }
        for (String columnName : request.getReturnContent().getReturnColumnNamesList()) {
            require(
                    row.getCells().stream()
                            .anyMatch(cell -> cell.getCellType() == PlainBufferConsts.INCREMENT
                                    && cell.getCellName().equals(columnName)),
                    "Only a column that the change increments can be returned.");
        }
        return new RowMutation(type, key, row.getCells(), request.getCondition(), request.getReturnContent());
    }

    /** Returns the size counted against the request limit: names, values, and 8 bytes per explicit version. */
    long getDataSize() {
        long size = Cells.getDataSize((key.hasPlaceholder() ? key.withAutoIncrementValue(0) : key).cells())
                + Cells.getDataSize(cells);
        for (PlainBufferCell cell : cells) {
            size += cell.hasCellTimestamp() ? Long.BYTES : 0;
        }
        return size;
    }

    boolean isConditional() {
        return condition.getRowExistence() != OtsInternalApi.RowExistenceExpectation.IGNORE
                || condition.hasColumnCondition();
    }

    void checkCondition(@Nullable Columns current) {
        ColumnCondition columnCondition = ColumnCondition.parse(condition.getColumnCondition());
        boolean existenceMatches = switch (condition.getRowExistence()) {
            case IGNORE -> true;
            case EXPECT_EXIST -> current != null;
            case EXPECT_NOT_EXIST -> current == null;
        };
        if (!existenceMatches || !columnCondition.matches(new WideRow(key, current == null ? Columns.NONE : current))) {
            throw new ServiceException(403, "OTSConditionCheckFail", "Condition check failed.");
        }
    }

    /** Returns the cells to apply and log: every put has a version, and an increment becomes a put of the sum. */
    List<PlainBufferCell> resolveEdits(Columns current, long nowMillis) {
        List<PlainBufferCell> resolvedCells = new ArrayList<>(cells.size());
        for (PlainBufferCell cell : cells) {
            String name = cell.getCellName();
            if (!cell.hasCellValue() || cell.hasCellTimestamp()) {
                resolvedCells.add(cell);
            } else if (cell.hasCellType()) {
                ColumnValue sum =
                        applyIncrement(current.applyEdits(resolvedCells).getValues(name), cell.getCellValue());
                resolvedCells.add(Cells.createVersionedCell(name, sum, nowMillis));
            } else {
                resolvedCells.add(Cells.createVersionedCell(name, cell.getCellValue(), nowMillis));
            }
        }
        return resolvedCells;
    }

    /** Returns puts that assign version {@code nowMillis} to the columns that this change does not modify. */
    List<PlainBufferCell> buildVersionUpdates(Columns current, long nowMillis) {
        Set<String> modifiedColumns = Set.copyOf(Lists.transform(cells, PlainBufferCell::getCellName));
        return current.selectNewest(1, cell -> !modifiedColumns.contains(cell.getCellName())).cells().stream()
                .map(cell -> Cells.createVersionedCell(cell.getCellName(), cell.getCellValue(), nowMillis))
                .toList();
    }

    /** Encodes the part of the changed row that the request's return content selects. */
    ByteString encodeReturnContent(WideRow row) {
        return switch (returnContent.getReturnType()) {
            case RT_NONE -> ByteString.EMPTY;
            case RT_PK -> row.key().encode();
            case RT_AFTER_MODIFY -> {
                List<String> names = returnContent.getReturnColumnNamesList();
                Columns returnedColumns = row.columns().selectNewest(1, cell -> names.contains(cell.getCellName()));
                yield PlainBuffers.encodeRows(List.of(row.key().toRow(returnedColumns.cells())));
            }
        };
    }

    RowWrite toRowWrite(String table) {
        return new RowWrite(table, StreamRecord.RecordType.valueOf(type.name()), key.toPrimaryKey(), cells.size());
    }

    private static void checkCell(PlainBufferCell cell, OperationType type) {
        require(cell.hasCellName(), "A column must have a name.");
        NameValidator.checkColumnName(cell.getCellName());
        require(
                !cell.hasCellType() || type == OperationType.UPDATE,
                "Only an update can delete or increment a column.");
        require(isWellFormed(cell), "Invalid cell operation.");
        if (cell.hasCellTimestamp()) {
            long version = cell.getCellTimestamp();
            require(version >= 0 && version < Long.MAX_VALUE / 1000, "Timestamp must be in range [0, INT64_MAX/1000).");
        }
        if (cell.hasCellValue()) {
            Cells.checkValue(cell.getCellName(), cell.getCellValue());
        }
    }

    private static boolean isWellFormed(PlainBufferCell cell) {
        if (!cell.hasCellType()) {
            return cell.hasCellValue();
        }
        return switch (cell.getCellType()) {
            case PlainBufferConsts.DELETE_ALL_VERSION -> !cell.hasCellValue() && !cell.hasCellTimestamp();
            case PlainBufferConsts.DELETE_ONE_VERSION -> !cell.hasCellValue() && cell.hasCellTimestamp();
            case PlainBufferConsts.INCREMENT -> cell.hasCellValue() && !cell.hasCellTimestamp();
            default -> false;
        };
    }

    private static ColumnValue applyIncrement(List<ColumnValue> versions, ColumnValue increment) {
        ColumnValue current = versions.isEmpty() ? ColumnValue.fromLong(0) : versions.get(0);
        require(
                current.getType() == ColumnType.INTEGER && increment.getType() == ColumnType.INTEGER,
                "Only integer columns can be incremented.");
        return ColumnValue.fromLong(current.asLong() + increment.asLong());
    }
}
