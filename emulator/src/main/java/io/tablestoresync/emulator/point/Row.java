package io.tablestoresync.emulator.point;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import io.tablestoresync.emulator.Point;
import java.io.ByteArrayOutputStream;
import java.util.Arrays;
import java.util.SortedMap;
import java.util.TreeMap;

/**
 * One point, in the representation shared by puts, storage, generation and pages. Each field is a {@code long}: the
 * bits of a number or boolean, or a {@link #packSlice} of the row's byte array.
 */
@SuppressWarnings("ArrayRecordComponent") // Rows are never compared, and copying the arrays would be too slow.
public record Row(Series series, long timeMicros, FieldLayout layout, long[] slots, byte[] bytes) {
    public static long packSlice(int offset, int length) {
        return (long) offset << 32 | length;
    }

    public long getBits(int slot) {
        return slots[slot];
    }

    public int getLength(int slot) {
        return (int) slots[slot];
    }

    int getOffset(int slot) {
        return (int) (slots[slot] >>> 32);
    }

    /** The size of the time, the field names and the values. */
    public long getDataSize() {
        long size = Long.BYTES + (long) layout.getNameBytes();
        for (int slot = 0; slot < slots.length; slot++) {
            int fixedSize = layout.getType(slot) == FieldType.BOOLEAN ? 1 : Long.BYTES;
            size += layout.getType(slot).hasBytes() ? getLength(slot) : fixedSize;
        }
        return size;
    }

    /** Returns a copy that references {@code sharedSeries} and does not retain the request's buffer. */
    public Row detach(Series sharedSeries) {
        var valueBytes = new ByteArrayOutputStream();
        long[] copiedSlots = slots.clone();
        for (int slot = 0; slot < slots.length; slot++) {
            if (layout.getType(slot).hasBytes()) {
                copiedSlots[slot] = packSlice(valueBytes.size(), getLength(slot));
                valueBytes.write(bytes, getOffset(slot), getLength(slot));
            }
        }
        return new Row(sharedSeries, timeMicros, layout, copiedSlots, valueBytes.toByteArray());
    }

    /** A hash of every key, name, type and value. */
    public long computeHash() {
        long sum = Hashes.mix(series.getHash() + Hashes.mix(timeMicros));
        for (int slot = 0; slot < slots.length; slot++) {
            long value =
                    layout.getType(slot).hasBytes() ? Hashes.of(bytes, getOffset(slot), getLength(slot)) : slots[slot];
            sum += Hashes.mix(layout.getHash(slot) ^ value);
        }
        return Hashes.mix(sum);
    }

    public Point toPoint() {
        SortedMap<String, ColumnValue> fields = new TreeMap<>();
        for (int slot = 0; slot < slots.length; slot++) {
            fields.put(layout.getFields().get(slot).name(), getValue(slot));
        }
        return new Point(series.getMeasurement(), series.getDataSource(), series.getTags(), timeMicros, fields);
    }

    private ColumnValue getValue(int slot) {
        return switch (layout.getType(slot)) {
            case INTEGER -> ColumnValue.fromLong(slots[slot]);
            case BOOLEAN -> ColumnValue.fromBoolean(slots[slot] != 0);
            case DOUBLE -> ColumnValue.fromDouble(Double.longBitsToDouble(slots[slot]));
            case STRING -> ColumnValue.fromString(new String(bytes, getOffset(slot), getLength(slot), UTF_8));
            case BINARY ->
                ColumnValue.fromBinary(Arrays.copyOfRange(bytes, getOffset(slot), getOffset(slot) + getLength(slot)));
        };
    }
}
