package io.tablestoresync.worker.tablestore.codec;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.RowKey;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Converts keys and cells to printable values. Binary values are in Base64. */
public final class DisplayValues {
    private DisplayValues() {}

    /** Maps each column name to its first value. */
    public static Map<String, Object> toMap(List<Cell> cells) {
        Map<String, Object> values = new LinkedHashMap<>();
        for (Cell cell : cells) {
            if (cell.value() instanceof ByteString bytes) {
                values.putIfAbsent(cell.name(), Base64.getEncoder().encodeToString(bytes.toByteArray()));
            } else if (cell.value() != null) {
                values.putIfAbsent(cell.name(), cell.value());
            }
        }
        return values;
    }

    public static RowKey toRowKey(List<Cell> primaryKey) {
        return new RowKey(null, null, null, null, null, toMap(primaryKey));
    }

    public static RowKey toRowKey(Timeseries.TimeseriesKey series, @Nullable Long timeMicros, List<Cell> fieldKeys) {
        Map<String, String> tags = new TreeMap<>();
        series.getTagListList().forEach(tag -> tags.put(tag.getName(), tag.getValue()));
        return new RowKey(series.getMeasurement(), series.getSource(), tags, timeMicros, toMap(fieldKeys), null);
    }
}
