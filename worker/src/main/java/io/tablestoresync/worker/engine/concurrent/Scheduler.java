package io.tablestoresync.worker.engine.concurrent;

import java.util.concurrent.Executor;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.TimeUnit;

/** A worker's timer and thread pools. The thread count does not depend on the number of tables or shards. */
public final class Scheduler {
    private static final int MAX_TASK_THREADS_PER_TABLE = 48;
    private static final int MAX_CONTROL_THREADS = 24;

    private final ScheduledExecutorService timer;
    private final Executor controlQueue;
    private final FairThreadPool taskPool;
    private final Executor taskQueue;

    private Scheduler(ScheduledExecutorService timer, Executor controlQueue, FairThreadPool taskPool) {
        this.timer = timer;
        this.controlQueue = controlQueue;
        this.taskPool = taskPool;
        this.taskQueue = taskPool.createQueue();
    }

    public static Scheduler create() {
        var timer = new ScheduledThreadPoolExecutor(1, Threads.createFactory("timer"));
        timer.setRemoveOnCancelPolicy(true);
        timer.setKeepAliveTime(Threads.IDLE_TIMEOUT_SECONDS, TimeUnit.SECONDS);
        timer.allowCoreThreadTimeOut(true);
        var controlPool = new FairThreadPool(Threads.createCachedPool("control"), () -> MAX_CONTROL_THREADS);
        var taskPool = new FairThreadPool(Threads.createCachedPool("task"), () -> MAX_TASK_THREADS_PER_TABLE);
        return new Scheduler(timer, controlPool.createQueue(), taskPool);
    }

    /** The same threads, for one table of many. */
    public Scheduler withOwnQueue() {
        return new Scheduler(timer, controlQueue, taskPool);
    }

    /** For steps that read or write the tables, and may block while they retry. */
    public RepeatingTask createTask(RepeatingTask.Step step) {
        return new RepeatingTask(taskQueue, timer, step);
    }

    /** For steps that renew leases. They have their own threads, so that blocked tasks cannot delay a renewal. */
    public RepeatingTask createControlTask(RepeatingTask.Step step) {
        return new RepeatingTask(controlQueue, timer, step);
    }
}
