package io.tablestoresync.worker.engine.concurrent;

import java.util.ArrayDeque;
import java.util.LinkedHashSet;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.IntSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A bounded thread pool that serves its queues, one for each table, round-robin. Half of the threads are reserved for
 * queues with no running task, so tables that block in retries do not starve the others.
 */
final class FairThreadPool {
    private static final int MIN_POOL_SIZE = 64;

    private record Assignment(TaskQueue queue, Runnable task) {}

    private final Executor threads;
    private final IntSupplier maxThreadsPerQueue;
    private final Set<TaskQueue> nonEmptyQueues = new LinkedHashSet<>();
    private int runningCount;

    /** {@code threads} must start each task at once. */
    FairThreadPool(Executor threads, IntSupplier maxThreadsPerQueue) {
        this.threads = threads;
        this.maxThreadsPerQueue = maxThreadsPerQueue;
    }

    /** Tasks of one queue start in submission order, and must not throw. */
    Executor createQueue() {
        return new TaskQueue();
    }

    private void runTasks(Assignment first) {
        for (Assignment current = first; current != null; current = completeAndAssign(current)) {
            current.task().run();
        }
    }

    private synchronized @Nullable Assignment completeAndAssign(Assignment completed) {
        completed.queue().runningCount--;
        runningCount--;
        return assignNext();
    }

    private @Nullable Assignment assignNext() {
        int queueLimit = maxThreadsPerQueue.getAsInt();
        int poolSize = Math.max(MIN_POOL_SIZE, 2 * queueLimit);
        if (runningCount >= poolSize) {
            return null;
        }
        // A queue with no running task comes first, because it has no completion of its own to wait for.
        TaskQueue firstBelowLimit = null;
        for (TaskQueue queue : nonEmptyQueues) {
            if (queue.runningCount == 0) {
                return assign(queue);
            }
            if (firstBelowLimit == null && queue.runningCount < queueLimit) {
                firstBelowLimit = queue;
            }
        }
        return firstBelowLimit != null && runningCount < poolSize / 2 ? assign(firstBelowLimit) : null;
    }

    private Assignment assign(TaskQueue queue) {
        Assignment assignment = new Assignment(queue, queue.tasks.remove());
        nonEmptyQueues.remove(queue);
        if (!queue.tasks.isEmpty()) {
            nonEmptyQueues.add(queue);
        }
        queue.runningCount++;
        runningCount++;
        return assignment;
    }

    private final class TaskQueue implements Executor {
        private final Queue<Runnable> tasks = new ArrayDeque<>(2);
        private int runningCount;

        @Override
        public void execute(Runnable task) {
            Assignment assignment;
            synchronized (FairThreadPool.this) {
                tasks.add(task);
                nonEmptyQueues.add(this);
                assignment = assignNext();
            }
            if (assignment != null) {
                threads.execute(() -> runTasks(assignment));
            }
        }
    }
}
