package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** Throughput at intra-region and cross-region network latency. */
final class LatencySuite implements Suite {
    private static final int INTRA_REGION_MILLIS = 20;
    private static final int CROSS_REGION_MILLIS = 60;

    @Override
    public List<Scenario> getScenarios(long rows) {
        Scenario baseline = Scenario.ofStandardTable(Program.CLI, rows);
        Scenario intraRegion = baseline.withLatency(INTRA_REGION_MILLIS);
        return List.of(
                baseline,
                intraRegion,
                intraRegion.withProgram(Program.DATAX_TUNED),
                baseline.withLatency(CROSS_REGION_MILLIS));
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        Scenario baseline = Scenario.ofStandardTable(Program.CLI, results.rows());
        Scenario intraRegion = baseline.withLatency(INTRA_REGION_MILLIS);
        Scenario crossRegion = baseline.withLatency(CROSS_REGION_MILLIS);
        return List.of(
                new SummaryMetric(
                        "Speed by wall time against tuned DataX, " + intraRegion.describeConditions(),
                        results.getRatio(
                                Metric.ROWS_PER_SECOND, intraRegion, intraRegion.withProgram(Program.DATAX_TUNED)),
                        Threshold.atLeast(4, Unit.TIMES).withStretchGoal(6)),
                new SummaryMetric(
                        "Throughput against 0 ms, " + crossRegion.describeConditions(),
                        results.getRatio(Metric.ROWS_PER_SECOND, crossRegion, baseline),
                        Threshold.atLeast(0.7, Unit.PERCENT).withStretchGoal(0.9)));
    }
}
