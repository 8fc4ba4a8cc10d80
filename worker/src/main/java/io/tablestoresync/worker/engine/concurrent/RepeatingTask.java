package io.tablestoresync.worker.engine.concurrent;

import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Runs a step repeatedly, never concurrently with itself. It holds no thread between steps. */
public final class RepeatingTask {
    public static final Optional<Duration> DONE = Optional.empty();
    public static final Optional<Duration> AGAIN = Optional.of(Duration.ZERO);

    public interface Step {
        /** Returns the delay before the next step, or {@link #DONE}. A signal shortens the delay. */
        Optional<Duration> run();
    }

    private final Executor executor;
    private final ScheduledExecutorService timer;
    private final Step step;
    private @Nullable Future<?> timeout;

    /** True while a step is queued or running, and after the last one. */
    private boolean active;

    private boolean signalled;

    RepeatingTask(Executor executor, ScheduledExecutorService timer, Step step) {
        this.executor = executor;
        this.timer = timer;
        this.step = step;
    }

    /** Runs a step as soon as possible. The first call starts the task. {@code step} must not throw. */
    public synchronized void signal() {
        signalled = true;
        if (!active) {
            active = true;
            if (timeout != null) {
                timeout.cancel(false);
            }
            executor.execute(this::runStep);
        }
    }

    private void runStep() {
        synchronized (this) {
            signalled = false;
        }
        step.run().ifPresent(this::signalAfter);
    }

    /** Schedules the next step. Other classes may call it only to start the task, in place of {@link #signal}. */
    public synchronized void signalAfter(Duration delay) {
        active = false;
        if (signalled || delay.isZero()) {
            signal();
        } else {
            timeout = timer.schedule(this::signal, delay.toNanos(), TimeUnit.NANOSECONDS);
        }
    }
}
