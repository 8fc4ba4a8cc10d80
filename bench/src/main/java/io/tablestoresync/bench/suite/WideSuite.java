package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** CPU time per row of a wide table. */
final class WideSuite implements Suite {
    @Override
    public List<Scenario> getScenarios(long rows) {
        return List.of(createScenario(rows), createScenario(rows).withProgram(Program.DATAX_TUNED));
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        Scenario cli = createScenario(results.rows());
        return List.of(
                new SummaryMetric(
                        "Rows per CPU-second against tuned DataX, " + cli.describeConditions(),
                        results.getRatio(Metric.ROWS_PER_CPU_SECOND, cli, cli.withProgram(Program.DATAX_TUNED)),
                        Threshold.atLeast(3, Unit.TIMES).withStretchGoal(5)),
                SummaryMetric.ofPeakRss(results, cli));
    }

    private static Scenario createScenario(long rows) {
        return Scenario.of(Program.CLI, Dataset.of(DataProfile.WIDE, rows / 2));
    }
}
