package io.tablestoresync.emulator.point;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferConsts;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnsafeByteOperations;
import io.tablestoresync.emulator.stream.SequenceInfo;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;

/** Writes PlainBuffer rows directly into an array. The SDK's writer allocates an object per cell and is too slow. */
final class PlainBufferWriter {
    /** For a key cell, which has no version. */
    static final long NO_VERSION = -1;

    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    /** Bytes reserved for a cell apart from its name and value, and for the row's trailing tags. */
    private static final int CELL_OVERHEAD_BYTES = 48;

    /** The encoded start of a cell up to its value length, and the checksum of its name and type. */
    static final class Column {
        private final byte[] start;
        private final FieldType type;
        private final int crc;

        Column(String name, FieldType type) {
            byte[] bytes = name.getBytes(UTF_8);
            this.start = ByteBuffer.allocate(bytes.length + 7)
                    .order(ByteOrder.LITTLE_ENDIAN)
                    .put(PlainBufferConsts.TAG_CELL)
                    .put(PlainBufferConsts.TAG_CELL_NAME)
                    .putInt(bytes.length)
                    .put(bytes)
                    .put(PlainBufferConsts.TAG_CELL_VALUE)
                    .array();
            this.type = type;
            this.crc = Crc8.updateByte(Crc8.updateBytes(0, bytes, 0, bytes.length), type.getPlainBufferCode());
        }
    }

    /** The leading cells of a row already written, and the row checksum after them. */
    record Prefix(int start, int length, int crc) {}

    private byte[] out = new byte[4096];
    private int size;
    private int rowStart;
    private int rowCrc;

    void startBuffer() {
        INT.set(out, 0, PlainBufferConsts.HEADER);
        size = Integer.BYTES;
    }

    void startRow() {
        ensureCapacity(CELL_OVERHEAD_BYTES);
        rowStart = size;
        rowCrc = 0;
        out[size++] = PlainBufferConsts.TAG_ROW_PK;
    }

    void startRow(Prefix prefix) {
        ensureCapacity(prefix.length() + CELL_OVERHEAD_BYTES);
        System.arraycopy(out, prefix.start(), out, size, prefix.length());
        rowStart = size;
        rowCrc = prefix.crc();
        size += prefix.length();
    }

    Prefix getRowPrefix() {
        return new Prefix(rowStart, size - rowStart, rowCrc);
    }

    void startFields() {
        out[size++] = PlainBufferConsts.TAG_ROW_DATA;
    }

    /** Writes an integer, double or boolean. */
    void writeCell(Column column, long bits, long version) {
        boolean isBoolean = column.type == FieldType.BOOLEAN;
        int width = isBoolean ? 1 : Long.BYTES;
        int position = startCell(column, width);
        LONG.set(out, position, bits);
        int crc = isBoolean ? Crc8.updateByte(column.crc, (int) bits) : Crc8.updateLong(column.crc, bits);
        endCell(position + width, crc, version);
    }

    /** Writes a string or binary value. */
    void writeCell(Column column, byte[] bytes, int offset, int length, long version) {
        int position = startCell(column, Integer.BYTES + length);
        INT.set(out, position, length);
        System.arraycopy(bytes, offset, out, position + Integer.BYTES, length);
        int crc = Crc8.updateBytes(Crc8.updateInt(column.crc, length), bytes, offset, length);
        endCell(position + Integer.BYTES + length, crc, version);
    }

    void writeSequence(SequenceInfo sequence) {
        ensureCapacity(CELL_OVERHEAD_BYTES);
        size = sequence.writeExtension(ByteBuffer.wrap(out).position(size)).position();
    }

    void endRow() {
        out[size++] = PlainBufferConsts.TAG_ROW_CHECKSUM;
        // The checksum ends with the delete marker, which is never set.
        out[size++] = (byte) Crc8.updateByte(rowCrc, 0);
    }

    void discardRow() {
        size = rowStart;
    }

    int size() {
        return size;
    }

    ByteString asByteString() {
        return UnsafeByteOperations.unsafeWrap(out, 0, size);
    }

    ByteString toByteString() {
        return ByteString.copyFrom(out, 0, size);
    }

    private int startCell(Column column, int payloadBytes) {
        ensureCapacity(column.start.length + payloadBytes + CELL_OVERHEAD_BYTES);
        System.arraycopy(column.start, 0, out, size, column.start.length);
        int position = size + column.start.length;
        INT.set(out, position, 1 + payloadBytes);
        out[position + Integer.BYTES] = column.type.getPlainBufferCode();
        return position + Integer.BYTES + 1;
    }

    private void endCell(int valueEnd, int valueCrc, long version) {
        int position = valueEnd;
        int crc = valueCrc;
        if (version != NO_VERSION) {
            out[position] = PlainBufferConsts.TAG_CELL_TIMESTAMP;
            LONG.set(out, position + 1, version);
            position += 1 + Long.BYTES;
            crc = Crc8.updateLong(crc, version);
        }
        out[position] = PlainBufferConsts.TAG_CELL_CHECKSUM;
        out[position + 1] = (byte) crc;
        size = position + 2;
        rowCrc = Crc8.updateByte(rowCrc, crc);
    }

    private void ensureCapacity(int bytes) {
        if (out.length - size < bytes) {
            out = Arrays.copyOf(out, Math.max(Math.addExact(size, bytes), size + size / 2));
        }
    }
}
