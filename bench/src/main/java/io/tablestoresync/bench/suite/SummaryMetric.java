package io.tablestoresync.bench.suite;

import io.tablestoresync.bench.scenario.Metric;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.SampleStats;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.Optional;

/** A row of the summary. {@code value} is empty until each of its scenarios has a valid sample. */
public record SummaryMetric(String name, Optional<SampleStats> value, Threshold threshold) {
    static SummaryMetric of(String label, Results results, Metric metric, Scenario scenario, Threshold threshold) {
        String name = label + ", " + scenario.describeConditions();
        return new SummaryMetric(name, results.getStats(metric, scenario), threshold);
    }

    static SummaryMetric ofPeakRss(Results results, Scenario scenario) {
        Threshold threshold = Threshold.atMost(384, Unit.MEGABYTES).withStretchGoal(256);
        return of("Peak RSS", results, Metric.PEAK_RSS_MEGABYTES, scenario, threshold);
    }

    static SummaryMetric ofStateShare(Results results, Scenario scenario) {
        Threshold threshold = Threshold.atMost(0.02, Unit.PERCENT);
        return of("State table's share of requests", results, Metric.STATE_SHARE, scenario, threshold);
    }
}
