package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.scenario.JobVariant;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** Times each mode and write mode on a wide table, with Upsert as the baseline. It has no thresholds. */
final class ModesSuite implements Suite {
    @Override
    public List<Scenario> getScenarios(long rows) {
        Dataset table = Dataset.of(DataProfile.WIDE, rows / 20);
        Scenario upsert = Scenario.of(Program.CLI, table);
        return List.of(
                upsert,
                upsert.withJob(JobVariant.MERGE),
                upsert.withJob(JobVariant.INSERT_ONLY),
                upsert.withJob(JobVariant.REPLACE),
                Scenario.of(Program.CLI, table.withReadableTarget()),
                Scenario.of(Program.CLI, table.withBacklog(1)));
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        return List.of();
    }
}
