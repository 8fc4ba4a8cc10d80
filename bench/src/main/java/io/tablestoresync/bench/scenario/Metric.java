package io.tablestoresync.bench.scenario;

import io.tablestoresync.bench.emulator.Lag;
import java.util.Optional;

/** A number that can be read from a sample. */
public enum Metric {
    WALL_SECONDS,
    ROWS_PER_SECOND,
    CPU_SECONDS,
    ROWS_PER_CPU_SECOND,
    PEAK_RSS_MEGABYTES,
    BYTES_PER_ROW,
    STATE_SHARE,
    EMULATOR_CPU_SECONDS,
    CORE_SHARE,
    MEDIAN_LAG_SECONDS,
    P99_LAG_SECONDS,
    MAX_LAG_SECONDS,
    CATCH_UP_SECONDS,
    PEAK_THREAD_COUNT;

    /** Empty if {@code sample} lacks the data for this metric. */
    public Optional<Double> extract(Sample sample) {
        double rows = (double) sample.written().rows();
        Optional<Sample.Cost> runCost = Optional.ofNullable(sample.cost());
        Optional<Sample.SteadyState> steady = Optional.ofNullable(sample.steadyState());
        Optional<Lag> lag = steady.map(Sample.SteadyState::lag).filter(measured -> measured.count() > 0);
        Optional<Sample.Replication> replication = Optional.ofNullable(sample.replication());
        return switch (this) {
            case WALL_SECONDS -> Optional.of(sample.wallSeconds());
            case ROWS_PER_SECOND -> Optional.of(rows / sample.wallSeconds());
            case CPU_SECONDS -> runCost.map(Sample.Cost::cpuSeconds);
            case ROWS_PER_CPU_SECOND -> runCost.map(cost -> rows / cost.cpuSeconds());
            case PEAK_RSS_MEGABYTES ->
                runCost.map(Sample.Cost::peakRssMegabytes)
                        .or(() -> replication.map(Sample.Replication::peakRssMegabytes));
            case BYTES_PER_ROW -> runCost.map(cost -> cost.putBytes() / rows);
            case STATE_SHARE -> runCost.map(cost -> (double) cost.stateRequests() / cost.requests());
            case EMULATOR_CPU_SECONDS -> runCost.map(Sample.Cost::emulatorCpuSeconds);
            case CORE_SHARE -> steady.map(Sample.SteadyState::coreShare);
            case MEDIAN_LAG_SECONDS -> lag.map(measured -> measured.p50Millis() / 1e3);
            case P99_LAG_SECONDS -> lag.map(measured -> measured.p99Millis() / 1e3);
            case MAX_LAG_SECONDS -> lag.map(measured -> measured.maxMillis() / 1e3);
            case CATCH_UP_SECONDS -> replication.map(Sample.Replication::catchUpSeconds);
            case PEAK_THREAD_COUNT -> replication.map(measured -> (double) measured.peakThreadCount());
        };
    }
}
