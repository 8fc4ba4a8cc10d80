package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

class ServiceFaultsTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    /** The service's throttling codes. The SDK does not retry OTSCapacityUnitExhausted or OTSFlowControl. */
    static Stream<Outcome> createThrottlingErrors() {
        return Stream.of(
                Outcome.error(503, "OTSServerBusy", "Busy."),
                Outcome.error(403, "OTSCapacityUnitExhausted", "Capacity exhausted."),
                Outcome.error(429, "OTSFlowControl", "Throttled."),
                Outcome.error(403, "OTSNotEnoughCapacityUnit", "Capacity exhausted."),
                Outcome.error(503, "OTSStorageServerBusy", "Busy."),
                Outcome.error(403, "OTSOperationThrottled", "Throttled."),
                Outcome.error(403, "OTSQuotaExhausted", "Too frequent table operations."));
    }

    static Stream<Outcome> createTransientFaults() {
        return Stream.of(
                Outcome.error(503, "OTSPartitionUnavailable", "Loading."),
                Outcome.error(409, "OTSRowOperationConflict", "Conflict."),
                Outcome.error(502, "SomethingNew", "Unknown."),
                Outcome.errorAfterApplying(503, "OTSTimeout", "Timeout."),
                Outcome.errorAfterApplying(500, "OTSInternalServerError", "Internal error."),
                Outcome.applyLate(Duration.ofMillis(30)),
                Outcome.reset(),
                Outcome.resetAfterApplying(),
                Outcome.corruptBody(),
                Outcome.corruptRows(),
                Outcome.truncateBody());
    }

    @ParameterizedTest
    @MethodSource({"createThrottlingErrors", "createTransientFaults"})
    void retriesEveryOperationAfterTransientFault(Outcome fault) {
        environment.fillSource(12);
        Map<String, AtomicInteger> requestCounts = new ConcurrentHashMap<>();
        environment.inject(call -> requestCounts
                                        .computeIfAbsent(
                                                call.getInstance() + call.getOperation(), name -> new AtomicInteger())
                                        .getAndIncrement()
                                % 3
                        == 0
                ? fault
                : Outcome.pass());

        environment.assertExactCopy(environment.createJob("verify: true").run());
    }

    @Test
    void resendsRequestAfterResponseTimeout() {
        environment.fillSource(12);
        AtomicInteger putCount = new AtomicInteger();
        environment.inject(
                TestEnvironment.PUT_OPERATION,
                call -> putCount.getAndIncrement() == 0 ? Outcome.hang() : Outcome.pass());

        environment.assertExactCopy(environment
                .createJob()
                .withTiming(
                        Timings.of(Duration.ofSeconds(4), Duration.ofMinutes(1), Duration.ofMillis(500), Duration.ZERO))
                .run());
    }

    @Test
    void resendsOnlyFailedRowsOfBatch() {
        environment.fillSource(3);
        // Given these responses, the SDK's retry resends the third row, loses the second, and reports success.
        Iterator<Outcome> responses = List.of(
                        Outcome.failRows(Map.of(1, "OTSServerBusy", 2, "OTSTimeout")),
                        Outcome.error(503, "OTSServerBusy", "Busy."),
                        Outcome.failRows(Map.of(0, "OTSServerBusy")),
                        Outcome.pass())
                .iterator();
        List<List<Long>> sent = new CopyOnWriteArrayList<>();
        environment.inject(TestEnvironment.PUT_OPERATION, call -> {
            sent.add(call.getPoints().stream()
                    .map(point -> point.time() / 1_000_000 % 60)
                    .toList());
            return responses.next();
        });

        environment.assertExactCopy(environment.createJob().run());
        assertThat(sent).containsExactly(List.of(0L, 1L, 2L), List.of(1L, 2L), List.of(1L, 2L), List.of(1L));
    }

    @Test
    void recoversFromOutageLongerThanLeaseAndRetryTimeout() {
        environment.fillSource(600);
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 20);
        WorkerHandle worker = environment
                .createJob("retry: {attempts: 100}")
                .withTiming(Timings.SHORT_RETRY_TIMEOUT)
                .start();
        blocker.waitUntilBlocked();

        try (Registration outage = environment.inject(call -> Outcome.reset())) {
            Uninterruptibles.sleepUninterruptibly(
                    Timings.SHORT_RETRY_TIMEOUT.leaseDuration().plusMillis(500));
            blocker.unblock();
        }

        environment.assertExactCopy(worker.waitForResult());
    }

    @Test
    void failsAfterMaxAttemptsWithoutProgressAndResumesOnRerun() {
        environment.fillSource(12);
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 0);
        TestJob job = environment
                .createJob("retry: {attempts: 2}")
                .withTiming(Timings.createWithLongLeases(
                        Timings.SHORT_RETRY_TIMEOUT.retryTimeout(), Timings.LATE_WRITE_WINDOW));

        TestEnvironment.assertFailed(
                job.run(), "NoProgress", "2 attempts", "DataSource shanghai", "OTSPartitionUnavailable");

        blocker.unblock();
        assertThat(job.run().phase()).isEqualTo(Phase.FAILED);
        environment.assertExactCopy(
                job.withEdits("rerun: '2'").withTiming(Timings.LONG_LEASES).run());
    }

    @Test
    void failsWhenStateCannotBeSaved() {
        environment.fillSource(12);
        new RequestBlocker(environment, "BatchWriteRow", 2);
        TimingConfig defaults = Timings.LONG_LEASES;
        Duration shortTimeout = Duration.ofSeconds(2);
        // The stall timeout depends on the retry timeout and the data request timeout, so shorten both.
        TimingConfig shortStallTimeout = new TimingConfig(
                shortTimeout,
                defaults.checkpointInterval(),
                Duration.ofMillis(200),
                defaults.connectTimeout(),
                defaults.initialBackoff(),
                defaults.maxBackoff(),
                shortTimeout,
                defaults.stateTimeout(),
                defaults.creationGracePeriod(),
                defaults.tableCheckInterval(),
                defaults.stream());

        TestEnvironment.assertFailed(
                environment
                        .createJob("retry: {attempts: 1}")
                        .withTiming(shortStallTimeout)
                        .run(),
                "NoProgress",
                "BatchWriteRow");
    }

    @Test
    void restartsSplitOnExpiredTokenWithoutDoubleCounting() {
        environment.fillSource(20);
        Registration blockedSecondPage = environment.inject(
                TestEnvironment.PUT_OPERATION,
                call -> call.getRowCount() < 15 ? RequestBlocker.RETRYABLE_ERROR : Outcome.pass());
        TestJob job = environment.createJob("verify: true", "retry: {attempts: 1}");
        WorkerHandle first = job.start();
        Polling.waitUntil(() -> job.countCheckpointedRows() == 15);
        first.stop();
        blockedSecondPage.close();
        environment.emulator.expireScanTokens();

        WorkerHandle second = job.start();

        environment.assertExactCopy(second.waitForResult());
        assertThat(environment.countRowsSent(second)).isEqualTo(20);
    }

    @Test
    void failsWhenScanTokensAlwaysExpire() {
        environment.fillSource(20);
        environment.inject(TestEnvironment.SCAN_OPERATION, call -> {
            environment.emulator.expireScanTokens();
            return Outcome.pass();
        });

        TestEnvironment.assertFailed(environment.createJob().run(), "NoProgress", "page tokens");
    }

    @ParameterizedTest
    @CsvSource({"rowsPerSecond: 2000, 2000", "bytesPerSecond: 600k, 2000"})
    void appliesRateLimitAcrossWorkers(String limit, double rowsPerSecond) {
        environment.fillSource(4000);
        TestJob job = environment.createJob("workers: 2", "limits: {" + limit + "}");
        long start = System.nanoTime();

        List<WorkerHandle> workers = List.of(job.start(), job.start());

        Report report = workers.get(0).waitForResult();
        assertThat(4000 / ((System.nanoTime() - start) / 1e9)).isLessThan(1.1 * rowsPerSecond);
        environment.assertExactCopy(report);
    }

    @Test
    void limitsRequestsInFlight() {
        environment.fillSource(400);
        AtomicInteger putCount = new AtomicInteger();
        environment.inject(TestEnvironment.PUT_OPERATION, call -> {
            putCount.incrementAndGet();
            return Outcome.hang();
        });

        WorkerHandle worker =
                environment.createJob("limits: {requestsInFlight: 3}").start();

        await().during(Duration.ofMillis(500)).atMost(Duration.ofMinutes(1)).until(() -> putCount.get() == 3);
        assertThat(worker.stop().phase()).isEqualTo(Phase.SUSPENDED);
    }
}
