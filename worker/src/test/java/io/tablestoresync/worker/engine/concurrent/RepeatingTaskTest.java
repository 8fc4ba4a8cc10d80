package io.tablestoresync.worker.engine.concurrent;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;

/** No test reaches the end of {@link #UNTIL_SIGNAL}, so only a signal can start the step after it. */
class RepeatingTaskTest {
    private static final Optional<Duration> UNTIL_SIGNAL = Optional.of(Duration.ofDays(1));

    private final Scheduler scheduler = Scheduler.create();
    private final Semaphore startedSteps = new Semaphore(0);

    @Test
    void neverRunsStepsConcurrently() {
        AtomicInteger runningCount = new AtomicInteger();
        AtomicInteger maxRunningCount = new AtomicInteger();
        RepeatingTask task = scheduler.createTask(() -> {
            maxRunningCount.accumulateAndGet(runningCount.incrementAndGet(), Math::max);
            startedSteps.release();
            Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(1));
            runningCount.decrementAndGet();
            return UNTIL_SIGNAL;
        });

        while (startedSteps.availablePermits() < 100) {
            task.signal();
        }

        assertThat(maxRunningCount).hasValue(1);
    }

    @Test
    void runsAgainAfterSignalDuringStep() throws InterruptedException {
        Semaphore stepEnds = new Semaphore(0);
        RepeatingTask task = scheduler.createTask(() -> {
            startedSteps.release();
            stepEnds.acquireUninterruptibly();
            return UNTIL_SIGNAL;
        });
        task.signal();
        assertStepStarts();

        task.signal();
        stepEnds.release(2);

        assertStepStarts();
    }

    @Test
    void shortensDelayOnSignal() throws InterruptedException {
        RepeatingTask task = scheduler.createControlTask(() -> {
            startedSteps.release();
            return RepeatingTask.DONE;
        });
        task.signalAfter(UNTIL_SIGNAL.orElseThrow());
        assertThat(startedSteps.availablePermits()).isZero();

        task.signal();

        assertStepStarts();
    }

    @Test
    void repeatsWithoutSignalAfterReturnedDelay() throws InterruptedException {
        var results = List.of(RepeatingTask.AGAIN, Optional.of(Duration.ofMillis(1)), RepeatingTask.DONE)
                .iterator();
        scheduler
                .createTask(() -> {
                    startedSteps.release();
                    return results.next();
                })
                .signal();

        assertStepStarts();
        assertStepStarts();
        assertStepStarts();
    }

    private void assertStepStarts() throws InterruptedException {
        assertThat(startedSteps.tryAcquire(1, TimeUnit.MINUTES))
                .as("a step has started")
                .isTrue();
    }
}
