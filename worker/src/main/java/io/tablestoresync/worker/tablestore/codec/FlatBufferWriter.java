package io.tablestoresync.worker.tablestore.codec;

import io.tablestoresync.worker.engine.concurrent.BufferPool;
import java.nio.ByteBuffer;

/**
 * Builds a FlatBuffer. Like the library's builder, it grows backwards and identifies objects by their offset from the
 * end. It writes each table at once against a prebuilt vtable, which is several times faster. All data is aligned as
 * the FlatBuffers verifier requires.
 */
final class FlatBufferWriter implements AutoCloseable {
    private final BufferPool pool;
    private byte[] bytes;

    /** Always a multiple of 4. */
    private int size;

    FlatBufferWriter(BufferPool pool, int expectedSize) {
        this.pool = pool;
        this.bytes = pool.acquire(expectedSize);
    }

    /** Adds a vtable for tables of {@code tableSize} bytes. A position of 0 marks an absent field. */
    int addVtable(int tableSize, int... positions) {
        int length = 4 + 2 * positions.length;
        int vtable = allocate((length + 3) & ~3);
        putInt(vtable, 0, length | tableSize << 16);
        for (int i = 0; i < positions.length; i += 2) {
            putInt(vtable, 4 + 2 * i, positions[i] | (i + 1 < positions.length ? positions[i + 1] << 16 : 0));
        }
        return vtable;
    }

    int addTable(int vtable, int tableSize) {
        int table = allocate(tableSize);
        putInt(table, 0, vtable - table);
        return table;
    }

    /** Adds a vector whose elements start at position 4. */
    int addVector(int count, int elementSize) {
        int vector = allocate(4 + count * elementSize);
        putInt(vector, 0, count);
        return vector;
    }

    /** Adds a zero-padded byte vector, with space for a terminating zero if {@code isString}. */
    int addByteVector(int count, boolean isString) {
        int padded = (count + (isString ? 4 : 3)) & ~3;
        int vector = allocate(4 + padded);
        putInt(vector, padded, 0);
        putInt(vector, 0, count);
        return vector;
    }

    int addBytes(byte[] source, int from, int length, boolean isString) {
        int vector = addByteVector(length, isString);
        System.arraycopy(source, from, bytes, bytes.length - vector + 4, length);
        return vector;
    }

    int addString(byte[] text) {
        return addBytes(text, 0, text.length, true);
    }

    /** Aligns the end of the next object to 8 bytes, and therefore its trailing 8-byte values. */
    void alignTo8() {
        if ((size & 4) != 0) {
            putInt(allocate(4), 0, 0);
        }
    }

    void putByte(int object, int position, byte value) {
        bytes[bytes.length - object + position] = value;
    }

    void putInt(int object, int position, int value) {
        Bytes.putInt(bytes, bytes.length - object + position, value);
    }

    void putLong(int object, int position, long value) {
        Bytes.putLong(bytes, bytes.length - object + position, value);
    }

    void putReference(int object, int position, int target) {
        putInt(object, position, object - position - target);
    }

    /** The result is valid until {@link #close}. */
    ByteBuffer finish(int root) {
        alignTo8();
        int header = allocate(8);
        putInt(header, 4, 0);
        putReference(header, 0, root);
        return ByteBuffer.wrap(bytes, bytes.length - size, size);
    }

    private int allocate(int length) {
        if (length > bytes.length - size) {
            grow(length);
        }
        size += length;
        return size;
    }

    private void grow(int length) {
        byte[] larger = pool.acquire(Math.max(2 * bytes.length, size + length + 4096));
        System.arraycopy(bytes, bytes.length - size, larger, larger.length - size, size);
        pool.release(bytes);
        bytes = larger;
    }

    @Override
    public void close() {
        pool.release(bytes);
    }
}
