package io.tablestoresync.emulator.service;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

/** The state that paged reads share across requests. */
public final class PagingState {
    private final AtomicLong pageCount = new AtomicLong();
    private final AtomicInteger scanTokenGeneration = new AtomicInteger();

    boolean isNextPageEmpty(int emptyPageEvery) {
        return emptyPageEvery > 0 && pageCount.incrementAndGet() % emptyPageEvery == 0;
    }

    public int getScanTokenGeneration() {
        return scanTokenGeneration.get();
    }

    public void expireScanTokens() {
        scanTokenGeneration.incrementAndGet();
    }
}
