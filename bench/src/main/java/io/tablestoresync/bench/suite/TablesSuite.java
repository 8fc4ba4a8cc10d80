package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;
import java.util.stream.Stream;

/** The overhead of each additional table in a run. */
final class TablesSuite implements Suite {
    private static final int TABLE_COUNT = 30;
    private static final int ROW_COUNT = 1_000;
    private static final List<DataProfile> PROFILES = List.of(DataProfile.STANDARD, DataProfile.WIDE);

    @Override
    public List<Scenario> getScenarios(long rows) {
        return PROFILES.stream()
                .flatMap(profile -> Stream.of(createScenario(profile, 1), createScenario(profile, TABLE_COUNT)))
                .toList();
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        return PROFILES.stream()
                .map(profile -> new SummaryMetric(
                        "Time against one table, "
                                + createScenario(profile, TABLE_COUNT).describeConditions(),
                        results.getRatio(
                                Metric.WALL_SECONDS, createScenario(profile, TABLE_COUNT), createScenario(profile, 1)),
                        Threshold.atMost(3, Unit.TIMES)))
                .toList();
    }

    private static Scenario createScenario(DataProfile profile, int tableCount) {
        return Scenario.of(Program.CLI, Dataset.of(profile, ROW_COUNT).withTableCount(tableCount));
    }
}
