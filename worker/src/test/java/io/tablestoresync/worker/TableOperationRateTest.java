package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An instance allows 10 table-level operations per second. */
@Execution(ExecutionMode.CONCURRENT)
class TableOperationRateTest {
    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void limitsTableCreationToFivePerSecondAcrossWorkers(int workerCount) {
        createSourceTables(23);
        AtomicLong lastCreationNanos = new AtomicLong();
        environment.inject("CreateTable", call -> {
            lastCreationNanos.set(System.nanoTime());
            return Outcome.pass();
        });
        long start = System.nanoTime();

        copyWithWorkers(workerCount);

        assertThat(multiTable.listTargetTables()).hasSize(23);
        // The first request of each worker is not delayed. A slow machine only increases the duration.
        assertThat(Duration.ofNanos(lastCreationNanos.get() - start)).isGreaterThan(Duration.ofMillis(3900));
    }

    @Test
    void retriesThrottledTableOperations() {
        createSourceTables(4);
        environment.emulator.configure(settings -> settings.tableOperationsPerSecond(10));

        copyWithWorkers(2);

        environment.emulator.configure(settings -> settings.tableOperationsPerSecond(0));
        assertThat(multiTable.listTargetTables())
                .hasSize(4)
                .allMatch(table -> multiTable.areWideTablesEqual(table, table));
    }

    @Test
    void dividesConcurrentTableStartsAmongWorkers() {
        createSourceTables(6);
        Set<String> describedTables = ConcurrentHashMap.newKeySet();
        environment.inject("DescribeTable", call -> {
            if (call.getInstance().equals("source")) {
                return Outcome.pass();
            }
            describedTables.add(call.getTable());
            return Outcome.error(403, "OTSQuotaExhausted", "Too frequent table operations.");
        });

        multiTable.createWildcardJob("workers: 32").start();

        Polling.waitUntil(() -> describedTables.size() >= 2 && environment.countRequests("target/DescribeTable") > 30);
        assertThat(describedTables).containsExactlyInAnyOrder("t0", "t1");
    }

    private void createSourceTables(int tableCount) {
        IntStream.range(0, tableCount).forEach(index -> multiTable.createWideSource("t" + index, 1));
    }

    private void copyWithWorkers(int workerCount) {
        TestJob job = multiTable.createWildcardJob("workers: " + workerCount).withTiming(Timings.LONG_LEASES);
        List<WorkerHandle> workers =
                Stream.generate(job::start).limit(workerCount).toList();
        workers.forEach(worker -> assertSucceeded(worker.waitForResult()));
    }
}
