package io.tablestoresync.worker.engine.concurrent;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A first-come, first-served semaphore whose capacity can change and whose waiters can be cancelled. */
public final class ResizableSemaphore {
    private static final long CANCELLATION_POLL_NANOS = Duration.ofMillis(50).toNanos();

    private final Deque<Thread> waiting = new ArrayDeque<>();
    private long capacity;
    private long used;

    public ResizableSemaphore(long capacity) {
        this.capacity = capacity;
    }

    /** An amount above the whole capacity is let in alone. */
    public void acquire(long amount, CancellationToken cancellation) {
        acquire(amount, () -> false, cancellation);
    }

    /** A waiter that is {@code starved} does not wait for its turn, but overdraws if it can. */
    public void acquire(long amount, BooleanSupplier starved, CancellationToken cancellation) {
        Thread self = Thread.currentThread();
        synchronized (this) {
            if (waiting.isEmpty() && take(amount)) {
                return;
            }
            waiting.add(self);
        }
        try {
            while (!takeInTurn(self, amount) && !(starved.getAsBoolean() && tryOverdraw(amount))) {
                cancellation.throwIfCancelled();
                LockSupport.parkNanos(CANCELLATION_POLL_NANOS);
            }
        } finally {
            synchronized (this) {
                waiting.remove(self);
                wakeNext();
            }
        }
    }

    /** Takes more without waiting, unless that would use over twice the capacity. */
    public synchronized boolean tryOverdraw(long amount) {
        if (used + amount > 2 * capacity) {
            return false;
        }
        used += amount;
        return true;
    }

    public synchronized void release(long amount) {
        used -= amount;
        wakeNext();
    }

    public synchronized void resize(long capacity) {
        this.capacity = capacity;
        wakeNext();
    }

    private synchronized boolean takeInTurn(Thread self, long amount) {
        return self.equals(waiting.peek()) && take(amount);
    }

    private boolean take(long amount) {
        if (used > 0 && used + amount > capacity) {
            return false;
        }
        used += amount;
        return true;
    }

    private void wakeNext() {
        if (used < capacity) {
            LockSupport.unpark(waiting.peek());
        }
    }
}
