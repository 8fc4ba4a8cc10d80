package io.tablestoresync.worker.tablestore.codec;

import com.alicloud.openservices.tablestore.core.protocol.PlainBufferBuilder;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesProtocolBuilder;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.FieldValues;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.FlatBufferRowGroup;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.FlatBufferRowInGroup;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.flatbuffer.FlatBufferRows;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.cache.CacheBuilder;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Encodes and decodes pages and requests using only the SDK, as a reference. */
public final class SdkCodec {
    private SdkCodec() {}

    /** With {@code customKeys}, tag {@code k} and field {@code load} (if its type allows) become key columns. */
    public static byte[] encodePage(List<TimeseriesRow> rows, boolean customKeys) throws IOException {
        ByteArrayOutputStream page = new ByteArrayOutputStream();
        for (TimeseriesRow row : rows) {
            byte[] encoded = PlainBufferBuilder.buildRowPutChangeWithHeader(toWideRow(row, customKeys));
            int header = page.size() == 0 ? 0 : Integer.BYTES;
            page.write(encoded, header, encoded.length - header);
        }
        return page.toByteArray();
    }

    static List<List<Object>> buildDecodedRequest(List<TimeseriesRow> rows) {
        return decode(TimeseriesProtocolBuilder.buildFlatbufferRows(
                rows, "cpu", CacheBuilder.newBuilder().build()));
    }

    /** Decodes every observable property of each row group, including which vectors are absent. */
    static List<List<Object>> decode(ByteBuffer request) {
        FlatBufferRows root = FlatBufferRows.getRootAsFlatBufferRows(request.slice());
        return IntStream.range(0, root.rowGroupsLength())
                .mapToObj(root::rowGroups)
                .map(SdkCodec::decode)
                .toList();
    }

    private static List<Object> decode(FlatBufferRowGroup group) {
        FlatBufferRowInGroup row = group.rows(0);
        FieldValues values = row.fieldValues();
        return List.of(
                group.rowsLength(),
                group.measurementName(),
                collectElements(group.fieldNamesLength(), group::fieldNames),
                collectElements(group.fieldTypesLength(), group::fieldTypes),
                row.dataSource(),
                row.tags(),
                row.time(),
                row.metaCacheUpdateTime(),
                collectElements(
                        row.tagListLength(),
                        i -> List.of(row.tagList(i).name(), row.tagList(i).value())),
                collectElements(values.longValuesLength(), values::longValues),
                values.longValuesAsByteBuffer() == null,
                collectElements(values.boolValuesLength(), values::boolValues),
                values.boolValuesAsByteBuffer() == null,
                collectElements(values.doubleValuesLength(), i -> Double.doubleToRawLongBits(values.doubleValues(i))),
                collectElements(values.stringValuesLength(), values::stringValues),
                collectElements(
                        values.binaryValuesLength(),
                        i -> collectElements(values.binaryValues(i).valueLength(), values.binaryValues(i)::value)));
    }

    private static List<Object> collectElements(int length, IntFunction<Object> element) {
        return IntStream.range(0, length).mapToObj(element).toList();
    }

    private static RowPutChange toWideRow(TimeseriesRow row, boolean customKeys) throws IOException {
        TimeseriesKey series = row.getTimeseriesKey();
        SortedMap<String, String> tags = new TreeMap<>(series.getTags());
        PrimaryKeyBuilder key = PrimaryKeyBuilder.createPrimaryKeyBuilder()
                .addPrimaryKeyColumn("_#h", PrimaryKeyValue.fromString("h" + series.hashCode()));
        if (customKeys && tags.containsKey("k")) {
            key.addPrimaryKeyColumn("k", PrimaryKeyValue.fromString(tags.remove("k")));
        }
        key.addPrimaryKeyColumn("_m_name", PrimaryKeyValue.fromString(series.getMeasurementName()))
                .addPrimaryKeyColumn("_data_source", PrimaryKeyValue.fromString(series.getDataSource()))
                .addPrimaryKeyColumn(
                        "_tags", PrimaryKeyValue.fromString(TimeseriesProtocolBuilder.buildTagsString(tags)))
                .addPrimaryKeyColumn("_time", PrimaryKeyValue.fromLong(row.getTimeInUs()));
        SortedMap<String, ColumnValue> fields = new TreeMap<>(row.getFields());
        if (customKeys
                && fields.containsKey("load")
                && fields.get("load").getType().name().matches("INTEGER|STRING|BINARY")) {
            key.addPrimaryKeyColumn("load", PrimaryKeyValue.fromColumn(fields.remove("load")));
        }
        RowPutChange change = new RowPutChange("cpu", key.build());
        fields.forEach((name, value) -> {
            if (customKeys) {
                change.addColumn(name + ":x", value);
            } else {
                change.addColumn(name + ":x", value, row.getTimeInUs() / 1000);
            }
        });
        return change;
    }
}
