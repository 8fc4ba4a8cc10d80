package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.Percent;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import org.jspecify.annotations.Nullable;

/** Estimates how much of a run is done. */
record ProgressEstimator(ResolvedJob job, RunRecord run, Clocks clocks) {
    /**
     * Empty if there is no basis for an estimate: in unbounded replication, and until a first scan has finished a
     * split.
     */
    Optional<Percent> estimate(List<UnitView> units, StreamWindow.@Nullable LowWatermark watermark) {
        StreamWindow window = run.window();
        boolean continuous = job.copy().mode() == Mode.CONTINUOUS;
        if (run.stage() == Stage.REPLICATE
                && continuous
                && requireNonNull(window).end() == null) {
            return Optional.empty();
        }
        double written = job.copy().mode() == Mode.VERIFY ? 0 : job.settings().verify() ? 65 : 99;
        double snapshotted = window == null ? written : window.hasSnapshot() ? written * 0.9 : 0;
        boolean repaired = run.totals().repair() != null;
        OptionalDouble scannedFraction = estimateScannedFraction(units);
        double scanned = scannedFraction.orElse(0);

        double percent = switch (run.stage()) {
            case SAVE_DEFINITION, PREPARE -> 0;
            case SNAPSHOT -> snapshotted * scanned;
            case SCAN_ORPHANS -> snapshotted;
            case REPLICATE ->
                snapshotted + (written - snapshotted) * estimateReplicatedFraction(requireNonNull(watermark));
            case COPY_ATTRIBUTES -> written;
            case CHECK -> repaired ? 94 : written;
            case DIGEST -> repaired ? 94 + 2 * scanned : written + Math.max(0, 90 - written) * scanned;
            case REPAIR -> 90 + 4 * scanned;
            case COMPARE -> 96 + 3 * scanned;
            case FILTER_CHANGED, CUTOVER -> 99;
        };
        boolean firstScan = run.stage() == Stage.SNAPSHOT || (run.stage() == Stage.DIGEST && written == 0 && !repaired);
        return firstScan && scannedFraction.isEmpty() ? Optional.empty() : Optional.of(new Percent((int) percent));
    }

    /** A table's size is unknown in advance, so a running split is assumed to be as large as the finished ones. */
    private static OptionalDouble estimateScannedFraction(List<UnitView> units) {
        List<UnitView> splits =
                units.stream().filter(view -> view.unit().hasRows()).toList();
        OptionalDouble averageRowCount = splits.stream()
                .filter(view -> view.checkpoint().done())
                .mapToLong(view -> view.counters().rows().read())
                .filter(rowCount -> rowCount > 0)
                .average();
        return averageRowCount.isEmpty()
                ? averageRowCount
                : splits.stream()
                        .mapToDouble(view -> view.checkpoint().done()
                                ? 1
                                : Math.min(0.9, (double) view.counters().rows().read() / averageRowCount.getAsDouble()))
                        .average();
    }

    private double estimateReplicatedFraction(StreamWindow.LowWatermark watermark) {
        StreamWindow window = requireNonNull(run.window());
        SourceTime end = window.end() != null
                ? window.end()
                : clocks.toLatestSourceTime(run.times().updatedAt());
        double fraction = (double) watermark.time().since(window.from()).toMillis()
                / (double) Math.max(1, end.since(window.from()).toMillis());
        return Math.max(0, Math.min(1, fraction));
    }
}
