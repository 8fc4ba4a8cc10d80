package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.JobVariant;
import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;
import java.util.stream.Stream;

/** The overhead of a mapping and of a filter, in CPU time, because the emulator's time would mask it in wall time. */
final class TransformSuite implements Suite {
    @Override
    public String getName() {
        return "shaping";
    }

    @Override
    public List<Scenario> getScenarios(long rows) {
        return Stream.of(JobVariant.PLAIN, JobVariant.MAPPED, JobVariant.FILTERED)
                .map(createPlainScenario(rows)::withJob)
                .toList();
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        return List.of(
                compareWithPlain(results, JobVariant.MAPPED, 1.25), compareWithPlain(results, JobVariant.FILTERED, 2));
    }

    private static SummaryMetric compareWithPlain(Results results, JobVariant job, double maxRatio) {
        Scenario plain = createPlainScenario(results.rows());
        return new SummaryMetric(
                "CPU against a plain copy, " + plain.withJob(job).describeConditions(),
                results.getRatio(Metric.CPU_SECONDS, plain.withJob(job), plain),
                Threshold.atMost(maxRatio, Unit.TIMES));
    }

    private static Scenario createPlainScenario(long rows) {
        return Scenario.ofStandardTable(Program.CLI, rows * 3 / 10);
    }
}
