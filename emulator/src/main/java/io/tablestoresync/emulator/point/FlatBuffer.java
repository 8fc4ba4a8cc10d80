package io.tablestoresync.emulator.point;

import static io.tablestoresync.emulator.service.ServiceException.require;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Utf8;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.Objects;

/** Reads a FlatBuffer by position, without allocation. An invalid offset throws {@link IndexOutOfBoundsException}. */
final class FlatBuffer {
    /** The position of an absent field. */
    static final int ABSENT = 0;

    private static final VarHandle SHORT = MethodHandles.byteArrayViewVarHandle(short[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle INT = MethodHandles.byteArrayViewVarHandle(int[].class, ByteOrder.LITTLE_ENDIAN);
    private static final VarHandle LONG = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private final byte[] bytes;

    FlatBuffer(byte[] bytes) {
        this.bytes = bytes;
    }

    int getRoot() {
        return readInt(0);
    }

    /** Returns the position of the table, vector or string that field number {@code field} refers to. */
    int getChild(int table, int field) {
        int position = getFieldPosition(table, field);
        return position == ABSENT ? ABSENT : position + readInt(position);
    }

    long readLongField(int table, int field) {
        int position = getFieldPosition(table, field);
        return position == ABSENT ? 0 : (long) LONG.get(bytes, position);
    }

    long readUnsignedIntField(int table, int field) {
        int position = getFieldPosition(table, field);
        return position == ABSENT ? 0 : Integer.toUnsignedLong(readInt(position));
    }

    int getLength(int vector) {
        if (vector == ABSENT) {
            return 0;
        }
        int length = readInt(vector);
        Objects.checkFromIndexSize(vector + Integer.BYTES, length, bytes.length);
        return length;
    }

    int getChildElement(int vector, int index) {
        int position = getElementPosition(vector, index, Integer.BYTES);
        return position + readInt(position);
    }

    long readLongElement(int vector, int index) {
        return (long) LONG.get(bytes, getElementPosition(vector, index, Long.BYTES));
    }

    byte readByteElement(int vector, int index) {
        return bytes[getElementPosition(vector, index, 1)];
    }

    /** Returns a string or byte vector as a {@link Row#packSlice}. */
    long getSlice(int vector) {
        return Row.packSlice(vector + Integer.BYTES, getLength(vector));
    }

    String readString(int vector) {
        int length = getLength(vector);
        require(Utf8.isWellFormed(bytes, vector + Integer.BYTES, length), "A name or key is not valid UTF-8.");
        return new String(bytes, vector + Integer.BYTES, length, UTF_8);
    }

    /** Whether two strings or byte vectors contain the same bytes. */
    boolean hasSameBytes(int a, int b) {
        int startA = a + Integer.BYTES;
        int startB = b + Integer.BYTES;
        return a == b || Arrays.equals(bytes, startA, startA + getLength(a), bytes, startB, startB + getLength(b));
    }

    private int getFieldPosition(int table, int field) {
        if (table == ABSENT) {
            return ABSENT;
        }
        int vtable = table - readInt(table);
        int entry = 4 + 2 * field;
        int offset = entry < readShort(vtable) ? readShort(vtable + entry) : 0;
        return offset == 0 ? ABSENT : table + offset;
    }

    private int getElementPosition(int vector, int index, int width) {
        return vector + Integer.BYTES + Objects.checkIndex(index, getLength(vector)) * width;
    }

    private int readShort(int position) {
        return Short.toUnsignedInt((short) SHORT.get(bytes, position));
    }

    private int readInt(int position) {
        return (int) INT.get(bytes, position);
    }
}
