package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;
import java.util.stream.Stream;

/** Throughput by worker count. The emulator limits each worker's rate, so that CPU is not the bottleneck. */
final class ScalingSuite implements Suite {
    private static final int ROWS_PER_SECOND_EACH = 20_000;
    private static final List<Integer> WORKERS = List.of(1, 2, 4);

    @Override
    public List<Scenario> getScenarios(long rows) {
        return WORKERS.stream().map(workers -> createScenario(rows, workers)).toList();
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        List<Scenario> copies = getScenarios(results.rows());
        return Stream.concat(
                        copies.stream().skip(1).map(copy -> computeScalingEfficiency(results, copy, copies.get(0))),
                        copies.stream().map(copy -> SummaryMetric.ofStateShare(results, copy)))
                .toList();
    }

    private static SummaryMetric computeScalingEfficiency(
            Results results, Scenario multiWorker, Scenario singleWorker) {
        return new SummaryMetric(
                "Share of linear scaling, " + multiWorker.describeConditions(),
                results.getRatio(Metric.ROWS_PER_SECOND, multiWorker, singleWorker)
                        .map(stats -> stats.map(speedUp -> speedUp / multiWorker.workers())),
                Threshold.atLeast(0.85, Unit.PERCENT));
    }

    /** Large enough that the startup time of four JVMs on one machine is insignificant. */
    private static Scenario createScenario(long rows, int workers) {
        return Scenario.ofStandardTable(Program.PODS, rows * 3 / 5).withWorkers(workers, ROWS_PER_SECOND_EACH);
    }
}
