package io.tablestoresync.worker.tablestore.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.google.common.base.Utf8;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.tablestore.codec.Crc8;
import io.tablestoresync.worker.tablestore.codec.PlainBuffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;

/** Encodes one wide row from its cells. */
final class RowEncoder {
    /** The tags, lengths, numeric value, version and checksum of a cell. */
    private static final int MAX_CELL_OVERHEAD_BYTES = 40;

    private final ByteBuffer out;
    private byte rowChecksum;

    private RowEncoder(int capacity) {
        out = ByteBuffer.allocate(capacity).order(ByteOrder.LITTLE_ENDIAN);
    }

    static WideRow encode(Operation operation, List<Cell> key, List<Cell> cells, Sequence sequence) {
        return new RowEncoder(computeMaxBytes(key) + computeMaxBytes(cells)).writeRow(operation, key, cells, sequence);
    }

    private WideRow writeRow(Operation operation, List<Cell> key, List<Cell> cells, Sequence sequence) {
        writeSection(PlainBuffer.ROW_KEY, key);
        int keyEnd = out.position();
        writeSection(PlainBuffer.ROW_DATA, cells);
        long oldestVersion = Long.MAX_VALUE;
        boolean deletes = false;
        for (Cell cell : cells) {
            oldestVersion = cell.version() == Cell.NO_VERSION ? oldestVersion : Math.min(oldestVersion, cell.version());
            deletes |= cell.isDelete();
        }
        int end = out.position();
        return new WideRow(
                out.array(), 0, keyEnd, end, rowChecksum, cells.size(), oldestVersion, deletes, operation, sequence);
    }

    private static int computeMaxBytes(List<Cell> section) {
        int maxBytes = 1;
        for (Cell cell : section) {
            int value = cell.value() instanceof String text
                    ? Utf8.encodedLength(text)
                    : cell.value() instanceof ByteString bytes ? bytes.size() : 0;
            maxBytes += MAX_CELL_OVERHEAD_BYTES + Utf8.encodedLength(cell.name()) + value;
        }
        return maxBytes;
    }

    private void writeSection(byte tag, List<Cell> cells) {
        if (!cells.isEmpty()) {
            out.put(tag);
            cells.forEach(this::writeCell);
        }
    }

    private void writeCell(Cell cell) {
        byte[] name = cell.name().getBytes(UTF_8);
        out.put(PlainBuffer.CELL).put(PlainBuffer.CELL_NAME).putInt(name.length).put(name);
        byte checksum = Crc8.update((byte) 0, name, 0, name.length);
        byte operation =
                cell.version() == Cell.NO_VERSION ? PlainBuffer.DELETE_ALL_VERSIONS : PlainBuffer.DELETE_ONE_VERSION;
        if (cell.value() != null) {
            int start = out.put(PlainBuffer.CELL_VALUE).putInt(0).position();
            writeValue(cell.value());
            out.putInt(start - Integer.BYTES, out.position() - start);
            checksum = Crc8.update(checksum, out.array(), start, out.position());
        } else {
            out.put(PlainBuffer.CELL_OPERATION).put(operation);
        }
        if (cell.version() != Cell.NO_VERSION) {
            out.put(PlainBuffer.CELL_VERSION).putLong(cell.version());
            checksum = Crc8.updateLong(checksum, cell.version());
        }
        if (cell.isDelete()) {
            checksum = Crc8.updateByte(checksum, operation);
        }
        out.put(PlainBuffer.CELL_CHECKSUM).put(checksum);
        rowChecksum = Crc8.updateByte(rowChecksum, checksum);
    }

    private void writeValue(Object value) {
        if (value instanceof Long number) {
            out.put(PlainBuffer.INTEGER).putLong(number);
        } else if (value instanceof Double number) {
            out.put(PlainBuffer.DOUBLE).putLong(Double.doubleToRawLongBits(number));
        } else if (value instanceof Boolean flag) {
            out.put(PlainBuffer.BOOLEAN).put((byte) (flag ? 1 : 0));
        } else if (value instanceof String text) {
            byte[] bytes = text.getBytes(UTF_8);
            out.put(PlainBuffer.STRING).putInt(bytes.length).put(bytes);
        } else if (value instanceof ByteString bytes) {
            bytes.copyTo(out.put(PlainBuffer.BINARY).putInt(bytes.size()));
        } else {
            out.put((Infinity) value == Infinity.MIN ? PlainBuffer.INF_MIN : PlainBuffer.INF_MAX);
        }
    }
}
