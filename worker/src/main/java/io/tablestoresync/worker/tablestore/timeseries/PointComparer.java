package io.tablestoresync.worker.tablestore.timeseries;

import com.google.common.math.LongMath;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.DigestDiff;
import io.tablestoresync.worker.engine.connector.RowDiff;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;

/**
 * Finds the rows of a page that are missing or different in the other table. It looks up only series whose digests
 * differ, over the page's time range, so it holds only a few pages however many rows differ.
 *
 * @param toOtherSeries maps a series to the corresponding series of the other table
 * @param transform converts rows of the other table to the schema of the page
 */
record PointComparer(
        TimeSeriesSnapshotSource other,
        UnaryOperator<Series> toOtherSeries,
        Function<PointBatch, TransformResult<PointBatch>> transform,

        Set<String> fieldKeys) {
    CompletableFuture<RowDiff> compare(
            PointBatch points, int[] selected, DigestDiff candidates, CancellationToken cancellation) {
        Map<Series, List<Integer>> bySeries = new HashMap<>();
        for (int row : selected) {
            if (points.getTimeMicros(row) >= candidates.horizonMicros()
                    && candidates.isCandidate(points.getSeries(row).getHash())) {
                bySeries.computeIfAbsent(points.getSeries(row), series -> new ArrayList<>())
                        .add(row);
            }
        }
        Executor executor = other.table().throttle().getExecutor();
        List<CompletableFuture<RowDiff>> seriesDiffs = new ArrayList<>();
        bySeries.forEach((series, rows) -> seriesDiffs.add(
                candidates.isKnownMissing(series.getHash())
                        ? CompletableFuture.completedFuture(new RowDiff(rows, List.of()))
                        : cancellation.supplyAsync(() -> lookUp(series, points, rows, cancellation), executor)));
        return CompletableFuture.allOf(seriesDiffs.toArray(CompletableFuture[]::new))
                .thenApply(done -> merge(seriesDiffs));
    }

    private static RowDiff merge(List<CompletableFuture<RowDiff>> completedDiffs) {
        List<RowDiff> diffs =
                completedDiffs.stream().map(CompletableFuture::join).toList();
        return new RowDiff(
                diffs.stream().flatMap(diff -> diff.missing().stream()).toList(),
                diffs.stream().flatMap(diff -> diff.different().stream()).toList());
    }

    private RowDiff lookUp(Series series, PointBatch points, List<Integer> rows, CancellationToken cancellation) {
        Map<Long, Integer> unmatched = new HashMap<>();
        rows.forEach(row -> unmatched.put(points.hashKey(row, fieldKeys), row));
        var times = rows.stream().mapToLong(points::getTimeMicros).summaryStatistics();
        long end = LongMath.saturatedAdd(times.getMax(), 1);
        List<Integer> different = new ArrayList<>();
        Predicate<PointBatch> matchRows = page -> {
            TransformResult<PointBatch> transformed = transform.apply(page);
            PointBatch otherRows = transformed.rows();
            for (int row : transformed.selected()) {
                Integer ownIndex = unmatched.remove(otherRows.hashKey(row, fieldKeys));
                if (ownIndex != null && points.hashRow(ownIndex) != otherRows.hashRow(row)) {
                    different.add(ownIndex);
                }
            }
            return !unmatched.isEmpty();
        };
        other.readSeries(toOtherSeries.apply(series), times.getMin(), end, matchRows, cancellation);
        return new RowDiff(List.copyOf(unmatched.values()), different);
    }
}
