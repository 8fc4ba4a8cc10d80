package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** Whether memory grows with the table: one copy of ten times the standard size. */
final class MemorySuite implements Suite {
    @Override
    public List<Scenario> getScenarios(long rows) {
        return List.of(createScenario(rows));
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        Scenario copy = createScenario(results.rows());
        return List.of(SummaryMetric.ofPeakRss(results, copy), SummaryMetric.ofStateShare(results, copy));
    }

    @Override
    public boolean isTimed() {
        return false;
    }

    private static Scenario createScenario(long rows) {
        return Scenario.ofStandardTable(Program.CLI, 10 * rows);
    }
}
