package io.tablestoresync.worker.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

@Execution(ExecutionMode.CONCURRENT)
class MultiTableChaosTest {
    private static final String SOURCE_TABLE_KEY =
            "fields: [{name: shard, value: '${table}', role: Key, tables: ['t_*']}]";

    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    static LongStream seeds() {
        return ChaosTest.seeds().limit(Long.getLong("chaos.runs", 2));
    }

    /** Odd seeds run the job as an invocation of a schedule. */
    @ParameterizedTest
    @MethodSource("seeds")
    void mergesWithReplaceWithoutRowLossUnderRandomFaults(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        multiTable.createWideSource("t_old", 5);
        WideTestEnvironment.assertSucceeded(multiTable
                .createWildcardJob("target: {table: t}", SOURCE_TABLE_KEY)
                .withName("old")
                .run());
        multiTable.dropSourceTable("t_old");
        int mergedRowCount = 0;
        for (int index = 0; index < 4; index++) {
            int rowCount = index < 3 && random.nextInt(3) == 0 ? 0 : random.nextInt(1, 60);
            multiTable.createWideSource("t_" + index, rowCount);
            mergedRowCount += rowCount;
        }
        multiTable.createTimeSeriesSource("cpu", 60);
        multiTable.clearWriteRequests();
        multiTable.environment.emulator.configure(settings -> settings.pageRows(15));
        multiTable.environment.inject(new RandomFaults(new Random(random.nextLong()), random.nextDouble(0.01, 0.06)));
        SlowResponses.injectInto(multiTable.environment, seed);
        int workerCount = random.nextInt(1, 3);
        TestJob job = multiTable
                .createWildcardJob(
                        "mode: Full",
                        "target: {writeMode: Replace, rename: [{from: '_.$', to: ''}]}",
                        SOURCE_TABLE_KEY,
                        "workers: " + workerCount,
                        "retry: {attempts: 20}")
                .withTiming(Timings.CHAOS);

        WorkerPool workerPool =
                new WorkerPool(seed % 2 == 0 ? job : job.withSchedule("0 * * * *", null), random, workerCount);
        for (int disruption = 0; disruption < 2; disruption++) {
            int writeThreshold = multiTable.listWriteRequests().size() + random.nextInt(50);
            Polling.waitUntil(
                    () -> multiTable.listWriteRequests().size() >= writeThreshold || workerPool.isAnyWorkerDone());
            workerPool.disruptRandomWorker();
        }

        assertThat(WideTestEnvironment.assertSucceeded(workerPool.waitForResult())
                        .rows()
                        .written())
                .isEqualTo(mergedRowCount + 60);
        assertThat(multiTable.countTargetRows("t")).isEqualTo(mergedRowCount);
        assertThat(multiTable.areTimeSeriesTablesEqual("cpu", "cpu")).isTrue();
    }
}
