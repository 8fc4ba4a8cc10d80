package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.emulator.Load;
import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** One measurement of a Continuous job, whose duration scales with the standard table. */
record ContinuousSuite(String name, int rowsPerSecond, String label, Metric metric, Threshold threshold)
        implements Suite {
    /** The replication lag under constant-rate writes. */
    static final Suite LAG =
            new ContinuousSuite("lag", 20_000, "Lag at p99", Metric.P99_LAG_SECONDS, Threshold.atMost(2, Unit.SECONDS));

    /** The CPU usage on an idle table. */
    static final Suite IDLE = new ContinuousSuite(
            "idle", 0, "Share of a core when idle", Metric.CORE_SHARE, Threshold.atMost(0.02, Unit.PERCENT));

    private static final int FULL_SECONDS = 40;
    private static final int LATENCY_MILLIS = 20;

    /** Its arrival signals that the job has started, and gives an idle job a digest to verify. */
    private static final Dataset BACKLOG =
            Dataset.of(DataProfile.STANDARD, 1_000).withBacklog(1);

    @Override
    public String getName() {
        return name;
    }

    @Override
    public List<Scenario> getScenarios(long rows) {
        return List.of(createScenario(rows));
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        return List.of(SummaryMetric.of(label, results, metric, createScenario(results.rows()), threshold));
    }

    @Override
    public boolean isTimed() {
        return false;
    }

    private Scenario createScenario(long rows) {
        var load = new Load(rowsPerSecond, Math.max(1, FULL_SECONDS * rows / FULL_ROWS));
        return Scenario.of(Program.CLI, BACKLOG.withLoad(load)).withLatency(LATENCY_MILLIS);
    }
}
