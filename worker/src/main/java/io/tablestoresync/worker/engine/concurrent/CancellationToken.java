package io.tablestoresync.worker.engine.concurrent;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Signals that work must stop. It can also expire at a deadline, so that work under a lease stops even if the thread
 * that renews the lease is stalled. Cancellation is final.
 */
public final class CancellationToken {
    private final CountDownLatch cancelled = new CountDownLatch(1);
    private final Set<Runnable> abortActions = ConcurrentHashMap.newKeySet();
    private final AtomicReference<@Nullable Throwable> failure = new AtomicReference<>();
    private volatile boolean aborted;
    private volatile @Nullable Deadline deadline;

    /** Also aborts requests in flight. */
    public void cancel() {
        aborted = true;
        drain();
        abortActions.forEach(Runnable::run);
    }

    /** Like {@link #cancel}, but lets requests in flight complete, so that their outcome is known. */
    public void drain() {
        cancelled.countDown();
    }

    /** Whether a request may have been aborted after it was sent. */
    public boolean isAborted() {
        return aborted;
    }

    /** Cancels because a part of the work failed. The first cause is kept. */
    public void fail(Throwable cause) {
        if (cause instanceof CompletionException && cause.getCause() != null) {
            fail(cause.getCause());
        } else if (cause instanceof CancellationException || isCancelled()) {
            drain();
        } else {
            failure.compareAndSet(null, cause);
            cancel();
        }
    }

    public @Nullable Throwable getFailure() {
        return failure.get();
    }

    /** Starts a part of the work. Its failure cancels this token, so that queued parts do not start. */
    public <T> CompletableFuture<T> supplyAsync(Supplier<T> part, Executor executor) {
        Supplier<T> guarded = () -> {
            try {
                throwIfCancelled();
                return part.get();
            } catch (RuntimeException e) {
                fail(e);
                throw e;
            }
        };
        return CompletableFuture.supplyAsync(guarded, executor);
    }

    /** Has no effect once the previous deadline has passed. */
    public void expireAt(Deadline next) {
        if (!isCancelled()) {
            deadline = next;
        }
    }

    public boolean hasExpired() {
        Deadline current = deadline;
        return current != null && current.hasPassed();
    }

    public boolean isCancelled() {
        if (cancelled.getCount() > 0 && hasExpired()) {
            cancel();
        }
        return cancelled.getCount() == 0;
    }

    public void throwIfCancelled() {
        if (isCancelled()) {
            throw new CancellationException();
        }
    }

    public void sleep(Duration duration) {
        if (Uninterruptibles.awaitUninterruptibly(cancelled, duration) || isCancelled()) {
            throw new CancellationException();
        }
    }

    /** Cancellation ends the wait, but does not cancel {@code shared}. */
    public <T> T await(CompletableFuture<T> shared) {
        CompletableFuture<T> own = shared.copy();
        try {
            return runAbortable(() -> own.cancel(false), own::join);
        } catch (CompletionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : e;
        }
    }

    /** Runs {@code action}, and calls {@code abort} if {@link #cancel} is called meanwhile. */
    public <T> T runAbortable(Runnable abort, Supplier<T> action) {
        abortActions.add(abort);
        try {
            throwIfCancelled();
            return action.get();
        } finally {
            abortActions.remove(abort);
        }
    }
}
