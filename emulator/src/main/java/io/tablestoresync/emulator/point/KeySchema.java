package io.tablestoresync.emulator.point;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import java.util.HexFormat;
import java.util.List;

/** A time series table's key columns: those before {@code _time}, and the field primary keys after it. */
public record KeySchema(List<String> seriesKeys, List<Field> fieldKeys) {
    public static final String MEASUREMENT = "_m_name";
    public static final String DATA_SOURCE = "_data_source";
    public static final String TAGS = "_tags";
    public static final KeySchema DEFAULT = new KeySchema(List.of(MEASUREMENT, DATA_SOURCE, TAGS), List.of());

    public static KeySchema of(Timeseries.TimeseriesTableMeta meta) {
        List<String> seriesKeys = List.copyOf(meta.getTimeseriesKeySchemaList());
        List<Field> fieldKeys = List.copyOf(Lists.transform(meta.getFieldPrimaryKeySchemaList(), KeySchema::toField));
        return new KeySchema(seriesKeys.isEmpty() ? DEFAULT.seriesKeys : seriesKeys, fieldKeys);
    }

    private static Field toField(OtsInternalApi.PrimaryKeySchema key) {
        return new Field(
                key.getName(),
                switch (key.getType()) {
                    case INTEGER -> FieldType.INTEGER;
                    case STRING -> FieldType.STRING;
                    case BINARY -> FieldType.BINARY;
                    case PK_BOOLEAN -> FieldType.BOOLEAN;
                });
    }

    /** Returns the key columns that store one tag each. */
    public List<String> getTagColumns() {
        return seriesKeys.stream()
                .filter(column -> !DEFAULT.seriesKeys.contains(column))
                .toList();
    }

    String getColumnValue(String column, Series series) {
        return switch (column) {
            case MEASUREMENT -> series.getMeasurement();
            case DATA_SOURCE -> series.getDataSource();
            case TAGS ->
                equals(DEFAULT)
                        ? series.getTagsText()
                        : TagsFormat.format(Maps.filterKeys(series.getTags(), tag -> !seriesKeys.contains(tag)));
            default -> series.getTags().getOrDefault(column, "");
        };
    }

    public PointKey buildPointKey(Row row) {
        if (fieldKeys.isEmpty()) {
            return PointKey.minAtTime(row.timeMicros());
        }
        HexFormat hex = HexFormat.of();
        var text = new StringBuilder();
        for (Field key : fieldKeys) {
            int slot = row.layout().findSlot(key);
            text.append(
                    key.type().hasBytes()
                            ? hex.formatHex(row.bytes(), row.getOffset(slot), row.getOffset(slot) + row.getLength(slot))
                            : hex.toHexDigits(row.getBits(slot) ^ Long.MIN_VALUE));
            // '.' sorts before every hex digit, so a value sorts before longer values that start with it.
            text.append('.');
        }
        return new PointKey(row.timeMicros(), text.toString());
    }
}
