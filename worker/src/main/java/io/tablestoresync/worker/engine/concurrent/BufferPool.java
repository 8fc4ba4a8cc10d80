package io.tablestoresync.worker.engine.concurrent;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;

/** Reuses byte arrays, which keeps pages and requests out of the garbage collector's way. */
public final class BufferPool {
    private final long mostIdleBytes;
    private final Deque<byte[]> idle = new ArrayDeque<>();
    private long idleBytes;

    public BufferPool(long mostIdleBytes) {
        this.mostIdleBytes = mostIdleBytes;
    }

    /** An array of at least this size and at most about twice that, with arbitrary contents. */
    public byte[] acquire(int size) {
        return acquire(size, size);
    }

    /** One made for the {@code usual} size will do too, so that the odd small use does not fill the pool with its own. */
    public byte[] acquire(int size, int usual) {
        long largest = 2L * roundUp(Math.max(size, usual));
        synchronized (this) {
            for (Iterator<byte[]> buffers = idle.iterator(); buffers.hasNext(); ) {
                byte[] buffer = buffers.next();
                if (buffer.length >= size && buffer.length <= largest) {
                    buffers.remove();
                    idleBytes -= buffer.length;
                    return buffer;
                }
            }
        }
        return new byte[roundUp(size)];
    }

    public synchronized void release(byte[] buffer) {
        idle.addFirst(buffer);
        idleBytes += buffer.length;
        while (idleBytes > mostIdleBytes) {
            idleBytes -= idle.removeLast().length;
        }
    }

    /** To a step of an eighth, so that buffers for similar sizes fit each other. */
    private static int roundUp(int size) {
        int step = Math.max(4096, Integer.highestOneBit(size) / 8);
        return (size / step + 1) * step;
    }
}
