package io.tablestoresync.worker.engine.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class BufferPoolTest {
    private static final int PAGE = 1 << 20;

    private final BufferPool pool = new BufferPool(2 * PAGE);

    @Test
    void aLargeBufferServesASmallUseOnlyWhereLargeOnesAreUsual() {
        byte[] page = pool.acquire(PAGE);
        pool.release(page);

        assertThat(pool.acquire(100).length).isBetween(100, PAGE / 16);
        assertThat(pool.acquire(100, PAGE) == page).isTrue();
    }

    @Test
    void theOldestBuffersGoWhenTooManyAreIdle() {
        byte[] older = pool.acquire(PAGE);
        byte[] newer = pool.acquire(PAGE);
        pool.release(older);
        pool.release(newer);

        assertThat(pool.acquire(PAGE) == newer).isTrue();
        assertThat(pool.acquire(PAGE) == older).isFalse();
    }
}
