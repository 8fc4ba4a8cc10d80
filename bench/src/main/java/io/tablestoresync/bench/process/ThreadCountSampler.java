package io.tablestoresync.bench.process;

import java.io.IOException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;

/** Polls the thread count of a process in the background, because Linux does not record its peak. */
public final class ThreadCountSampler implements AutoCloseable {
    private static final long INTERVAL_MILLIS = 20;

    private final FutureTask<Long> peakCount;
    private volatile boolean stopped;

    public ThreadCountSampler(long pid) {
        peakCount = new FutureTask<>(() -> sampleUntilStopped(pid));
        new Thread(peakCount, "thread-count-sampler").start();
    }

    /** Stops sampling. Fails if any sample failed. */
    public long stopAndGetPeak() throws IOException, InterruptedException {
        close();
        try {
            return peakCount.get();
        } catch (ExecutionException e) {
            throw new IOException("cannot sample the thread count: " + e.getCause(), e);
        }
    }

    @Override
    public void close() {
        stopped = true;
    }

    private long sampleUntilStopped(long pid) throws IOException, InterruptedException {
        long peak = 0;
        do {
            peak = Math.max(peak, ProcessStatus.read(pid).threadCount());
            Thread.sleep(INTERVAL_MILLIS);
        } while (!stopped);
        return peak;
    }
}
