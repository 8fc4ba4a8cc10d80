package io.tablestoresync.worker.engine.concurrent;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tablestoresync.worker.fixture.Polling;
import java.time.Duration;
import java.util.concurrent.Executor;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ConcurrencyLimitTest {
    private final AtomicInteger currentLimit = new AtomicInteger();
    private final ConcurrencyLimit limit = new ConcurrencyLimit(currentLimit::set);

    @Test
    void halvesOncePerThrottlingBurstAndRecovers() {
        long generation = limit.getGeneration();
        IntStream.range(0, 10).forEach(request -> limit.recordThrottled(generation));
        assertThat(currentLimit).hasValue(ConcurrencyLimit.INITIAL_LIMIT / 2);

        IntStream.range(0, 10).forEach(request -> limit.recordThrottled(limit.getGeneration()));
        assertThat(currentLimit).hasValue(1);

        recordResponses(300, inFlight -> 20_000_000);
        assertThat(currentLimit.get()).isGreaterThan(ConcurrencyLimit.INITIAL_LIMIT);
    }

    @Test
    void growsWhileLatencyIsConstant() {
        recordResponses(3000, inFlight -> 200_000_000);

        assertThat(currentLimit).hasValue(ConcurrencyLimit.MAX_LIMIT);
    }

    @Test
    void staysLowWhenLatencyGrowsWithConcurrency() {
        recordResponses(100_000, inFlight -> 1_000_000L * inFlight);

        assertThat(currentLimit.get()).isLessThan(3 * ConcurrencyLimit.INITIAL_LIMIT);
    }

    @Test
    void staysLowWhenLatencyIsNegligible() {
        recordResponses(100_000, inFlight -> 10_000);

        assertThat(currentLimit).hasValue(ConcurrencyLimit.INITIAL_LIMIT);
    }

    @Test
    void limitsRequestsInFlight() {
        RequestThrottle throttle = new RequestThrottle("test", new ResizableSemaphore(Long.MAX_VALUE));
        CancellationToken cancellation = new CancellationToken();
        IntStream.range(0, 2)
                .forEach(request -> throttle.send(cancellation, onThrottled -> {
                    onThrottled.run();
                    return request;
                }));
        AtomicInteger inFlightCount = new AtomicInteger();
        AtomicBoolean released = new AtomicBoolean();
        Executor requests = Executors.newCachedThreadPool(Threads.createFactory("request"));

        IntStream.range(0, 20)
                .forEach(request -> requests.execute(() -> throttle.send(cancellation, onThrottled -> {
                    inFlightCount.incrementAndGet();
                    Polling.waitUntil(released::get);
                    return request;
                })));

        await().during(Duration.ofMillis(200))
                .atMost(Duration.ofMinutes(1))
                .until(() -> inFlightCount.get() == ConcurrencyLimit.INITIAL_LIMIT / 4);
        released.set(true);
    }

    private void recordResponses(int requests, IntToLongFunction latency) {
        IntStream.range(0, requests).forEach(request -> limit.recordSuccess(latency.applyAsLong(currentLimit.get())));
    }
}
