package io.tablestoresync.emulator.client;

import static io.tablestoresync.emulator.client.DifferenceCounter.encodeFields;

import com.alicloud.openservices.tablestore.model.ColumnType;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Sets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;

/** Compares two time series tables. */
final class TableComparer {

    private record Key(TimeseriesKey series, long time, List<String> fieldKeys) {}

    private final TableReader source;
    private final TableReader target;
    private final Set<String> fieldKeys = new TreeSet<>();
    private final Map<TimeseriesKey, TimeseriesKey> sourceSeries = new HashMap<>();
    private final DifferenceCounter<Key> differences = new DifferenceCounter<>();

    TableComparer(TableReader source, TableReader target) {
        this.source = source;
        this.target = target;
    }

    Comparison compare() {
        fieldKeys.addAll(source.readFieldKeyNames());
        fieldKeys.addAll(target.readFieldKeyNames());
        source.forEachRow(row -> {
            TimeseriesKey shared = sourceSeries.computeIfAbsent(row.getTimeseriesKey(), series -> series);
            differences.addSourceRow(buildKey(shared, row), encodeFields(row));
        });
        target.forEachRow(row -> differences.addTargetRow(buildKey(row.getTimeseriesKey(), row), encodeFields(row)));
        compareSeries();
        return differences.buildComparison();
    }

    private void compareSeries() {
        Map<TimeseriesKey, Map<String, String>> expected = source.readAttributes();
        Map<TimeseriesKey, Map<String, String>> actual = target.readAttributes();
        for (TimeseriesKey series : Sets.union(expected.keySet(), actual.keySet())) {
            // Copying points creates series metadata in the target, even if the source has none.
            Map<String, String> expectedAttributes =
                    expected.getOrDefault(series, sourceSeries.containsKey(series) ? Map.of() : null);
            if (!Objects.equals(expectedAttributes, actual.get(series))) {
                differences.addSeriesDifference(
                        series + " has attributes " + actual.get(series) + ", not " + expectedAttributes);
            }
        }
    }

    private Key buildKey(TimeseriesKey series, TimeseriesRow row) {
        List<String> values = new ArrayList<>();
        for (String name : fieldKeys) {
            ColumnValue value = row.getFields().get(name);
            if (value != null) {
                values.add(name + "="
                        + (value.getType() == ColumnType.BINARY
                                ? HexFormat.of().formatHex(value.asBinary())
                                : value.toString()));
            }
        }
        return new Key(series, row.getTimeInUs(), List.copyOf(values));
    }
}
