package io.tablestoresync.worker.engine.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;

/** The pool's threads are only recorded, so each one blocks in its first task until the test runs it. */
class FairThreadPoolStarvationTest {
    private static final int SHARED_THREAD_COUNT = 32;

    @Test
    void servesIdleQueueBeforeBlockedQueue() {
        List<Runnable> threads = new ArrayList<>();
        FairThreadPool pool = new FairThreadPool(threads::add, () -> SHARED_THREAD_COUNT);
        Executor blockedQueue = pool.createQueue();
        Executor healthyQueue = pool.createQueue();
        healthyQueue.execute(() -> {});
        for (int index = 1; index < SHARED_THREAD_COUNT; index++) {
            blockedQueue.execute(() -> {});
        }
        List<String> startOrder = new ArrayList<>();
        blockedQueue.execute(() -> startOrder.add("blocked"));
        healthyQueue.execute(() -> startOrder.add("healthy"));
        assertThat(threads).hasSize(SHARED_THREAD_COUNT);

        threads.get(0).run();

        assertThat(startOrder).containsExactly("healthy", "blocked");
    }
}
