package io.tablestoresync.worker.engine.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** The pool's threads are only recorded, so each one blocks in its first task until the test runs it. */
class FairThreadPoolTest {
    private record Task(int queueIndex, int taskIndex) {}

    private final List<Runnable> threads = new ArrayList<>();
    private final List<Task> completedTasks = new ArrayList<>();
    private final FairThreadPool pool = new FairThreadPool(threads::add, () -> 4);

    @Test
    void limitsOneQueueToItsShare() {
        submitTasks(0, 10);
        assertThat(threads).hasSize(4);

        List.copyOf(threads).forEach(Runnable::run);

        assertThat(threads).hasSize(4);
        assertThat(completedTasks).extracting(Task::taskIndex).containsExactly(0, 4, 5, 6, 7, 8, 9, 1, 2, 3);
    }

    @Test
    void reusesShareAfterTasksComplete() {
        Executor queue = submitTasks(0, 4);
        List.copyOf(threads).forEach(Runnable::run);
        threads.clear();

        IntStream.range(0, 10).forEach(index -> queue.execute(() -> {}));

        assertThat(threads).hasSize(4);
    }

    @Test
    void servesManyQueuesRoundRobinWithBoundedThreads() {
        IntStream.range(0, 1000).forEach(queueIndex -> submitTasks(queueIndex, 3));
        assertThat(threads).hasSize(64);

        List.copyOf(threads).forEach(Runnable::run);

        assertThat(threads).hasSize(64);
        assertThat(Set.copyOf(completedTasks)).hasSize(3000).hasSameSizeAs(completedTasks);
        // These queues were created when no thread was free.
        assertThat(completedTasks.stream()
                        .filter(task -> task.queueIndex() >= 64)
                        .toList())
                .isSortedAccordingTo(Comparator.comparingInt(Task::taskIndex).thenComparingInt(Task::queueIndex));
    }

    @Test
    void servesNewQueueWhileOthersBlock() {
        IntStream.range(0, 30).forEach(queueIndex -> submitTasks(queueIndex, 100));
        int blockedThreadCount = threads.size();

        submitTasks(30, 2);

        assertThat(threads).hasSize(blockedThreadCount + 1);
        threads.get(blockedThreadCount).run();
        assertThat(completedTasks).containsExactly(new Task(30, 0), new Task(30, 1));
    }

    private Executor submitTasks(int queueIndex, int taskCount) {
        Executor queue = pool.createQueue();
        IntStream.range(0, taskCount)
                .forEach(taskIndex -> queue.execute(() -> completedTasks.add(new Task(queueIndex, taskIndex))));
        return queue;
    }
}
