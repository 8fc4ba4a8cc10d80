package io.tablestoresync.worker.engine.concurrent;

import static java.util.concurrent.TimeUnit.SECONDS;

import com.google.common.util.concurrent.ThreadFactoryBuilder;
import java.util.concurrent.Executor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;

/** Creates daemon threads, so that none of them keeps a finished process alive. */
public final class Threads {
    static final long IDLE_TIMEOUT_SECONDS = 30;

    private Threads() {}

    public static ThreadFactory createFactory(String name) {
        return new ThreadFactoryBuilder()
                .setDaemon(true)
                .setNameFormat(name + "-%d")
                .build();
    }

    /** Idle threads exit, so the pool needs no shutdown. */
    static Executor createCachedPool(String name) {
        return new ThreadPoolExecutor(
                0, Integer.MAX_VALUE, IDLE_TIMEOUT_SECONDS, SECONDS, new SynchronousQueue<>(), createFactory(name));
    }
}
