package io.tablestoresync.bench.scenario;

import io.tablestoresync.bench.emulator.Lag;
import io.tablestoresync.bench.emulator.RowDigest;
import org.jspecify.annotations.Nullable;

/**
 * One run of a scenario.
 *
 * @param written the digest of the rows that the target received
 * @param cost null for a run in a cluster and for a Continuous job
 * @param steadyState null unless the run measures lag and CPU usage under load
 * @param replication null unless the run measures a Continuous job from its snapshot on
 */
public record Sample(
        Scenario scenario,
        RowDigest written,
        double wallSeconds,
        @Nullable Cost cost,
        @Nullable SteadyState steadyState,
        @Nullable Replication replication) {
    public Sample(Scenario scenario, RowDigest written, double wallSeconds, @Nullable Cost cost) {
        this(scenario, written, wallSeconds, cost, null, null);
    }

    /** A Continuous job after its warm-up. A {@code coreShare} of 1 is one busy core. */
    public record SteadyState(double coreShare, Lag lag) {}

    /** {@code catchUpSeconds} is the time from process start until the target has the snapshot of every table. */
    public record Replication(double catchUpSeconds, long peakThreadCount, double peakRssMegabytes) {}

    public record Cost(
            double cpuSeconds,
            double peakRssMegabytes,
            double emulatorCpuSeconds,
            long putBytes,
            long requests,
            long stateRequests) {}
}
