package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** The fixed cost of a run on Kubernetes. */
final class ClusterSuite implements Suite {
    private static final Scenario COPY = SmallSuite.COPY.withProgram(Program.CLUSTER);

    @Override
    public List<Scenario> getScenarios(long rows) {
        return List.of(COPY);
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        Threshold threshold = Threshold.atMost(8, Unit.SECONDS).withStretchGoal(4);
        return List.of(SummaryMetric.of("`kubectl apply` to Succeeded", results, Metric.WALL_SECONDS, COPY, threshold));
    }

    @Override
    public boolean requiresCluster() {
        return true;
    }
}
