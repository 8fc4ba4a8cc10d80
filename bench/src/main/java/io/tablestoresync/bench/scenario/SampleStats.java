package io.tablestoresync.bench.scenario;

import com.google.common.math.Quantiles;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.DoubleUnaryOperator;

/** The median and range of repeated measurements. */
public record SampleStats(double median, double min, double max) {
    public static Optional<SampleStats> of(List<Double> values) {
        return values.isEmpty()
                ? Optional.empty()
                : Optional.of(new SampleStats(
                        Quantiles.median().compute(values), Collections.min(values), Collections.max(values)));
    }

    /** The ratio of the medians, with the range of the ratios of all pairs of runs. */
    public SampleStats divideBy(SampleStats divisor) {
        return new SampleStats(median / divisor.median, min / divisor.max, max / divisor.min);
    }

    /** {@code function} must be monotonically increasing. */
    public SampleStats map(DoubleUnaryOperator function) {
        return new SampleStats(
                function.applyAsDouble(median), function.applyAsDouble(min), function.applyAsDouble(max));
    }
}
