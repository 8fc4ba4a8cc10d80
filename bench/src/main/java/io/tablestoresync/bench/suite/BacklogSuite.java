package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** The catch-up rate of an Incremental window. One shard is the worst case, since its pages are read sequentially. */
final class BacklogSuite implements Suite {
    private static final int SEVERAL_SHARDS = 4;
    private static final int LATENCY_MILLIS = 20;

    @Override
    public List<Scenario> getScenarios(long rows) {
        Scenario oneShard = createBacklogScenario(rows, 1);
        return List.of(
                createSnapshotScenario(rows),
                oneShard,
                createBacklogScenario(rows, SEVERAL_SHARDS),
                oneShard.withLatency(LATENCY_MILLIS),
                oneShard.withProgram(Program.DATAX_TUNED));
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        Scenario oneShard = createBacklogScenario(results.rows(), 1);
        return List.of(
                compareWithSnapshot(results, oneShard),
                compareWithSnapshot(results, createBacklogScenario(results.rows(), SEVERAL_SHARDS)),
                new SummaryMetric(
                        "Rows per CPU-second against tuned DataX's stream reader, " + oneShard.describeConditions(),
                        results.getRatio(
                                Metric.ROWS_PER_CPU_SECOND, oneShard, oneShard.withProgram(Program.DATAX_TUNED)),
                        Threshold.atLeast(3, Unit.TIMES)));
    }

    private static SummaryMetric compareWithSnapshot(Results results, Scenario backlog) {
        return new SummaryMetric(
                "Backlog rate against a snapshot, " + backlog.describeConditions(),
                results.getRatio(Metric.ROWS_PER_SECOND, backlog, createSnapshotScenario(results.rows())),
                Threshold.atLeast(0.5, Unit.PERCENT));
    }

    private static Scenario createSnapshotScenario(long rows) {
        return Scenario.ofStandardTable(Program.CLI, rows / 2);
    }

    private static Scenario createBacklogScenario(long rows, int shards) {
        return Scenario.of(Program.CLI, createSnapshotScenario(rows).dataset().withBacklog(shards));
    }
}
