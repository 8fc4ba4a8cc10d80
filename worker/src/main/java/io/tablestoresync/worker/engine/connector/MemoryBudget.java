package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.BufferPool;
import io.tablestoresync.worker.engine.concurrent.JobLimits;

/**
 * What all the tables of a worker share.
 *
 * @param lookups has memory of its own, because a page is held while its rows are looked up
 */
public record MemoryBudget(PageMemory pages, PageMemory lookups, BufferPool requests, JobLimits limits) {

    public static MemoryBudget of(JobLimits limits) {
        return new MemoryBudget(new PageMemory(48 << 20), new PageMemory(16 << 20), new BufferPool(16 << 20), limits);
    }

    public MemoryBudget forMemberTable() {
        return new MemoryBudget(pages.forOneOfMany(), lookups.forOneOfMany(), requests, limits);
    }
}
