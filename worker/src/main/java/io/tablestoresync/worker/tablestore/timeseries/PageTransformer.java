package io.tablestoresync.worker.tablestore.timeseries;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.expression.TransformException;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.tablestore.codec.Field;
import io.tablestoresync.worker.tablestore.codec.FieldLayout;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.PointBatchBuilder;
import io.tablestoresync.worker.tablestore.codec.Series;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Transforms the rows of one page. Results that hold for a whole series or layout are computed once. */
final class PageTransformer {
    private record Columns(List<String> tagNames, FieldLayout layout) {}

    /** Shared by the rows that have the same columns. */
    private record Projectors(
            Series sampleSeries, FieldLayout layout, PointRow point, SeriesProjector series, PointProjector fields) {}

    /** Cached results for the rows of one series that have the same layout. */
    private static final class SeriesState {
        final Projectors projectors;

        @Nullable
        Boolean selected;

        int targetSeriesIndex = -1;

        SeriesState(Projectors projectors) {
            this.projectors = projectors;
        }
    }

    private final TimeSeriesTransformer transformer;
    private final PointBatch points;
    private final boolean rejectsEmptyPoints;
    private final PointBatchBuilder builder;
    private final Map<Columns, Projectors> projectorsByColumns = new HashMap<>();
    private final Map<Series, SeriesState> seriesStates = new HashMap<>();
    private @Nullable Projectors latestProjectors;

    PageTransformer(TimeSeriesTransformer transformer, PointBatch points, boolean rejectsEmptyPoints) {
        this.rejectsEmptyPoints = rejectsEmptyPoints;
        this.transformer = transformer;
        this.points = points;
        this.builder = points.createBuilder();
    }

    @SuppressWarnings("ReferenceEquality") // Adjacent rows share these objects.
    TransformResult<PointBatch> transform(int[] rows) {
        int[] selected = new int[rows.length];
        int selectedCount = 0;
        List<RejectedRow> rejectedRows = new ArrayList<>();
        Series series = null;
        SeriesState state = null;
        for (int row : rows) {
            FieldLayout layout = points.getLayout(row);
            if (state == null || series != points.getSeries(row) || state.projectors.layout() != layout) {
                series = points.getSeries(row);
                state = getSeriesState(series, layout);
            }
            try {
                state.projectors.point().moveTo(row);
                if (isSelected(state) && (!transformer.changesRows() || addRow(state, row))) {
                    selected[selectedCount++] = row;
                }
            } catch (TransformException e) {
                rejectedRows.add(
                        RejectedRow.ofTransformError(row, points.decode(row).key(), requireNonNull(e.getMessage())));
            }
        }
        return new TransformResult<>(
                transformer.changesRows() ? builder.build() : points,
                Arrays.copyOf(selected, selectedCount),
                rows.length - selectedCount - rejectedRows.size(),
                rejectedRows);
    }

    private boolean isSelected(SeriesState state) throws TransformException {
        if (state.selected != null) {
            return state.selected;
        }
        PointRow point = state.projectors.point();
        point.getAndClearPointRead();
        boolean selected = transformer.getMapper().matchesFilter(point);
        state.selected = point.getAndClearPointRead() ? null : selected;
        return selected;
    }

    private boolean addRow(SeriesState state, int row) throws TransformException {
        Projectors projectors = state.projectors;
        projectors.point().projection().requireNoCollision();
        if (!projectors.fields().projectFields(row)) {
            if (rejectsEmptyPoints) {
                throw new TransformException(
                        "the change has no field that is copied, so an earlier point of its key would stay in the"
                                + " target; target.allow: [ExtraRows] filters such changes");
            }
            return false;
        }
        int series = state.targetSeriesIndex;
        if (series < 0) {
            projectors.point().getAndClearPointRead();
            series = builder.addSeries(projectors.series().project(points.getSeries(row), projectors.point()));
            state.targetSeriesIndex = projectors.point().getAndClearPointRead() ? -1 : series;
        }
        projectors.fields().addRow(row, series);
        return true;
    }

    /** Series are interleaved in a stream, so their state is cached. */
    @SuppressWarnings("ReferenceEquality")
    private SeriesState getSeriesState(Series series, FieldLayout layout) {
        SeriesState state = seriesStates.get(series);
        if (state == null || state.projectors.layout() != layout) {
            if (latestProjectors == null
                    || latestProjectors.layout() != layout
                    || !series.hasTagNamesOf(latestProjectors.sampleSeries())) {
                latestProjectors = projectorsByColumns.computeIfAbsent(
                        new Columns(series.getTagNames(), layout), columns -> createProjectors(series, columns));
            }
            state = new SeriesState(latestProjectors);
            seriesStates.put(series, state);
        }
        return state;
    }

    private Projectors createProjectors(Series sampleSeries, Columns columns) {
        FieldLayout layout = columns.layout();
        List<String> names = layout.getFields().stream().map(Field::getName).toList();
        var projection =
                transformer.createProjection(PointRow.listColumns(columns.tagNames(), names, layout.getKeyCount()));
        var point = new PointRow(points, projection);
        var fields = new PointProjector(points, layout, point, builder);
        return new Projectors(sampleSeries, layout, point, new SeriesProjector(projection), fields);
    }
}
