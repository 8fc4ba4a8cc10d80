package io.tablestoresync.worker.tablestore.timeseries;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.connector.RowKey;
import io.tablestoresync.worker.tablestore.codec.DisplayValues;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.Series;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Maps the rows of a transformed target back to the source. */
record ReverseMapping(CopyConfig copy) {
    /** Whether a target point can come only from {@link #toSourceSeries}, with the same timestamp. */
    boolean isReversible() {
        List<FieldMapping> fields = copy.transform().fields();
        return fields.isEmpty()
                || (!copy.allows(DataLoss.KEY_COLLISIONS) && fields.stream().allMatch(ReverseMapping::isReversible));
    }

    /** Removes the tags that mappings added, and restores the names of renamed tags. */
    Series toSourceSeries(Series target) {
        RowKey key = DisplayValues.toRowKey(target.toKey(), null, List.of());
        Map<String, String> targetTags = requireNonNull(key.tags());
        Map<String, String> tags = new HashMap<>(targetTags);
        List<FieldMapping> fields = copy.transform().fields();
        fields.stream()
                .filter(field -> field.role() == Role.TAG || isRename(field))
                .forEach(field -> tags.remove(field.name()));
        fields.stream()
                .filter(field -> isRename(field) && targetTags.containsKey(field.name()))
                .forEach(field -> tags.put(field.resolveSourceName(), targetTags.get(field.name())));
        return Series.of(new String(target.getKeyPart(0), UTF_8), new String(target.getKeyPart(1), UTF_8), tags);
    }

    /** In a target that several sources share, selects the rows whose keys have this source's constants. */
    @SuppressWarnings("ReferenceEquality") // Adjacent rows share the series object.
    int[] selectOwnedRows(PointBatch target) {
        Map<String, String> constants = copy.sink().shared() ? copy.transform().getConstantKeys() : Map.of();
        if (constants.isEmpty()) {
            return target.allIndexes();
        }
        boolean dependsOnSeriesOnly = copy.transform().fields().stream()
                .noneMatch(field -> field.value() != null
                        && (field.role() == Role.KEY || field.name().equals(Column.TIME.name())));
        IntStream.Builder ownedIndexes = IntStream.builder();
        boolean matches = false;
        for (int row = 0; row < target.size(); row++) {
            if (!dependsOnSeriesOnly || row == 0 || target.getSeries(row) != target.getSeries(row - 1)) {
                matches = formatKeyValues(target.decode(row).key()).entrySet().containsAll(constants.entrySet());
            }
            if (matches) {
                ownedIndexes.add(row);
            }
        }
        return ownedIndexes.build().toArray();
    }

    /** With an explicit role, a target tag may have been a source field, or vice versa. */
    private static boolean isReversible(FieldMapping field) {
        if (Column.findPointColumn(field.name()).isPresent()) {
            return field.name().equals(field.resolveSourceName());
        }
        String origin = field.resolveSourceName();
        return origin == null
                || field.role() == Role.FIELD
                || (field.role() == null && Column.findPointColumn(origin).isEmpty());
    }

    private static boolean isRename(FieldMapping field) {
        return field.resolveSourceName() != null && field.role() == null;
    }

    private static Map<String, String> formatKeyValues(RowKey key) {
        Map<String, String> texts = new HashMap<>(requireNonNull(key.tags()));
        requireNonNull(key.fieldKeys()).forEach((name, value) -> texts.put(name, value.toString()));
        texts.put(Column.MEASUREMENT.name(), key.measurement());
        texts.put(Column.DATA_SOURCE.name(), key.dataSource());
        texts.put(Column.TIME.name(), String.valueOf(key.timeMicros()));
        return texts;
    }
}
