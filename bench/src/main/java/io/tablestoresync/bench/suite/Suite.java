package io.tablestoresync.bench.suite;

import com.google.common.base.Ascii;
import io.tablestoresync.bench.scenario.Results;
import io.tablestoresync.bench.scenario.Scenario;
import java.util.List;

/** A set of scenarios, and the summary metrics computed from them. Register a new suite in {@link Suites#ALL}. */
public interface Suite {
    /** The row count of the standard table for which the thresholds are set. */
    long FULL_ROWS = 10_000_000;

    /** The CLI argument and the name of the result file. By default, {@code SpeedSuite} is {@code speed}. */
    default String getName() {
        return Ascii.toLowerCase(getClass().getSimpleName().replace("Suite", ""));
    }

    /** Table sizes scale with {@code rows}, the row count of the standard table. */
    List<Scenario> getScenarios(long rows);

    List<SummaryMetric> computeSummary(Results results);

    /** If false, the suite runs once, without an emulator warm-up. */
    default boolean isTimed() {
        return true;
    }

    default boolean requiresCluster() {
        return false;
    }
}
