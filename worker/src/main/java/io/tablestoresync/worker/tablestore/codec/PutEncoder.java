package io.tablestoresync.worker.tablestore.codec;

import io.tablestoresync.worker.engine.concurrent.BufferPool;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.ToIntFunction;

/**
 * Encodes the rows of one PutTimeseriesData request directly from the page buffer. The result decodes to what the SDK
 * sends: one row per group, tags as a list, fields sorted by name. Rows share their common objects.
 */
public final class PutEncoder implements AutoCloseable {
    private static final ValueType[] TYPES = ValueType.values();
    private static final int GROUP_SIZE = 20;
    private static final int ROW_SIZE = 32;
    private static final int TAG_SIZE = 12;
    private static final int REFERENCE_TABLE_SIZE = 8;

    private final PointBatch points;
    private final ToIntFunction<Series> metaUpdateTimes;
    private final FlatBufferWriter out;
    private final int groupVtable;
    private final int rowVtable;
    private final int tagVtable;
    private final int referenceVtable;
    private final int emptyString;
    private final int[] fieldNames;
    private final Map<FieldLayout, SharedLayout> layouts = new HashMap<>();
    private final Map<Series, SharedSeries> writtenSeries = new HashMap<>();

    /** The last string written at each index of a series key. Adjacent series usually differ at few indexes. */
    private byte[][] lastKeyParts = new byte[16][];

    private int[] lastKeyOffsets = new int[16];
    private final int[] vectors = new int[TYPES.length];
    private int[] scratch = new int[16];

    private record SharedSeries(Series series, int measurement, int dataSource, int tags, int metaUpdateTime) {}

    private record SharedLayout(FieldLayout layout, int names, int types, int valuesVtable) {}

    /** {@code metaUpdateTimes} returns the last metadata update time that the service reported for a series, or 0. */
    public PutEncoder(PointBatch points, ToIntFunction<Series> metaUpdateTimes, BufferPool pool, int expectedSize) {
        this.points = points;
        this.metaUpdateTimes = metaUpdateTimes;
        this.fieldNames = new int[points.fieldCount];
        out = new FlatBufferWriter(pool, expectedSize);
        groupVtable = out.addVtable(GROUP_SIZE, 4, 8, 12, 16);
        // data_source, tags, time, field_values, meta_cache_update_time, tag_list; time is last, to be aligned.
        rowVtable = out.addVtable(ROW_SIZE, 4, 8, 24, 12, 16, 20);
        tagVtable = out.addVtable(TAG_SIZE, 4, 8);
        referenceVtable = out.addVtable(REFERENCE_TABLE_SIZE, 4);
        emptyString = out.addString(new byte[0]);
    }

    /** The result is valid until {@link #close}. */
    @SuppressWarnings("ReferenceEquality") // Adjacent rows share instances.
    public ByteBuffer encode(int[] rows) {
        int[] groups = new int[rows.length];
        SharedSeries series = null;
        SharedLayout layout = null;
        for (int i = 0; i < rows.length; i++) {
            int row = rows[i];
            if (series == null || series.series() != points.getSeries(row)) {
                series = writtenSeries.computeIfAbsent(points.getSeries(row), this::writeSeries);
            }
            if (layout == null || layout.layout() != points.getLayout(row)) {
                layout = layouts.computeIfAbsent(points.getLayout(row), this::writeLayout);
            }
            groups[i] = writeGroup(row, series, layout);
        }
        return out.finish(writeReferenceTable(writeReferenceVector(groups, groups.length)));
    }

    private int writeGroup(int row, SharedSeries series, SharedLayout layout) {
        int values = writeValues(row, layout);
        out.alignTo8();
        int table = out.addTable(rowVtable, ROW_SIZE);
        out.putReference(table, 4, series.dataSource());
        out.putReference(table, 8, emptyString);
        out.putReference(table, 12, values);
        out.putInt(table, 16, series.metaUpdateTime());
        out.putReference(table, 20, series.tags());
        out.putLong(table, 24, points.getTimeMicros(row));

        int rows = out.addVector(1, 4);
        out.putReference(rows, 4, table);

        int group = out.addTable(groupVtable, GROUP_SIZE);
        out.putReference(group, 4, series.measurement());
        out.putReference(group, 8, layout.names());
        out.putReference(group, 12, layout.types());
        out.putReference(group, 16, rows);
        return group;
    }

    /** Writes one vector for each value type in the row. */
    private int writeValues(int row, SharedLayout layout) {
        int count = 0;
        for (ValueType type : TYPES) {
            int[] fields = layout.layout().getIndexesOfType(type);
            if (fields.length > 0) {
                vectors[count++] = type.isVariableLength()
                        ? writeVariableLengthValues(row, fields, type == ValueType.STRING)
                        : type == ValueType.BOOLEAN ? writeBooleans(row, fields) : writeNumbers(row, fields);
            }
        }
        int table = out.addTable(layout.valuesVtable(), 4 + 4 * count);
        for (int i = 0; i < count; i++) {
            out.putReference(table, 4 + 4 * i, vectors[i]);
        }
        return table;
    }

    /** Doubles are copied as raw bits, so they are never rounded or normalized. */
    private int writeNumbers(int row, int[] fields) {
        out.alignTo8();
        int vector = out.addVector(fields.length, Long.BYTES);
        for (int i = 0; i < fields.length; i++) {
            int valueRef = points.getValueRef(row, fields[i]);
            long bits = Bytes.getLong(points.getBuffer(valueRef), PointBatch.getOffset(valueRef));
            out.putLong(vector, 4 + Long.BYTES * i, bits);
        }
        return vector;
    }

    private int writeBooleans(int row, int[] fields) {
        int vector = out.addByteVector(fields.length, false);
        for (int i = 0; i < fields.length; i++) {
            int valueRef = points.getValueRef(row, fields[i]);
            out.putByte(vector, 4 + i, points.getBuffer(valueRef)[PointBatch.getOffset(valueRef)]);
        }
        return vector;
    }

    private int writeVariableLengthValues(int row, int[] fields, boolean strings) {
        int[] written = getScratchArray(fields.length);
        for (int i = 0; i < fields.length; i++) {
            int valueRef = points.getValueRef(row, fields[i]);
            int offset = PointBatch.getOffset(valueRef) + 4;
            int value = out.addBytes(points.getBuffer(valueRef), offset, points.getValueLength(valueRef), strings);
            written[i] = strings ? value : writeReferenceTable(value);
        }
        return writeReferenceVector(written, fields.length);
    }

    private SharedSeries writeSeries(Series series) {
        int count = series.tags.length / 2;
        int[] tags = getScratchArray(count);
        for (int i = 0; i < count; i++) {
            int name = writeKeyPart(2 + 2 * i, series.tags[2 * i]);
            int value = writeKeyPart(3 + 2 * i, series.tags[2 * i + 1]);
            tags[i] = out.addTable(tagVtable, TAG_SIZE);
            out.putReference(tags[i], 4, name);
            out.putReference(tags[i], 8, value);
        }
        int measurement = writeKeyPart(0, series.measurement);
        int dataSource = writeKeyPart(1, series.dataSource);
        return new SharedSeries(
                series, measurement, dataSource, writeReferenceVector(tags, count), metaUpdateTimes.applyAsInt(series));
    }

    private int writeKeyPart(int index, byte[] text) {
        if (index == lastKeyParts.length) {
            lastKeyParts = Arrays.copyOf(lastKeyParts, 2 * index);
            lastKeyOffsets = Arrays.copyOf(lastKeyOffsets, 2 * index);
        }
        if (!Arrays.equals(lastKeyParts[index], text)) {
            lastKeyParts[index] = text;
            lastKeyOffsets[index] = out.addString(text);
        }
        return lastKeyOffsets[index];
    }

    private SharedLayout writeLayout(FieldLayout layout) {
        int count = layout.fields.length;
        int[] names = getScratchArray(count);
        int types = out.addByteVector(count, false);
        for (int i = 0; i < count; i++) {
            Field field = layout.fields[layout.indexesByName[i]];
            if (fieldNames[field.id] == 0) {
                fieldNames[field.id] = out.addString(field.name);
            }
            names[i] = fieldNames[field.id];
            out.putByte(types, 4 + i, field.type.flatBufferCode);
        }
        int[] positions = new int[TYPES.length];
        int tableSize = 4;
        for (int i = 0; i < TYPES.length; i++) {
            if (layout.getIndexesOfType(TYPES[i]).length > 0) {
                positions[i] = tableSize;
                tableSize += 4;
            }
        }
        return new SharedLayout(layout, writeReferenceVector(names, count), types, out.addVtable(tableSize, positions));
    }

    private int writeReferenceVector(int[] targets, int count) {
        int vector = out.addVector(count, 4);
        for (int i = 0; i < count; i++) {
            out.putReference(vector, 4 + 4 * i, targets[i]);
        }
        return vector;
    }

    /** The root and a binary value are both single-field tables. */
    private int writeReferenceTable(int target) {
        int table = out.addTable(referenceVtable, REFERENCE_TABLE_SIZE);
        out.putReference(table, 4, target);
        return table;
    }

    private int[] getScratchArray(int count) {
        if (scratch.length < count) {
            scratch = new int[count];
        }
        return scratch;
    }

    @Override
    public void close() {
        out.close();
    }
}
