package io.tablestoresync.worker.tablestore.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesResponseFactory;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A series key as the bytes that the service sent, independent of the table's primary key columns. */
public final class Series {
    final byte[] measurement;
    final byte[] dataSource;

    /** Alternating names and values, sorted by name. */
    final byte[][] tags;

    private final long hash;

    /** Takes ownership of the arrays. */
    public Series(byte[] measurement, byte[] dataSource, byte[][] tags) {
        this.measurement = measurement;
        this.dataSource = dataSource;
        this.tags = tags;
        long combined = Hashes.combine(
                Hashes.hashBytes(measurement, 0, measurement.length),
                Hashes.hashBytes(dataSource, 0, dataSource.length));
        for (byte[] part : tags) {
            combined = Hashes.combine(combined, Hashes.hashBytes(part, 0, part.length));
        }
        hash = combined;
    }

    public static Series of(String measurement, String dataSource, Map<String, String> tags) {
        byte[][] pairs = tags.entrySet().stream()
                .map(tag -> new byte[][] {
                    tag.getKey().getBytes(UTF_8), tag.getValue().getBytes(UTF_8)
                })
                .sorted((one, other) -> Arrays.compareUnsigned(one[0], other[0]))
                .flatMap(Arrays::stream)
                .toArray(byte[][]::new);
        return new Series(measurement.getBytes(UTF_8), dataSource.getBytes(UTF_8), pairs);
    }

    /** The service returns tags either as a list or as one string. */
    public static Series of(Timeseries.TimeseriesKey key) {
        Map<String, String> tags = new HashMap<>(
                key.getTags().isEmpty() ? Map.of() : TimeseriesResponseFactory.parseTagsOrAttrs(key.getTags()));
        key.getTagListList().forEach(tag -> tags.put(tag.getName(), tag.getValue()));
        return of(key.getMeasurement(), key.getSource(), tags);
    }

    /** Index 0 is the measurement, 1 the data source, and the rest are tag values. The array is not copied. */
    public byte[] getKeyPart(int index) {
        return index == 0 ? measurement : index == 1 ? dataSource : tags[2 * index - 3];
    }

    public List<String> getTagNames() {
        List<String> names = new ArrayList<>(tags.length / 2);
        for (int i = 0; i < tags.length; i += 2) {
            names.add(new String(tags[i], UTF_8));
        }
        return names;
    }

    public boolean hasTagNamesOf(Series other) {
        boolean same = tags.length == other.tags.length;
        for (int i = 0; same && i < tags.length; i += 2) {
            same = Arrays.equals(tags[i], other.tags[i]);
        }
        return same;
    }

    public long getHash() {
        return hash;
    }

    public boolean hasMeasurement(byte[] name) {
        return Arrays.equals(measurement, name);
    }

    public Timeseries.TimeseriesKey toKey() {
        Timeseries.TimeseriesKey.Builder key = Timeseries.TimeseriesKey.newBuilder()
                .setMeasurementBytes(ByteString.copyFrom(measurement))
                .setSourceBytes(ByteString.copyFrom(dataSource));
        for (int i = 0; i < tags.length; i += 2) {
            key.addTagList(Timeseries.TimeseriesTag.newBuilder()
                    .setNameBytes(ByteString.copyFrom(tags[i]))
                    .setValueBytes(ByteString.copyFrom(tags[i + 1])));
        }
        return key.build();
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Series that
                && hash == that.hash
                && Arrays.equals(measurement, that.measurement)
                && Arrays.equals(dataSource, that.dataSource)
                && Arrays.deepEquals(tags, that.tags);
    }

    @Override
    public int hashCode() {
        return Long.hashCode(hash);
    }
}
