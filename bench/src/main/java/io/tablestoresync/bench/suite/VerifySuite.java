package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** The overhead of {@code verify: true}. */
final class VerifySuite implements Suite {
    @Override
    public List<Scenario> getScenarios(long rows) {
        return List.of(Scenario.ofStandardTable(Program.CLI, rows), createVerifiedScenario(rows));
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        Scenario plain = Scenario.ofStandardTable(Program.CLI, results.rows());
        return List.of(new SummaryMetric(
                "Extra time for `verify: true`, " + plain.describeConditions(),
                results.getRatio(Metric.WALL_SECONDS, createVerifiedScenario(results.rows()), plain)
                        .map(stats -> stats.map(ratio -> ratio - 1)),
                Threshold.atMost(0.7, Unit.EXTRA_PERCENT).withStretchGoal(0.4)));
    }

    private static Scenario createVerifiedScenario(long rows) {
        return Scenario.of(Program.CLI, Dataset.of(DataProfile.STANDARD, rows).withReadableTarget());
    }
}
