package io.tablestoresync.worker.tablestore.timeseries;

import static io.tablestoresync.worker.tablestore.timeseries.TimeSeriesDescriptor.DEFAULT_KEYS;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.engine.transform.KeyColumn;
import io.tablestoresync.worker.engine.transform.OutputColumn;
import io.tablestoresync.worker.engine.transform.Projection;
import io.tablestoresync.worker.engine.transform.RowMapper;
import io.tablestoresync.worker.engine.transform.Schema;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.table.DataLossCheck;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Applies the filter and mappings to the points and key schema of a time series table. Thread-safe. */
final class TimeSeriesTransformer {
    private final CopyConfig copy;
    private final TimeSeriesDescriptor source;
    private final RowMapper mapper;

    /** The projection of a row with only the columns that the source's schema declares. */
    private final Projection declaredProjection;

    /** {@code target} is null if it does not exist yet. */
    TimeSeriesTransformer(CopyConfig copy, TimeSeriesDescriptor source, @Nullable TimeSeriesDescriptor target) {
        this.copy = copy;
        this.source = source;
        List<KeyColumn> targetKey = target == null ? List.of() : target.getFieldKeySchema();
        mapper =
                new RowMapper(copy, new Schema(TableKind.TIME_SERIES, source.getFieldKeySchema(), Map.of(), targetKey));
        List<String> fieldKeys = source.getFieldKeys();
        declaredProjection = createProjection(PointRow.listColumns(source.getTagKeys(), fieldKeys, fieldKeys.size()));
    }

    TransformResult<PointBatch> transform(PointBatch points) {
        return transform(points, points.allIndexes(), false);
    }

    private TransformResult<PointBatch> transform(PointBatch points, int[] rows, boolean rejectsEmptyPoints) {
        return copy.transform().isIdentity()
                ? TransformResult.unchanged(points, rows)
                : new PageTransformer(this, points, rejectsEmptyPoints).transform(rows);
    }

    /** A change may overwrite a point in the target, and points cannot be deleted, so an empty result is rejected. */
    TransformResult<PointBatch> transformChanges(PointBatch points, int[] rows) {
        return transform(points, rows, !copy.allows(DataLoss.EXTRA_ROWS));
    }

    RowMapper getMapper() {
        return mapper;
    }

    boolean changesRows() {
        return copy.transform().changesRows();
    }

    /** Only a row shows whether a name is a tag, so lost key columns are checked for each projection. */
    Projection createProjection(List<Column> columns) {
        Projection projection = mapper.createProjection(columns);
        List<String> lostKeys = projection.findLostKeys();
        new DataLossCheck(copy)
                .checkKeys(lostKeys.stream().filter(this::distinguishesRows).toList());
        return projection;
    }

    /** The source's descriptor with the transformed key. A tag that a mapping adds has its own key column. */
    TimeSeriesDescriptor transformSourceDescriptor() {
        if (!changesRows()) {
            return source;
        }
        List<OutputColumn> parts = declaredProjection.getOutputs(Role.TAG);
        Set<String> keys = new LinkedHashSet<>();
        for (String key : source.getSeriesKeys()) {
            if (DEFAULT_KEYS.contains(key)) {
                keys.add(key);
            }
            parts.stream().filter(part -> key.equals(getOriginName(part))).forEach(part -> keys.add(part.getName()));
        }
        parts.stream()
                .filter(part -> !part.getName().equals(getOriginName(part)))
                .forEach(part -> keys.add(part.getName()));
        if (declaredProjection.findOutput(Column.DATA_SOURCE).isEmpty()) {
            keys.remove(TimeSeriesDescriptor.DATA_SOURCE);
        }
        return source.withKey(List.copyOf(keys), declaredProjection.getKeyColumns());
    }

    /** The descriptor to create a target from. New tags are stored in {@code _tags}, where they are optional. */
    TimeSeriesDescriptor deriveTarget() {
        if (!changesRows()) {
            return source;
        }
        Map<String, String> renamed = new HashMap<>();
        declaredProjection.getOutputs(Role.TAG).stream()
                .filter(part -> getOriginName(part) != null && !Column.POINT_COLUMNS.contains(part.getColumn()))
                .forEach(part -> renamed.putIfAbsent(getOriginName(part), part.getName()));
        Set<String> keys = new LinkedHashSet<>();
        for (String key : source.getSeriesKeys()) {
            Optional.ofNullable(DEFAULT_KEYS.contains(key) ? key : renamed.get(key))
                    .ifPresent(keys::add);
        }
        for (String key : transformSourceDescriptor().getSeriesKeys()) {
            keys.add(keys.contains(key) || DEFAULT_KEYS.contains(key) ? key : TimeSeriesDescriptor.TAGS);
        }
        return source.withKey(List.copyOf(keys), declaredProjection.getKeyColumns());
    }

    /** The part of the target that the selected rows are written to. */
    Selection getTargetSelection() {
        Selection selection = copy.selection();
        String measurement = mapsColumn(Column.MEASUREMENT)
                ? copy.transform().getConstantKeys().get(TimeSeriesDescriptor.MEASUREMENT)
                : selection.measurement();
        Selection times = mapsColumn(Column.TIME) ? Selection.ALL : selection;
        return new Selection(measurement, times.fromMicros(), times.toMicros(), List.of(), List.of());
    }

    private boolean mapsColumn(Column pointColumn) {
        String name = pointColumn.name();
        return copy.transform().fields().stream()
                .anyMatch(field -> name.equals(field.name()) && !name.equals(field.resolveSourceName()));
    }

    private static @Nullable String getOriginName(OutputColumn output) {
        return output.getOrigin() == null ? null : output.getOrigin().name();
    }

    private boolean distinguishesRows(String key) {
        if (key.equals(TimeSeriesDescriptor.MEASUREMENT) && copy.selection().measurement() != null) {
            return false;
        }
        return !DEFAULT_KEYS.contains(key) || source.getSeriesKeys().contains(key);
    }
}
