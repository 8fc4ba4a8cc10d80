package io.tablestoresync.worker.tablestore.codec;

import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.CELL;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.CELL_CHECKSUM;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.CELL_NAME;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.CELL_VALUE;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.CELL_VERSION;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** Iterates over the cells of time series rows. */
final class CellCursor extends ByteCursor {
    /** The offset of a cell's name from the start of the cell. */
    private static final int NAME_OFFSET = 6;

    CellCursor(byte[] bytes) {
        super(bytes);
    }

    /** Skips the next bytes if they equal {@code expected}. */
    boolean skipIf(byte[] expected) {
        int length = expected.length;
        boolean found =
                length <= end - position && Arrays.equals(bytes, position, position + length, expected, 0, length);
        if (found) {
            position += length;
        }
        return found;
    }

    /** Advances from the start of a cell to its value length. */
    void skipName() {
        expect(CELL);
        expect(CELL_NAME);
        skip(readInt());
        expect(CELL_VALUE);
    }

    /** Returns the value's type code. The cursor must be at the value length. */
    byte peekType() {
        if (end - position <= Integer.BYTES) {
            throw createCorruptDataError();
        }
        return bytes[position + Integer.BYTES];
    }

    void requireType(ValueType type) {
        if (peekType() != type.plainBufferCode) {
            throw createCorruptDataError();
        }
    }

    /** Returns the offset of the value's payload. The cursor must be at the value length. */
    int getPayloadOffset() {
        return position + Integer.BYTES + 1;
    }

    /**
     * Advances from the value length to the end of the cell, validating the length and the checksum.
     *
     * @param checksum the checksum of the cell's name and type
     * @return the cell's checksum
     */
    byte readValue(ValueType type, byte checksum) {
        int length = readInt() - 1;
        int offset = skip(1) + 1;
        skip(length);
        if (type.isVariableLength()
                ? length < 4 || Bytes.getInt(bytes, offset) != length - 4
                : length != (type == ValueType.BOOLEAN ? 1 : 8)) {
            throw createCorruptDataError();
        }
        byte crc = length == Long.BYTES
                ? Crc8.updateLong(checksum, Bytes.getLong(bytes, offset))
                : Crc8.update(checksum, bytes, offset, offset + length);
        if (skipIf(CELL_VERSION)) {
            crc = Crc8.updateLong(crc, Bytes.getLong(bytes, skip(Long.BYTES)));
        }
        expect(CELL_CHECKSUM);
        expect(crc);
        return crc;
    }

    /** Advances from a key cell's value length to the end of the cell, without verifying the checksum. */
    void skipValue() {
        skip(readInt());
        if (skipIf(CELL_VERSION)) {
            skip(Long.BYTES);
        }
        skip(2);
    }

    /** Computes the checksum of the name and type of the cell at {@code start}, whose name has just been read. */
    byte computeNameChecksum(int start, ValueType type) {
        return Crc8.updateByte(Crc8.update((byte) 0, bytes, start + NAME_OFFSET, position - 1), type.plainBufferCode);
    }

    /** Like {@link #skipName}, and returns whether the cell is named {@code name}. */
    boolean readNameEquals(byte[] name) {
        int start = position;
        skipName();
        return Arrays.equals(bytes, start + NAME_OFFSET, position - 1, name, 0, name.length);
    }

    byte[] copySince(int start) {
        return Arrays.copyOfRange(bytes, start, position);
    }

    /** Decodes the string whose validated payload starts at {@code offset}. */
    String decodeStringValue(int offset) {
        return new String(bytes, offset + Integer.BYTES, Bytes.getInt(bytes, offset), ISO_8859_1);
    }

    /** Decodes the name, which has just been read, of the cell at {@code start}. */
    String decodeName(int start) {
        return new String(bytes, start + NAME_OFFSET, position - 1 - start - NAME_OFFSET, ISO_8859_1);
    }

    /** Restores the exact bytes of a decoded name or string, which has one character per byte. */
    static byte[] encodeLatin1(String text) {
        return text.getBytes(ISO_8859_1);
    }
}
