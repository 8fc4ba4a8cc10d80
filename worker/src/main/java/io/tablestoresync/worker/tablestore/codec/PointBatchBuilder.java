package io.tablestoresync.worker.tablestore.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.primitives.Ints;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Builds the transformed rows of a page. Unchanged values stay in the page buffer, and rows keep their indexes. */
public final class PointBatchBuilder {
    /** The approximate size of a cell, excluding its name and value bytes. */
    private static final int CELL_OVERHEAD_BYTES = 24;

    private record FieldKey(String name, ValueType type) {}

    private final PointBatch source;
    private final PointBatch transformed;
    private final Map<FieldKey, Field> fields = new HashMap<>();

    private final Map<List<Object>, Integer> layoutIndexes = new HashMap<>();
    private int[] layoutBytes = new int[8];

    private int addedLength;

    PointBatchBuilder(PointBatch source, PointBatch transformed) {
        this.source = source;
        this.transformed = transformed;
        transformed.addedBytes = new byte[256];
        // Index 0 is the placeholder series and layout of omitted rows.
        addSeries(Series.of("", "", Map.of()));
        internLayout(List.of(), 0);
    }

    public Field internField(String name, ValueType type) {
        return fields.computeIfAbsent(
                new FieldKey(name, type),
                unused -> new Field(transformed.addField(), name.getBytes(UTF_8), type, new byte[0], (byte) 0));
    }

    /** Returns the layout index. The first {@code keyCount} fields are field primary keys. */
    public int internLayout(List<Field> cells, int keyCount) {
        return layoutIndexes.computeIfAbsent(List.of(cells, keyCount), unused -> {
            int index = transformed.addLayout(new FieldLayout(cells, keyCount));
            layoutBytes = Ints.ensureCapacity(layoutBytes, index + 1, index);
            layoutBytes[index] = cells.stream()
                    .mapToInt(cell -> CELL_OVERHEAD_BYTES + cell.name.length)
                    .sum();
            return index;
        });
    }

    /** Returns the series index. */
    public int addSeries(Series series) {
        return transformed.addSeries(series);
    }

    /** Adds a Long, Double, Boolean, String or byte array, and returns its value reference. */
    public int addValue(Object value) {
        byte[] payload =
                value instanceof String text ? text.getBytes(UTF_8) : value instanceof byte[] bytes ? bytes : null;
        int offset = addedLength;
        addedLength += payload == null ? Long.BYTES : Integer.BYTES + payload.length;
        if (addedLength > transformed.addedBytes.length) {
            transformed.addedBytes =
                    Arrays.copyOf(transformed.addedBytes, Math.max(addedLength, 2 * transformed.addedBytes.length));
        }
        byte[] buffer = transformed.addedBytes;
        if (payload != null) {
            Bytes.putInt(buffer, offset, payload.length);
            System.arraycopy(payload, 0, buffer, offset + Integer.BYTES, payload.length);
        } else if (value instanceof Boolean flag) {
            Bytes.putLong(buffer, offset, flag ? 1 : 0);
        } else {
            Bytes.putLong(
                    buffer, offset, value instanceof Double number ? Double.doubleToRawLongBits(number) : (Long) value);
        }
        return offset | PointBatch.ADDED_FLAG;
    }

    /** Rows must be added in ascending index order. {@code valueRefs} is in the field order of the layout. */
    public void addRow(int row, int series, long time, int layoutIndex, int[] valueRefs) {
        omitRowsBefore(row);
        Field[] cells = transformed.layouts.get(layoutIndex).fields;
        int bytes = layoutBytes[layoutIndex];
        for (int i = 0; i < cells.length; i++) {
            transformed.setValue(i, valueRefs[i]);
            bytes += cells[i].type.isVariableLength() ? transformed.getValueLength(valueRefs[i]) : 0;
        }
        transformed.addRow(series, time, source.getSequence(row), layoutIndex, cells.length, bytes);
    }

    public PointBatch build() {
        omitRowsBefore(source.size());
        return transformed;
    }

    private void omitRowsBefore(int row) {
        while (transformed.size() < row) {
            transformed.addRow(0, 0, source.getSequence(transformed.size()), 0, 0, 0);
        }
    }
}
