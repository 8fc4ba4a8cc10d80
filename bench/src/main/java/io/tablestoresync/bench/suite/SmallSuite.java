package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** The fixed cost of a run. */
final class SmallSuite implements Suite {
    static final Scenario COPY = Scenario.ofStandardTable(Program.CLI, 1_000);

    @Override
    public List<Scenario> getScenarios(long rows) {
        return List.of(COPY, COPY.withProgram(Program.DATAX_AS_SHIPPED));
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        Threshold threshold = Threshold.atMost(2.5, Unit.SECONDS).withStretchGoal(1);
        return List.of(SummaryMetric.of("`tablestore-sync run`", results, Metric.WALL_SECONDS, COPY, threshold));
    }
}
