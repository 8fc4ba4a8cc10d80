package io.tablestoresync.worker.engine.concurrent;

import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Function;

/** Limits the concurrent data requests to one instance, and provides the threads that send them. */
public final class RequestThrottle {
    private final ResizableSemaphore instancePermits;
    private final ResizableSemaphore jobPermits;
    private final ConcurrencyLimit limit;
    private final LongAdder throttledCount;
    private final FairThreadPool threads;
    private final Executor executor;

    /** {@code jobPermits} is shared with the job's other instance. */
    public RequestThrottle(String name, ResizableSemaphore jobPermits) {
        this.jobPermits = jobPermits;
        instancePermits = new ResizableSemaphore(1);
        limit = new ConcurrencyLimit(instancePermits::resize);
        throttledCount = new LongAdder();
        threads = new FairThreadPool(Threads.createCachedPool(name), limit::getLimit);
        executor = threads.createQueue();
    }

    private RequestThrottle(RequestThrottle shared) {
        jobPermits = shared.jobPermits;
        instancePermits = shared.instancePermits;
        limit = shared.limit;
        throttledCount = shared.throttledCount;
        threads = shared.threads;
        executor = threads.createQueue();
    }

    /** The same limits with a separate queue, so that one table's retries do not delay the others. */
    public RequestThrottle withOwnQueue() {
        return new RequestThrottle(this);
    }

    public Executor getExecutor() {
        return executor;
    }

    /** Waits for a permit, then runs {@code request}, which calls its argument if the instance throttled it. */
    public <T> T send(CancellationToken cancellation, Function<Runnable, T> request) {
        instancePermits.acquire(1, cancellation);
        try {
            jobPermits.acquire(1, cancellation);
            try {
                long generation = limit.getGeneration();
                long startNanos = System.nanoTime();
                T result = request.apply(() -> {
                    throttledCount.increment();
                    limit.recordThrottled(generation);
                });
                if (generation == limit.getGeneration()) {
                    limit.recordSuccess(System.nanoTime() - startNanos);
                }
                return result;
            } finally {
                jobPermits.release(1);
            }
        } finally {
            instancePermits.release(1);
        }
    }

    public long getThrottledCount() {
        return throttledCount.sum();
    }
}
