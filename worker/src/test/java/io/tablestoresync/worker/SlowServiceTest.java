package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The default timing and response latencies of 1 s and 3 s, scaled down by a factor of 20. */
@Execution(ExecutionMode.CONCURRENT)
class SlowServiceTest {
    private static final TimingConfig SCALED_TIMING = new TimingConfig(
            Duration.ofMillis(600),
            Duration.ofMillis(100),
            Duration.ofMinutes(1),
            Duration.ofMinutes(1),
            Duration.ofMillis(2),
            Duration.ofMillis(250),
            Duration.ofMillis(1500),
            Duration.ofMillis(150),
            Duration.ZERO,
            Duration.ofMillis(1500),
            Timings.SHORT_LEASES.stream());

    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(SCALED_TIMING);

    @ParameterizedTest
    @CsvSource({"50, TIME_SERIES", "150, WIDE"})
    void copiesWithSlowResponses(long latencyMillis, TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        wide.environment.inject(call -> Outcome.delay(Duration.ofMillis(latencyMillis)));

        assertThat(pair.assertEqualTables(wide.createJob().run())).isEqualTo(10);
    }

    @Test
    void failsStageThatRestartsRepeatedly() {
        TablePair.create(wide, TableKind.TIME_SERIES, 10);
        // The task exceeds its lease, and renewals fail until the task has been aborted.
        AtomicLong outageEndNanos = new AtomicLong(System.nanoTime());
        TimingConfig timing =
                Timings.of(Duration.ofMillis(400), Duration.ofMillis(500), Duration.ofSeconds(1), Duration.ZERO);
        wide.environment.inject(call -> {
            if (call.getOperation().equals("SplitTimeseriesScanTask")) {
                outageEndNanos.set(System.nanoTime() + Duration.ofMillis(900).toNanos());
                return Outcome.delay(Duration.ofMillis(900));
            }
            return call.getTable().equals(MultiTableEnvironment.STATE_TABLE) && System.nanoTime() < outageEndNanos.get()
                    ? RequestBlocker.RETRYABLE_ERROR
                    : Outcome.pass();
        });

        TestEnvironment.assertFailed(
                wide.createJob("retry: {attempts: 2}").withTiming(timing).run(), "NoProgress");
    }
}
