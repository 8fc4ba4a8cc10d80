package io.tablestoresync.emulator.point;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import java.util.Collections;
import java.util.SortedMap;

/** The key of one time series. Its hash identifies it: 64-bit collisions are negligible at in-memory sizes. */
public final class Series {
    private final String measurement;
    private final String dataSource;
    private final SortedMap<String, String> tags;
    private final String tagsText;
    private final long hash;

    public Series(String measurement, String dataSource, SortedMap<String, String> tags) {
        this.measurement = measurement;
        this.dataSource = dataSource;
        this.tags = Collections.unmodifiableSortedMap(tags);
        this.tagsText = TagsFormat.format(tags);
        this.hash = Hashes.mix(Hashes.mix(Hashes.of(measurement)) + Hashes.of(dataSource)) + Hashes.of(tagsText);
    }

    /** Parses a key whose tags are a list, or the single string that older SDKs send. */
    public static Series from(Timeseries.TimeseriesKey key) {
        SortedMap<String, String> tags = TagsFormat.parse(key.getTags());
        key.getTagListList().forEach(tag -> tags.put(tag.getName(), tag.getValue()));
        return new Series(key.getMeasurement(), key.getSource(), tags);
    }

    public String getMeasurement() {
        return measurement;
    }

    public String getDataSource() {
        return dataSource;
    }

    public SortedMap<String, String> getTags() {
        return tags;
    }

    public String getTagsText() {
        return tagsText;
    }

    public long getHash() {
        return hash;
    }

    /** Returns its sort key, from 0 to {@link Long#MAX_VALUE}, in a table with {@code salt}. */
    public long getSortKey(long salt) {
        return Hashes.mix(hash ^ salt) >>> 1;
    }
}
