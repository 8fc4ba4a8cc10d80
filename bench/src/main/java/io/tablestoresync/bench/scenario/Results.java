package io.tablestoresync.bench.scenario;

import java.util.List;
import java.util.Optional;

/**
 * The valid samples of one suite from one invocation.
 *
 * @param rows the row count of the standard table, from which the suite derived its scenarios
 * @param setting a description of the date, hardware and JVMs
 */
public record Results(long rows, String setting, List<Sample> samples) {
    public List<Sample> getSamples(Scenario scenario) {
        return samples.stream()
                .filter(sample -> sample.scenario().equals(scenario))
                .toList();
    }

    public Optional<SampleStats> getStats(Metric metric, Scenario scenario) {
        return SampleStats.of(getSamples(scenario).stream()
                .flatMap(sample -> metric.extract(sample).stream())
                .toList());
    }

    public Optional<SampleStats> getRatio(Metric metric, Scenario dividend, Scenario divisor) {
        return getStats(metric, dividend)
                .flatMap(dividendStats -> getStats(metric, divisor).map(dividendStats::divideBy));
    }
}
