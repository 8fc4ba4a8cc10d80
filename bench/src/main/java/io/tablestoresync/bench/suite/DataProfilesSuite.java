package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;
import java.util.stream.Stream;

/** Guards against tuning for one profile. At full size, each table takes the SDK loop about ten seconds on two cores. */
final class DataProfilesSuite implements Suite {
    @Override
    public String getName() {
        return "shapes";
    }

    @Override
    public List<Scenario> getScenarios(long rows) {
        return createCliScenarios(rows)
                .flatMap(cli -> Stream.of(cli, cli.withProgram(Program.SDK_LOOP)))
                .toList();
    }

    @Override
    public List<SummaryMetric> computeSummary(Results results) {
        return createCliScenarios(results.rows())
                .map(cli -> new SummaryMetric(
                        "Speed by wall time against the SDK loop, " + cli.describeConditions(),
                        results.getRatio(Metric.ROWS_PER_SECOND, cli, cli.withProgram(Program.SDK_LOOP)),
                        Threshold.atLeast(1, Unit.TIMES)))
                .toList();
    }

    private static Stream<Scenario> createCliScenarios(long rows) {
        return Stream.of(
                createScenario(DataProfile.SHORT_SERIES, rows / 8),
                createScenario(DataProfile.MANY_FIELDS, rows / 200),
                createScenario(DataProfile.LARGE_VALUES, rows / 1_000),
                createScenario(DataProfile.CUSTOM_KEYS, rows / 10),
                createScenario(DataProfile.SKEWED, rows / 8),
                createScenario(DataProfile.STANDARD, rows / 10).withHttps());
    }

    private static Scenario createScenario(DataProfile profile, long rows) {
        return Scenario.of(Program.CLI, Dataset.of(profile, rows));
    }
}
