package io.tablestoresync.worker.engine.transform;

import static io.tablestoresync.api.spec.FieldType.STRING;

import com.alicloud.openservices.tablestore.model.Column;
import com.alicloud.openservices.tablestore.model.ColumnType;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.worker.fixture.TestEnvironment;
import java.nio.ByteBuffer;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.TreeMap;

/**
 * A row of either kind in plain values, to and from the SDK's. Binary values are ByteBuffers.
 *
 * @param tags with {@code _m_name} and {@code _data_source}
 * @param key with {@code _time}
 * @param fields by name and version, which is 0 for a point
 */
record ModelRow(Map<String, Object> tags, Map<String, Object> key, Map<String, NavigableMap<Long, Object>> fields) {
    ModelRow() {
        this(new TreeMap<>(), new LinkedHashMap<>(), new TreeMap<>());
    }

    static ModelRow of(TimeseriesRow point, Collection<String> fieldKeys) {
        ModelRow row = new ModelRow();
        row.tags.putAll(point.getTimeseriesKey().getTags());
        row.tags.put("_m_name", point.getTimeseriesKey().getMeasurementName());
        row.tags.put("_data_source", point.getTimeseriesKey().getDataSource());
        row.key.put("_time", point.getTimeInUs());
        point.getFields().forEach((name, value) -> {
            if (fieldKeys.contains(name)) {
                row.key.put(name, fromSdkValue(value));
            } else {
                row.put(name, 0, fromSdkValue(value));
            }
        });
        return row;
    }

    static ModelRow of(Row wide) {
        ModelRow row = new ModelRow();
        for (PrimaryKeyColumn column : wide.getPrimaryKey().getPrimaryKeyColumns()) {
            PrimaryKeyValue value = column.getValue();
            row.key.put(
                    column.getName(),
                    switch (value.getType()) {
                        case STRING -> value.asString();
                        case INTEGER -> (Object) value.asLong();
                        default -> ByteBuffer.wrap(value.asBinary());
                    });
        }
        for (Column cell : wide.getColumns()) {
            row.put(cell.getName(), cell.getTimestamp(), fromSdkValue(cell.getValue()));
        }
        return row;
    }

    void put(String field, long version, Object value) {
        fields.computeIfAbsent(field, name -> new TreeMap<>()).put(version, value);
    }

    Object getNewestValue(String field) {
        return fields.containsKey(field) ? fields.get(field).lastEntry().getValue() : null;
    }

    TimeseriesRow toPoint() {
        Map<String, String> seriesTags = new TreeMap<>();
        tags.forEach((name, value) -> seriesTags.put(name, (String) value));
        TimeseriesRow point = new TimeseriesRow(
                new TimeseriesKey(seriesTags.remove("_m_name"), seriesTags.remove("_data_source"), seriesTags),
                (Long) key.get("_time"));
        key.keySet().stream()
                .filter(name -> !name.equals("_time"))
                .forEach(name -> point.addField(name, toSdkValue(key.get(name))));
        fields.keySet().forEach(name -> point.addField(name, toSdkValue(getNewestValue(name))));
        return point;
    }

    RowPutChange toPut() {
        PrimaryKeyBuilder builder = PrimaryKeyBuilder.createPrimaryKeyBuilder();
        key.forEach((name, value) -> builder.addPrimaryKeyColumn(name, PrimaryKeyValue.fromColumn(toSdkValue(value))));
        RowPutChange put = new RowPutChange(TestEnvironment.TABLE, builder.build());
        fields.forEach((name, versions) ->
                versions.forEach((version, value) -> put.addColumn(name, toSdkValue(value), version)));
        return put;
    }

    private static Object fromSdkValue(ColumnValue value) {
        return value.getType() == ColumnType.BINARY ? ByteBuffer.wrap(value.asBinary()) : value.getValue();
    }

    @SuppressWarnings("ByteBufferBackingArray") // Each wraps a whole array.
    private static ColumnValue toSdkValue(Object value) {
        if (value instanceof ByteBuffer bytes) {
            return ColumnValue.fromBinary(bytes.array());
        }
        return new ColumnValue(
                value,
                value instanceof Long
                        ? ColumnType.INTEGER
                        : value instanceof Double
                                ? ColumnType.DOUBLE
                                : value instanceof Boolean ? ColumnType.BOOLEAN : ColumnType.STRING);
    }
}
