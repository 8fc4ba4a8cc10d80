package io.tablestoresync.bench.launch;

import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.sdkloop.SdkLoop;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The column parameters of the DataX reader and writer for a generated table. */
record DataXColumns(Map<String, Object> reader, Map<String, Object> writer) {
    private static final int ROWS_PER_DEVICE = 100;
    private static final List<Map<String, String>> FIELDS = List.of(
            createColumn("busy", "bool"),
            createColumn("jobs", "int"),
            createColumn("load", "double"),
            createColumn("note", "string"));

    /** Supports {@link DataProfile#STANDARD} and {@link DataProfile#WIDE}. */
    static DataXColumns of(Dataset dataset) {
        return dataset.profile() == DataProfile.WIDE ? ofWide(dataset.rows()) : ofTimeseries();
    }

    private static DataXColumns ofTimeseries() {
        List<Map<String, String>> keys = List.of(
                Map.of("name", "_m_name"),
                Map.of("name", "_data_source"),
                Map.of("name", "_tags"),
                createColumn("_time", "int"));
        Map<String, Object> both = Map.of("isTimeseriesTable", "true", "column", concat(keys, FIELDS));
        return new DataXColumns(both, both);
    }

    /** Sets explicit split points, so that each channel gets an equal share of the rows. */
    private static DataXColumns ofWide(long rowCount) {
        List<Map<String, String>> keys = List.of(createColumn("device", "string"), createColumn("seq", "int"));
        var attributes =
                concat(FIELDS, Lists.transform(List.of("rack", "role", "zone"), name -> createColumn(name, "string")));
        List<Map<String, String>> splits = IntStream.range(1, SdkLoop.SPLIT_COUNT)
                .mapToObj(split -> String.format(
                        Locale.ROOT, "device-%07d", rowCount / ROWS_PER_DEVICE * split / SdkLoop.SPLIT_COUNT))
                .map(device -> Map.of("type", "string", "value", device))
                .toList();
        var names = Lists.transform(concat(keys, attributes), column -> Maps.filterKeys(column, "name"::equals));
        var begin = List.of(Map.of("type", "INF_MIN"));
        var end = List.of(Map.of("type", "INF_MAX"));
        return new DataXColumns(
                Map.of("column", names, "range", Map.of("begin", begin, "end", end, "split", splits)),
                Map.of("primaryKey", keys, "column", attributes, "writeMode", "PutRow"));
    }

    private static Map<String, String> createColumn(String name, String type) {
        return Map.of("name", name, "type", type);
    }

    private static <T> List<T> concat(List<T> first, List<T> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
