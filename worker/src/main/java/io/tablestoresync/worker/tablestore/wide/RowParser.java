package io.tablestoresync.worker.tablestore.wide;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.google.common.collect.Lists;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import io.tablestoresync.worker.tablestore.codec.ByteCursor;
import io.tablestoresync.worker.tablestore.codec.Bytes;
import io.tablestoresync.worker.tablestore.codec.Crc8;
import io.tablestoresync.worker.tablestore.codec.PlainBuffer;
import java.util.ArrayList;
import java.util.List;

/** Parses wide rows and validates every length and checksum. {@link CellIndex} decodes their cells on demand. */
final class RowParser {
    private final byte[] bytes;
    private final ByteCursor in;

    private byte rowChecksum;
    private int cellCount;
    private long oldestVersion;
    private boolean deletesCells;

    RowParser(byte[] bytes) {
        this.bytes = bytes;
        this.in = new ByteCursor(bytes);
    }

    /** Parses a PlainBuffer that contains exactly one key or row. */
    static WideRow parseSingle(ByteString buffer) {
        List<WideRow> rows = new ArrayList<>();
        new RowParser(buffer.toByteArray()).readRows(0, buffer.size(), Operation.PUT, rows);
        if (rows.size() != 1) {
            throw ByteCursor.createCorruptDataError();
        }
        return rows.get(0);
    }

    static List<Cell> parseKey(ByteString buffer) {
        return parseSingle(buffer).decodeKey();
    }

    /** Adds the rows of the PlainBuffer in [from, to): a page of a range, or one stream record. */
    void readRows(int from, int to, Operation operation, List<WideRow> rows) {
        in.moveTo(from, to);
        if (!in.isAtEnd() && in.readInt() != PlainBuffer.HEADER) {
            throw ByteCursor.createCorruptDataError();
        }
        while (!in.isAtEnd()) {
            rows.add(readRow(operation));
        }
    }

    private WideRow readRow(Operation operation) {
        int start = in.position;
        rowChecksum = 0;
        in.expect(PlainBuffer.ROW_KEY);
        readCells();
        if (cellCount == 0 || cellCount > WideKey.MAX_COLUMNS) {
            throw ByteCursor.createCorruptDataError();
        }
        boolean keyHasNoVersions = oldestVersion == Long.MAX_VALUE;
        int keyEnd = in.position;
        in.skipIf(PlainBuffer.ROW_DATA);
        readCells();
        int end = cellCount == 0 ? keyEnd : in.position;
        boolean hasDeleteMarker = in.skipIf(PlainBuffer.DELETE_MARKER);
        Sequence sequence = in.skipIf(PlainBuffer.EXTENSION) ? in.readSequence() : Sequence.NONE;
        in.expect(PlainBuffer.ROW_CHECKSUM);
        in.expect(Crc8.updateByte(rowChecksum, hasDeleteMarker ? 1 : 0));
        WideRow row = new WideRow(
                bytes, start, keyEnd, end, rowChecksum, cellCount, oldestVersion, deletesCells, operation, sequence);
        // The format allows versions in a key, with which equal keys would have different bytes.
        return keyHasNoVersions
                ? row
                : RowEncoder.encode(
                        operation, Lists.transform(row.decodeKey(), Cell::withoutVersion), row.decodeCells(), sequence);
    }

    private void readCells() {
        cellCount = 0;
        oldestVersion = Long.MAX_VALUE;
        deletesCells = false;
        while (in.skipIf(PlainBuffer.CELL)) {
            readCell();
        }
    }

    private void readCell() {
        in.expect(PlainBuffer.CELL_NAME);
        int nameLength = in.readInt();
        int name = in.skip(nameLength);
        byte checksum = Crc8.update((byte) 0, bytes, name, name + nameLength);
        boolean hasValue = in.skipIf(PlainBuffer.CELL_VALUE);
        if (hasValue) {
            checksum = readValue(checksum);
        }
        byte operation = in.skipIf(PlainBuffer.CELL_OPERATION) ? bytes[in.skip(1)] : 0;
        long version = Cell.NO_VERSION;
        if (in.skipIf(PlainBuffer.CELL_VERSION)) {
            version = Bytes.getLong(bytes, in.skip(Long.BYTES));
            checksum = Crc8.updateLong(checksum, version);
            oldestVersion = Math.min(oldestVersion, version);
        }
        byte deletion = version == Cell.NO_VERSION ? PlainBuffer.DELETE_ALL_VERSIONS : PlainBuffer.DELETE_ONE_VERSION;
        if (operation != (hasValue ? 0 : deletion)) {
            throw new MalformedResponseException("a cell is neither a value nor a deletion");
        }
        if (operation != 0) {
            checksum = Crc8.updateByte(checksum, operation);
            deletesCells = true;
        }
        in.expect(PlainBuffer.CELL_CHECKSUM);
        in.expect(checksum);
        rowChecksum = Crc8.updateByte(rowChecksum, checksum);
        cellCount++;
    }

    /** Returns {@code checksum} updated with the value. */
    private byte readValue(byte checksum) {
        int length = in.readInt();
        int value = in.skip(length);
        if (length == 0 || length - 1 != getPayloadLength(value, length - 1)) {
            throw ByteCursor.createCorruptDataError();
        }
        // Most values are numbers, for which the loop overhead would exceed the cost of the checksum.
        return length == 1 + Long.BYTES
                ? Crc8.updateLong(Crc8.updateByte(checksum, bytes[value]), Bytes.getLong(bytes, value + 1))
                : Crc8.update(checksum, bytes, value, value + length);
    }

    private int getPayloadLength(int value, int availableBytes) {
        return switch (bytes[value]) {
            case PlainBuffer.INTEGER, PlainBuffer.DOUBLE -> Long.BYTES;
            case PlainBuffer.BOOLEAN -> 1;
            case PlainBuffer.STRING, PlainBuffer.BINARY ->
                availableBytes < Integer.BYTES ? -1 : Integer.BYTES + Math.max(0, Bytes.getInt(bytes, value + 1));
            case PlainBuffer.INF_MIN, PlainBuffer.INF_MAX -> 0;
            default -> -1;
        };
    }
}
