package io.tablestoresync.emulator.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import com.google.common.io.ByteArrayDataOutput;
import com.google.common.io.ByteStreams;
import com.google.common.primitives.Longs;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** Stores a SHA-256 for each source row, matches target rows against them, and counts the differences. */
final class DifferenceCounter<K> {
    private static final int MAX_EXAMPLES = 10;

    private enum Kind {
        MISSING,
        DIFFERENT,
        EXTRA,
        SERIES
    }

    private final Map<K, HashCode> unmatched = new HashMap<>();
    private final Multiset<Kind> counts = EnumMultiset.create(Kind.class);
    private final List<String> examples = new ArrayList<>();
    private long sourceRowCount;

    static byte[] encodeFields(TimeseriesRow row) {
        ByteArrayDataOutput out = ByteStreams.newDataOutput(128);
        row.getFields().forEach((name, value) -> writeColumn(name, value, out));
        return out.toByteArray();
    }

    static byte[] encodeCells(Row row) {
        ByteArrayDataOutput out = ByteStreams.newDataOutput(128);
        for (Column cell : row.getColumns()) {
            writeColumn(cell.getName(), cell.getValue(), out);
            out.writeLong(cell.getTimestamp());
        }
        return out.toByteArray();
    }

    private static void writeColumn(String name, ColumnValue value, ByteArrayDataOutput out) {
        byte[] bytes = switch (value.getType()) {
            case STRING -> value.asStringInBytes();
            case BINARY -> value.asBinary();
            case DOUBLE -> Longs.toByteArray(Double.doubleToRawLongBits(value.asDouble()));
            default -> value.toString().getBytes(UTF_8);
        };
        out.writeUTF(name);
        out.writeUTF(value.getType().name());
        out.writeInt(bytes.length);
        out.write(bytes);
    }

    void addSourceRow(K key, byte[] content) {
        sourceRowCount++;
        unmatched.put(key, Hashing.sha256().hashBytes(content));
    }

    /** Must be called after all source rows have been added. */
    void addTargetRow(K key, byte[] content) {
        HashCode expected = unmatched.remove(key);
        if (!Hashing.sha256().hashBytes(content).equals(expected)) {
            recordDifference(expected == null ? Kind.EXTRA : Kind.DIFFERENT, key);
        }
    }

    void addSeriesDifference(String description) {
        recordDifference(Kind.SERIES, description);
    }

    Comparison buildComparison() {
        unmatched.keySet().forEach(key -> recordDifference(Kind.MISSING, key));
        return new Comparison(
                sourceRowCount,
                counts.count(Kind.MISSING),
                counts.count(Kind.DIFFERENT),
                counts.count(Kind.EXTRA),
                counts.count(Kind.SERIES),
                List.copyOf(examples));
    }

    private void recordDifference(Kind kind, Object description) {
        counts.add(kind);
        if (examples.size() < MAX_EXAMPLES) {
            examples.add(kind.name().toLowerCase(Locale.ROOT) + ": " + description);
        }
    }
}
