package io.tablestoresync.worker.engine.connector;

import org.jspecify.annotations.Nullable;

/** The rows of one response. They are valid until the page is closed, which returns its memory. */
public final class Page<R extends RowBatch> implements AutoCloseable {
    /** The pool that a page's buffer and rows come from. */
    interface Memory {
        byte[] allocate(int length, int reservedBytes);

        void free(byte[] buffer);

        void release(RowBatch rows, int reservedBytes);
    }

    private final Memory memory;
    private final R rows;
    private int reservedBytes;
    private byte @Nullable [] buffer;
    private int byteCount;
    private @Nullable String nextToken;

    Page(Memory memory, int reservedBytes, R rows) {
        this.memory = memory;
        this.reservedBytes = reservedBytes;
        this.rows = rows;
    }

    public R rows() {
        return rows;
    }

    public int byteCount() {
        return byteCount;
    }

    /** Null for the last page. A page without rows is not necessarily the last. */
    public @Nullable String nextToken() {
        return nextToken;
    }

    public void setContent(int byteCount, @Nullable String nextToken) {
        this.byteCount = byteCount;
        this.nextToken = nextToken;
    }

    public byte[] allocateBuffer(int length) {
        releaseBuffer();
        byte[] allocated = memory.allocate(length, reservedBytes);
        reservedBytes = Math.max(reservedBytes, length);
        buffer = allocated;
        return allocated;
    }

    @Override
    public void close() {
        releaseBuffer();
        memory.release(rows, reservedBytes);
    }

    private void releaseBuffer() {
        if (buffer != null) {
            memory.free(buffer);
            buffer = null;
        }
    }
}
