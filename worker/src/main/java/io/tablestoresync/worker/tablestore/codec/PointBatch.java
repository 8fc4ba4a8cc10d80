package io.tablestoresync.worker.tablestore.codec;

import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.Sequence;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An index of the rows of one page, reused for the next page. Values stay in the response buffer. A value reference is
 * the value's offset, with {@link #ADDED_FLAG} set if the value is in {@link #addedBytes}.
 */
public final class PointBatch implements RowBatch {
    private static final byte[] EMPTY_BYTES = {};

    static final int ADDED_FLAG = Integer.MIN_VALUE;

    private byte[] bytes = EMPTY_BYTES;

    /** Values created by a transformation. */
    byte[] addedBytes = EMPTY_BYTES;

    /** The transformed rows, retained to reuse their arrays. */
    private @Nullable PointBatch transformed;

    private final List<Series> series = new ArrayList<>();
    final List<FieldLayout> layouts = new ArrayList<>();
    int fieldCount;
    private int size;
    private int[] seriesIndexes = new int[64];
    private int[] layoutIndexes = new int[64];
    private int[] encodedSizes = new int[64];
    private long[] times = new long[64];
    private Sequence[] sequences = new Sequence[64];
    private final BitSet deletions = new BitSet();
    private int[] firstValueIndexes = new int[65];

    /** The reference of each value. For a variable-length value it points to the length prefix. */
    private int[] valueRefs = new int[256];

    /** Clears this batch and returns a reader that fills it from {@code page}. */
    public PlainBufferReader createReader(byte[] page, SeriesCache cache) {
        clear();
        bytes = page;
        return new PlainBufferReader(page, this, cache);
    }

    /** Starts a transformed batch, which is valid until this batch is cleared or this method is called again. */
    public PointBatchBuilder createBuilder() {
        if (transformed == null) {
            transformed = new PointBatch();
        }
        transformed.clear();
        transformed.bytes = bytes;
        return new PointBatchBuilder(this, transformed);
    }

    @Override
    public void clear() {
        if (transformed != null) {
            transformed.clear();
        }
        addedBytes = EMPTY_BYTES;
        deletions.clear();
        bytes = EMPTY_BYTES;
        size = 0;
        fieldCount = 0;
        series.clear();
        layouts.clear();
    }

    @Override
    public int size() {
        return size;
    }

    public Series getSeries(int row) {
        return series.get(seriesIndexes[row]);
    }

    public long getTimeMicros(int row) {
        return times[row];
    }

    @Override
    public long getWriteTimeMicros(int row) {
        return sequences[row].writeTimeMicros();
    }

    /** Whether the row is a stream record that deletes a point, which cannot be applied to a time series table. */
    public boolean isDeletion(int row) {
        return deletions.get(row);
    }

    public void markLastAsDeletion() {
        deletions.set(Math.max(0, size - 1));
    }

    public DecodedRow decode(int row) {
        return new DecodedRow(
                Operation.PUT,
                DisplayValues.toRowKey(getSeries(row).toKey(), times[row], decodeFields(row, true)),
                decodeFields(row, false),
                sequences[row]);
    }

    public boolean hasSameKey(int row, int other) {
        return times[row] == times[other]
                && getSeries(row).equals(getSeries(other))
                && decodeFields(row, true).equals(decodeFields(other, true));
    }

    /** The size of the row in the response, in bytes. */
    public int getEncodedSize(int row) {
        return encodedSizes[row];
    }

    /** Decodes the field primary keys if {@code keys} is true, otherwise the other fields. */
    private List<Cell> decodeFields(int row, boolean keys) {
        FieldLayout layout = getLayout(row);
        List<Cell> decoded = new ArrayList<>();
        for (int i = keys ? 0 : layout.keyCount; i < (keys ? layout.keyCount : layout.fields.length); i++) {
            decoded.add(Cell.of(layout.fields[i].getName(), getValue(row, i)));
        }
        return decoded;
    }

    /** Hashes the series, the time, and every field's name, type and value bits. */
    public long hashRow(int row) {
        return hashFields(row, field -> true);
    }

    /** Hashes the series, the time, and the fields in {@code fieldKeys}. */
    public long hashKey(int row, Set<String> fieldKeys) {
        return fieldKeys.isEmpty()
                ? Hashes.combine(getSeries(row).getHash(), times[row])
                : hashFields(row, field -> fieldKeys.contains(field.getName()));
    }

    private long hashFields(int row, Predicate<Field> included) {
        Field[] fields = getLayout(row).fields;
        long sum = 0;
        for (int i = 0; i < fields.length; i++) {
            Field field = fields[i];
            if (included.test(field)) {
                int valueRef = getValueRef(row, i);
                byte[] buffer = getBuffer(valueRef);
                int offset = getOffset(valueRef);
                long value = field.type.isVariableLength()
                        ? Hashes.hashBytes(buffer, offset + 4, Bytes.getInt(buffer, offset))
                        : field.type == ValueType.BOOLEAN ? buffer[offset] : Bytes.getLong(buffer, offset);
                sum += Hashes.combine(field.hash, value);
            }
        }
        return Hashes.combine(Hashes.combine(getSeries(row).getHash(), times[row]), sum);
    }

    /** Returns the value in the representation of {@link Cell}. */
    public Object getValue(int row, int field) {
        int valueRef = getValueRef(row, field);
        return getLayout(row).fields[field].type.read(getBuffer(valueRef), getOffset(valueRef));
    }

    byte[] getBuffer(int valueRef) {
        return valueRef < 0 ? addedBytes : bytes;
    }

    static int getOffset(int valueRef) {
        return valueRef & ~ADDED_FLAG;
    }

    /** Returns the length of a string or binary value. */
    int getValueLength(int valueRef) {
        return Bytes.getInt(getBuffer(valueRef), getOffset(valueRef));
    }

    Sequence getSequence(int row) {
        return sequences[row];
    }

    public FieldLayout getLayout(int row) {
        return layouts.get(layoutIndexes[row]);
    }

    public int getValueRef(int row, int field) {
        return valueRefs[firstValueIndexes[row] + field];
    }

    int addField() {
        return fieldCount++;
    }

    int addSeries(Series newSeries) {
        series.add(newSeries);
        return series.size() - 1;
    }

    int addLayout(FieldLayout layout) {
        layouts.add(layout);
        return layouts.size() - 1;
    }

    /** Sets a value of the row that {@link #addRow} adds next. */
    void setValue(int field, int offset) {
        int index = firstValueIndexes[size] + field;
        if (index == valueRefs.length) {
            valueRefs = Arrays.copyOf(valueRefs, 2 * index);
        }
        valueRefs[index] = offset;
    }

    void addRow(int seriesIndex, long time, Sequence sequence, int layoutIndex, int valueCount, int encodedSize) {
        if (size == times.length) {
            seriesIndexes = Arrays.copyOf(seriesIndexes, 2 * size);
            layoutIndexes = Arrays.copyOf(layoutIndexes, 2 * size);
            encodedSizes = Arrays.copyOf(encodedSizes, 2 * size);
            times = Arrays.copyOf(times, 2 * size);
            sequences = Arrays.copyOf(sequences, 2 * size);
            firstValueIndexes = Arrays.copyOf(firstValueIndexes, 2 * size + 1);
        }
        seriesIndexes[size] = seriesIndex;
        layoutIndexes[size] = layoutIndex;
        encodedSizes[size] = encodedSize;
        times[size] = time;
        sequences[size] = sequence;
        firstValueIndexes[size + 1] = firstValueIndexes[size] + valueCount;
        size++;
    }
}
