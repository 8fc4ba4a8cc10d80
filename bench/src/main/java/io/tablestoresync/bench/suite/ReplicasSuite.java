package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.emulator.Load;
import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** The peak thread count and RSS of one worker that replicates many small tables under a light write load. */
public record ReplicasSuite(int tableCount) implements Suite {
    /** The maximum table count of one job. */
    public static final int MAX_TABLE_COUNT = 1_000;

    private static final int ROWS_PER_TABLE = 100;
    private static final int LATENCY_MILLIS = 20;
    private static final Load LOAD = new Load(1, 60);

    @Override
    public List<Scenario> getScenarios(long rows) {
        return List.of(createScenario());
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        // Stored results may be from an invocation with another table count.
        Scenario scenario =
                results.samples().stream().map(Sample::scenario).findFirst().orElseGet(this::createScenario);
        Threshold maxThreads = Threshold.atMost(299, Unit.COUNT);
        Threshold maxRss = Threshold.atMost(512, Unit.MEGABYTES);
        return List.of(
                SummaryMetric.of("Peak thread count", results, Metric.PEAK_THREAD_COUNT, scenario, maxThreads),
                SummaryMetric.of("Peak RSS", results, Metric.PEAK_RSS_MEGABYTES, scenario, maxRss));
    }

    @Override
    public boolean isTimed() {
        return false;
    }

    private Scenario createScenario() {
        Dataset tables = Dataset.of(DataProfile.STANDARD, ROWS_PER_TABLE).withTableCount(tableCount);
        return Scenario.of(Program.CLI, tables.withLoad(LOAD)).withLatency(LATENCY_MILLIS);
    }
}
