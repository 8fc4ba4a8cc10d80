package io.tablestoresync.bench;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Scenario;
import io.tablestoresync.bench.suite.Suite;
import io.tablestoresync.bench.suite.Suites;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class BenchmarkPlanTest {
    private static final long ROWS = 5_000;
    private static final Scenario CLI = Scenario.ofStandardTable(Program.CLI, ROWS);
    private static final Scenario LOOP = CLI.withProgram(Program.SDK_LOOP);

    @Test
    void interleavesRepeatsWithSeparatePeerCount() {
        assertThat(new BenchmarkPlan(parseSuites("speed"), ROWS, 3, 2, false).getRuns())
                .containsExactly(CLI, LOOP, CLI, LOOP, CLI);
    }

    @Test
    void runsSharedScenarioOnce() {
        assertThat(new BenchmarkPlan(parseSuites("speed", "latency", "verify"), ROWS, 1, 1, true).getRuns())
                .containsOnlyOnce(CLI);
    }

    @Test
    void runsUntimedSuiteOnceWithoutWarmUp() {
        var plan = new BenchmarkPlan(parseSuites("memory"), ROWS, 3, 3, true);

        assertThat(plan.getRuns()).hasSize(1);
        assertThat(plan.getTimedScenarios()).isEmpty();
    }

    private static List<Suite> parseSuites(String... names) {
        return Stream.of(names).map(Suites::parse).toList();
    }
}
