package io.tablestoresync.worker.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.EdgeCaseRows;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** A seed determines the data, the emulator settings and the faults. Thread scheduling remains nondeterministic. */
@Execution(ExecutionMode.CONCURRENT)
class ChaosTest {

    static LongStream seeds() {
        long first = Long.getLong("chaos.first", 1);
        return LongStream.range(first, first + Long.getLong("chaos.runs", 6));
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void copiesTimeSeriesExactlyUnderRandomFaults(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        try (TestEnvironment environment = new TestEnvironment()) {
            List<TimeseriesRow> rows = EdgeCaseRows.generateRows(random, 100 + random.nextInt(300));
            TestEnvironment.createTimeSeriesTable(environment.source, meta -> {});
            TestEnvironment.putRows(environment.source, rows);
            TestEnvironment.setAttributes(
                    environment.source, rows.get(0).getTimeseriesKey(), Map.of("seed", "s" + seed));
            boolean rejectNonFinite = random.nextInt(4) == 0;
            environment.emulator.configure(settings -> settings.pageRows(random.nextInt(10, 80))
                    .emptyPageEvery(random.nextBoolean() ? 0 : 5)
                    .badRowsFailRequest(random.nextBoolean())
                    .refuseNonFinite(rejectNonFinite)
                    .maxMetaBatch(random.nextInt(5, 200)));
            environment.inject(new RandomFaults(new Random(random.nextLong()), random.nextDouble(0.01, 0.1)));
            SlowResponses.injectInto(environment, seed);
            int workerCount = random.nextInt(1, 3);
            TestJob job = environment
                    .createJob(
                            "workers: " + workerCount,
                            "verify: " + (random.nextInt(3) == 0),
                            "errorLimit: {unlimited: true}",
                            "retry: {attempts: 20}")
                    .withTiming(Timings.CHAOS);

            WorkerPool workerPool = new WorkerPool(job, random, workerCount);
            for (int remainingDisruptions = random.nextInt(1, 4); remainingDisruptions > 0; remainingDisruptions--) {
                long rowThreshold = environment.countRowsSent() + random.nextInt(rows.size() / 3);
                Polling.waitUntil(() -> environment.countRowsSent() >= rowThreshold || workerPool.isAnyWorkerDone());
                if (random.nextInt(4) == 0) {
                    environment.emulator.expireScanTokens();
                }
                workerPool.disruptRandomWorker();
            }
            Report report = workerPool.waitForResult();

            long rejectedCount = rejectNonFinite
                    ? rows.stream().filter(ChaosTest::hasNonFinite).count()
                    : 0;
            Comparison comparison = environment.compareTables();
            assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
            assertThat(report.rows())
                    .isEqualTo(new RowCounts(rows.size(), rows.size() - rejectedCount, 0, rejectedCount, 0, 0));
            assertThat(List.of(
                            comparison.missing(),
                            comparison.different(),
                            comparison.extra(),
                            comparison.differentSeries()))
                    .as(comparison.toString())
                    .containsExactly(rejectedCount, 0L, 0L, 0L);
            assertThat(job.listRowIssues().stream().filter(issue -> issue.kind() == RowIssue.Kind.Rejected))
                    .hasSize((int) rejectedCount);
        }
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void copiesWideTableInEachWriteModeUnderRandomFaults(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        try (WideTestEnvironment wide = new WideTestEnvironment()) {
            int rows = 100 + random.nextInt(200);
            wide.fillSource(rows);
            WideTestEnvironment.createTable(wide.target, table -> {});
            wide.environment.emulator.configure(settings -> settings.emptyPageEvery(random.nextBoolean() ? 0 : 5));
            wide.environment.inject(new RandomFaults(new Random(random.nextLong()), random.nextDouble(0.01, 0.1)));
            SlowResponses.injectInto(wide.environment, seed);
            int workerCount = random.nextInt(1, 3);
            String writeMode =
                    List.of("Upsert", "Merge", "InsertOnly", "Replace").get((int) (seed % 4));
            TestJob job = wide.createJob(
                            "workers: " + workerCount,
                            "verify: " + random.nextBoolean(),
                            "target: {writeMode: %s}".formatted(writeMode),
                            "retry: {attempts: 20}")
                    .withTiming(Timings.CHAOS);

            WorkerPool workerPool = new WorkerPool(job, random, workerCount);
            long rowThreshold = random.nextInt(rows);
            Polling.waitUntil(() -> wide.countRowsSent() >= rowThreshold || workerPool.isAnyWorkerDone());
            workerPool.disruptRandomWorker();
            Report report = workerPool.waitForResult();

            wide.assertEqualTables(report);
            assertThat(report.rows().written() + report.rows().kept())
                    .isEqualTo(report.rows().read())
                    .isEqualTo(rows);
        }
    }

    private static boolean hasNonFinite(TimeseriesRow row) {
        return row.getFields().values().stream()
                .anyMatch(value -> value.getType().name().equals("DOUBLE") && !Double.isFinite(value.asDouble()));
    }
}
