package io.tablestoresync.worker.tablestore.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.TimeseriesMeta;
import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.Series;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;

/** Maps the metadata of a source series to each target series that its points are written to. */
record MetadataTransformer(CopyConfig copy, TimeSeriesTransformer transformer, TimeSeriesSnapshotSource source) {
    List<TimeseriesMeta> transform(List<TimeseriesMeta> listed, CancellationToken cancellation) {
        if (copy.transform().isIdentity()) {
            return listed;
        }
        Map<List<String>, Projection> projections = new HashMap<>();
        List<TimeseriesMeta> transformed = new ArrayList<>();
        for (TimeseriesMeta meta : listed) {
            Series series = Series.of(meta.getTimeSeriesKey());
            Projection projection = projections.computeIfAbsent(
                    series.getTagNames(), names -> transformer.createProjection(SeriesRow.listColumns(names)));
            for (Series target :
                    findTargetSeries(series, projection, SeriesMetadata.hasAttributes(meta), cancellation)) {
                transformed.add(
                        meta.toBuilder().setTimeSeriesKey(target.toKey()).build());
            }
        }
        return transformed;
    }

    /** If the result depends on points, writing them creates the series, and only attributes remain to be copied. */
    private Set<Series> findTargetSeries(
            Series series, Projection projection, boolean hasAttributes, CancellationToken cancellation) {
        SeriesRow row = new SeriesRow(projection, series);
        try {
            boolean selected = transformer.getMapper().matchesFilter(row);
            if (!(row.getAndClearPointRead() ? hasAttributes : selected)) {
                return Set.of();
            }
            if (!projection.mayTakeTagFromPoint()) {
                projection.requireNoCollision();
                Series transformed = new SeriesProjector(projection).project(series, row);
                if (!row.getAndClearPointRead()) {
                    return Set.of(transformed);
                }
            }
        } catch (TransformException e) {
            // The cause may be only the missing point, so the series' points are transformed instead.
        }
        return hasAttributes ? findTargetSeriesOfPoints(series, cancellation) : Set.of();
    }

    private Set<Series> findTargetSeriesOfPoints(Series series, CancellationToken cancellation) {
        Selection selection = copy.selection();
        Set<Series> targets = new LinkedHashSet<>();
        Predicate<PointBatch> collectTargets = points -> {
            TransformResult<PointBatch> transformed = transformer.transform(points);
            for (int row : transformed.selected()) {
                targets.add(transformed.rows().getSeries(row));
            }
            return true;
        };
        if (selection.fromMicros() < selection.toMicros()) {
            source.readSeries(series, selection.fromMicros(), selection.toMicros(), collectTargets, cancellation);
        }
        return targets;
    }
}
