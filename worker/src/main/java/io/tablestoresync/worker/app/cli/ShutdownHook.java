package io.tablestoresync.worker.app.cli;

import com.google.common.util.concurrent.Uninterruptibles;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.function.IntSupplier;

/** Converts SIGTERM and SIGINT into a stop request, and delays JVM exit until the task has reported its result. */
final class ShutdownHook {
    /** Shorter than the default Kubernetes termination grace period of 30 s. */
    private static final Duration GRACE_PERIOD = Duration.ofSeconds(25);

    private ShutdownHook() {}

    static int runWithHook(Runnable stopAction, IntSupplier task) {
        CountDownLatch finished = new CountDownLatch(1);
        Thread hook = new Thread(() -> {
            stopAction.run();
            var unused = Uninterruptibles.awaitUninterruptibly(finished, GRACE_PERIOD);
        });
        Runtime.getRuntime().addShutdownHook(hook);
        try {
            return task.getAsInt();
        } finally {
            finished.countDown();
            removeHook(hook);
        }
    }

    private static void removeHook(Thread hook) {
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException shutdownInProgress) {
            // Shutdown is in progress. Block, so that System.exit does not override the signal's exit code.
            Uninterruptibles.sleepUninterruptibly(GRACE_PERIOD);
        }
    }
}
