package io.tablestoresync.e2e;

import static org.awaitility.Awaitility.await;

import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.Callable;
import java.util.function.Predicate;
import org.awaitility.core.ConditionFactory;
import org.awaitility.core.ThrowingRunnable;

/** Polls conditions that cannot be watched. */
final class Polling {
    /**
     * The timeout of each wait. On a busy node a worker may lose its lease twice, and each takeover is followed by a
     * replay two minutes later. The kubelet also takes up to two minutes to refresh a Secret.
     */
    static final Duration TIMEOUT = Duration.ofMinutes(8);

    private Polling() {}

    static <T> T waitUntil(Callable<T> supplier, Predicate<T> predicate) {
        return createPoller().until(supplier, predicate);
    }

    static void waitUntil(Callable<Boolean> condition) {
        createPoller().until(condition);
    }

    static void waitUntilAsserted(ThrowingRunnable assertions) {
        createPoller().untilAsserted(assertions);
    }

    static void waitUntilAfter(Instant time) {
        waitUntil(Instant::now, time::isBefore);
    }

    /** Waits for and returns a whole second that is after all earlier writes and before all later ones. */
    static Instant waitForNextSecond() {
        Instant second = Instant.now().truncatedTo(ChronoUnit.SECONDS).plusSeconds(1);
        waitUntilAfter(second);
        return second;
    }

    private static ConditionFactory createPoller() {
        return await().atMost(TIMEOUT)
                .dontCatchUncaughtExceptions()
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofSeconds(1));
    }
}
