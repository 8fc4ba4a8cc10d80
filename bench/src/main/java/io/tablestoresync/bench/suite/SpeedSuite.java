package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;
import java.util.stream.Stream;

/** CPU time and bytes sent per row, with no latency. */
public final class SpeedSuite implements Suite {
    @Override
    public List<Scenario> getScenarios(long rows) {
        return Stream.of(Program.CLI, Program.SDK_LOOP, Program.DATAX_TUNED)
                .map(program -> Scenario.ofStandardTable(program, rows))
                .toList();
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        Scenario cli = Scenario.ofStandardTable(Program.CLI, results.rows());
        Scenario loop = cli.withProgram(Program.SDK_LOOP);
        return List.of(
                new SummaryMetric(
                        "Rows per CPU-second against tuned DataX, " + cli.describeConditions(),
                        results.getRatio(Metric.ROWS_PER_CPU_SECOND, cli, cli.withProgram(Program.DATAX_TUNED)),
                        Threshold.atLeast(5, Unit.TIMES).withStretchGoal(8)),
                new SummaryMetric(
                        "Rows per CPU-second against the SDK loop, " + cli.describeConditions(),
                        results.getRatio(Metric.ROWS_PER_CPU_SECOND, cli, loop),
                        Threshold.atLeast(3, Unit.TIMES).withStretchGoal(4.5)),
                new SummaryMetric(
                        "Bytes sent per row against the SDK loop",
                        results.getRatio(Metric.BYTES_PER_ROW, cli, loop),
                        Threshold.atMost(0.5, Unit.PERCENT)),
                SummaryMetric.ofStateShare(results, cli),
                SummaryMetric.ofPeakRss(results, cli));
    }
}
