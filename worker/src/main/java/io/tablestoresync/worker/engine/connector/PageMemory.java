package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.BufferPool;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.ResizableSemaphore;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;

/** Bounds the memory of open pages. A reader blocks here until earlier pages are closed, which is the backpressure. */
public final class PageMemory implements Page.Memory {
    public static final int TARGET_PAGE_BYTES = 2 << 20;
    private static final int MIN_RESERVED_BYTES = 64 << 10;

    /** Each pooled batch retains the row index of its largest page, which the budget does not count. */
    private static final int MAX_POOLED_BATCHES = 32;

    private final ResizableSemaphore budget;
    private final BufferPool buffers;
    private final Map<Class<?>, Queue<RowBatch>> batchPools;
    private final AtomicInteger openPageCount = new AtomicInteger();

    /** Rises to the size of a larger page at once, and decays slowly. */
    private final AtomicInteger expectedBytes;

    /** Pages that are larger than expected can take up to twice {@code budgetBytes}. */
    public PageMemory(int budgetBytes) {
        budget = new ResizableSemaphore(budgetBytes);
        buffers = new BufferPool(budgetBytes);
        batchPools = new ConcurrentHashMap<>();
        expectedBytes = new AtomicInteger(TARGET_PAGE_BYTES);
    }

    private PageMemory(PageMemory shared) {
        budget = shared.budget;
        buffers = shared.buffers;
        batchPools = shared.batchPools;
        expectedBytes = shared.expectedBytes;
    }

    /** The same budget, of which this table gets one page even while blocked tables hold all of it. */
    PageMemory forMemberTable() {
        return new PageMemory(this);
    }

    public <R extends RowBatch> Page<R> reserve(
            Class<R> type, Supplier<R> batchFactory, int minBytes, CancellationToken cancellation) {
        int reservedBytes = Math.max(minBytes, expectedBytes.get());
        budget.acquire(reservedBytes, () -> openPageCount.get() == 0, cancellation);
        openPageCount.incrementAndGet();
        RowBatch pooled = getBatchPool(type).poll();
        return new Page<>(this, reservedBytes, pooled == null ? batchFactory.get() : type.cast(pooled));
    }

    @Override
    public byte[] allocate(int length, int reservedBytes) {
        expectedBytes.updateAndGet(
                expected -> Math.max(Math.max(length, MIN_RESERVED_BYTES), expected - expected / 16));
        if (length > reservedBytes && !budget.tryOverdraw(length - reservedBytes)) {
            throw new ResponseTooLargeException(length);
        }
        return buffers.acquire(length, reservedBytes);
    }

    @Override
    public void free(byte[] buffer) {
        buffers.release(buffer);
    }

    @Override
    public void release(RowBatch rows, int reservedBytes) {
        rows.clear();
        getBatchPool(rows.getClass()).offer(rows);
        openPageCount.decrementAndGet();
        budget.release(reservedBytes);
    }

    private Queue<RowBatch> getBatchPool(Class<?> type) {
        return batchPools.computeIfAbsent(type, key -> new ArrayBlockingQueue<>(MAX_POOLED_BATCHES));
    }
}
