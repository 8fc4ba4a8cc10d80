package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.model.ColumnType;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.google.common.base.Utf8;
import io.tablestoresync.emulator.point.Hashes;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Creates and measures the SDK's cells. */
public final class Cells {
    private static final int MAX_VALUE_BYTES = 2 << 20;

    private Cells() {}

    public static PlainBufferCell createKeyCell(String name, PrimaryKeyValue value) {
        var cell = new PlainBufferCell();
        cell.setCellName(name);
        cell.setPkCellValue(value);
        return initializeCaches(cell);
    }

    public static PlainBufferCell createVersionedCell(String name, ColumnValue value, long version) {
        var cell = new PlainBufferCell();
        cell.setCellName(name);
        cell.setCellValue(value);
        cell.setCellTimestamp(version);
        return initializeCaches(cell);
    }

    /** Returns the total bytes of names and values. */
    static long getDataSize(List<PlainBufferCell> cells) {
        long size = 0;
        for (PlainBufferCell cell : cells) {
            size += cell.getNameRawData().length + getValueSize(cell);
        }
        return size;
    }

    static int getValueSize(PlainBufferCell cell) {
        if (cell.isPk()) {
            PrimaryKeyValue value = cell.getPkCellValue();
            return value.getType() == PrimaryKeyType.STRING ? value.asStringInBytes().length : value.getDataSize();
        }
        return cell.hasCellValue() ? getSize(cell.getCellValue()) : 0;
    }

    /** Validates a written value or a comparison operand. */
    static void checkValue(String column, ColumnValue value) {
        if (getSize(value) > MAX_VALUE_BYTES) {
            throw invalidParameter(
                    "The length of attribute column: '%s' exceeds the MaxLength:%s with CurrentLength:%s."
                            .formatted(column, MAX_VALUE_BYTES, getSize(value)));
        }
        require(
                value.getType() != ColumnType.DOUBLE || Double.isFinite(value.asDouble()),
                "NaN and infinity can't be set to a double value.");
        require(
                value.getType() != ColumnType.STRING || Utf8.isWellFormed(value.asStringInBytes()),
                "Value of an attribute column must be UTF8 encoding.");
    }

    static ColumnValue getValue(PlainBufferCell cell) {
        return cell.isPk() ? asColumnValue(cell.getPkCellValue()) : cell.getCellValue();
    }

    /** A hash of the name, type and value that is stable across processes. */
    static long computeHash(PlainBufferCell cell) {
        ColumnValue value = getValue(cell);
        long bits = switch (value.getType()) {
            case STRING -> Hashes.of(value.asStringInBytes());
            case BINARY -> ~Hashes.of(value.asBinary());
            case INTEGER -> value.asLong();
            case DOUBLE -> Hashes.mix(Double.doubleToRawLongBits(value.asDouble()));
            default -> Hashes.mix(value.asBoolean() ? -1 : -2);
        };
        return Hashes.mix(Hashes.of(cell.getNameRawData()) + Hashes.mix(bits));
    }

    private static int getSize(ColumnValue value) {
        return value.getType() == ColumnType.STRING ? value.asStringInBytes().length : value.getDataSize();
    }

    private static ColumnValue asColumnValue(PrimaryKeyValue value) {
        return switch (value.getType()) {
            case STRING -> ColumnValue.fromString(value.asString(), value.asStringInBytes());
            case BINARY -> ColumnValue.fromBinary(value.asBinary());
            case INTEGER -> ColumnValue.fromLong(value.asLong());
            case BOOLEAN -> ColumnValue.fromBoolean(value.asBoolean());
        };
    }

    /** A cell initializes its caches lazily and without a lock, so they must be filled before threads share it. */
    static PlainBufferCell initializeCaches(PlainBufferCell cell) {
        try {
            cell.getChecksum();
            return cell;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
