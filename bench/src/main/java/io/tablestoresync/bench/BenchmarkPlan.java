package io.tablestoresync.bench;

import io.tablestoresync.bench.scenario.Scenario;
import io.tablestoresync.bench.suite.Suite;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The scenarios to run, their repeat counts and their order.
 *
 * @param rows the row count of the standard table
 */
record BenchmarkPlan(List<Suite> suites, long rows, int repeats, int peerRepeats, boolean withDataX) {
    List<Scenario> getScenarios() {
        return collectScenarios(suites.stream());
    }

    List<Scenario> getTimedScenarios() {
        return collectScenarios(suites.stream().filter(Suite::isTimed));
    }

    /** Interleaves the repeats, so that drift in machine speed affects all programs equally. */
    List<Scenario> getRuns() {
        return IntStream.range(0, Math.max(repeats, peerRepeats))
                .boxed()
                .flatMap(repeatIndex ->
                        getScenarios().stream().filter(scenario -> repeatIndex < getRepeatCount(scenario)))
                .toList();
    }

    private int getRepeatCount(Scenario scenario) {
        if (!getTimedScenarios().contains(scenario)) {
            return 1;
        }
        return scenario.program().isPeer() ? peerRepeats : repeats;
    }

    private List<Scenario> collectScenarios(Stream<Suite> selectedSuites) {
        return selectedSuites
                .flatMap(suite -> suite.getScenarios(rows).stream())
                .filter(scenario -> peerRepeats > 0 || !scenario.program().isPeer())
                .filter(scenario -> withDataX || !scenario.program().isDataX())
                .distinct()
                .toList();
    }
}
