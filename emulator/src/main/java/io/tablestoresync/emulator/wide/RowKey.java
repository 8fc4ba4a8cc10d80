package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferRow;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.google.common.base.Utf8;
import java.util.Arrays;
import java.util.List;

/** A wide row's primary key, or the bound of a range. Strings sort by their UTF-8 bytes, as in the service. */
public record RowKey(List<PlainBufferCell> cells) implements Comparable<RowKey> {
    static final int MAX_VALUE_BYTES = 1024;

    /** Returns the key of a decoded row, validated against the limits that apply to every table. */
    static RowKey of(PlainBufferRow row) {
        List<PlainBufferCell> cells = row.getPrimaryKey();
        checkColumnCount(cells.size());
        for (PlainBufferCell cell : cells) {
            require(cell.hasCellName() && cell.hasCellValue(), "A primary key column must have a name and a value.");
            NameValidator.checkColumnName(cell.getCellName());
            PrimaryKeyValue value = cell.getPkCellValue();
            if (value.getType() != null && Cells.getValueSize(cell) > MAX_VALUE_BYTES) {
                throw invalidParameter(
                        "The length of primary key column: '%s' exceeds the MaxLength:%s with CurrentLength:%s."
                                .formatted(cell.getCellName(), MAX_VALUE_BYTES, Cells.getValueSize(cell)));
            }
            require(
                    value.getType() != PrimaryKeyType.STRING || Utf8.isWellFormed(value.asStringInBytes()),
                    "Value of a primary key column must be UTF8 encoding.");
        }
        return new RowKey(cells);
    }

    static void checkColumnCount(int columns) {
        require(columns >= 1 && columns <= 4, "The number of primary key columns must be in range: [1, 4].");
    }

    /** Rejects INF_MIN and INF_MAX, which are valid only in range bounds. */
    RowKey requireFinite() {
        for (PlainBufferCell cell : cells) {
            require(!cell.getPkCellValue().isInfMin(), "VT_INF_MIN is an invalid type for the primary key.");
            require(!cell.getPkCellValue().isInfMax(), "VT_INF_MAX is an invalid type for the primary key.");
        }
        return this;
    }

    boolean hasPlaceholder() {
        for (PlainBufferCell cell : cells) {
            if (cell.getPkCellValue().isPlaceHolderForAutoIncr()) {
                return true;
            }
        }
        return false;
    }

    /** Returns a copy with {@code value} substituted for the auto-increment placeholder. */
    RowKey withAutoIncrementValue(long value) {
        return new RowKey(cells.stream()
                .map(cell -> cell.getPkCellValue().isPlaceHolderForAutoIncr()
                        ? Cells.createKeyCell(cell.getCellName(), PrimaryKeyValue.fromLong(value))
                        : cell)
                .toList());
    }

    PrimaryKeyValue getValue(int column) {
        return cells.get(column).getPkCellValue();
    }

    @Override
    public int compareTo(RowKey other) {
        int comparison = 0;
        for (int i = 0; comparison == 0 && i < cells.size(); i++) {
            PrimaryKeyValue a = getValue(i);
            PrimaryKeyValue b = other.getValue(i);
            comparison = a.getType() == PrimaryKeyType.STRING && b.getType() == PrimaryKeyType.STRING
                    ? Arrays.compareUnsigned(a.asStringInBytes(), b.asStringInBytes())
                    : a.compareTo(b);
        }
        return comparison;
    }

    PlainBufferRow toRow(List<PlainBufferCell> columns) {
        return new PlainBufferRow(cells, columns, false);
    }

    ByteString encode() {
        return PlainBuffers.encodeRows(List.of(toRow(List.of())));
    }

    PrimaryKey toPrimaryKey() {
        return new PrimaryKey(cells.stream()
                .map(cell -> new PrimaryKeyColumn(cell.getCellName(), cell.getPkCellValue()))
                .toList());
    }
}
