package io.tablestoresync.emulator.point;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.google.common.primitives.ImmutableIntArray;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.stream.IntStream;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Decodes the FlatBuffer of a put. Consecutive rows with the same series or field layout share those objects. */
public final class PutDecoder {
    /**
     * A row of a put.
     *
     * @param metaCacheTimeSeconds the client's cached time of the last write of the series metadata, or 0
     */
    public record Entry(Row row, long metaCacheTimeSeconds) {}

    // Field numbers in the SDK's timeseries.fbs.
    private static final int ROOT_GROUPS = 0;
    private static final int GROUP_MEASUREMENT = 0;
    private static final int GROUP_NAMES = 1;
    private static final int GROUP_TYPES = 2;
    private static final int GROUP_ROWS = 3;
    private static final int ROW_DATA_SOURCE = 0;
    private static final int ROW_TAGS_TEXT = 1;
    private static final int ROW_TIME = 2;
    private static final int ROW_VALUES = 3;
    private static final int ROW_META_CACHE_TIME = 4;
    private static final int ROW_TAG_LIST = 5;
    private static final int TAG_NAME = 0;
    private static final int TAG_VALUE = 1;
    private static final int BINARY_VALUE = 0;

    private record DecodedSeries(int measurement, int dataSource, int tagsText, int tagList, Series series) {}

    /** A layout and, for each of the five value vectors, the slots of its elements. */
    private record DecodedFields(int names, int types, FieldLayout layout, List<ImmutableIntArray> slotsByType) {}

    private static final FieldType[] TYPES = FieldType.values();

    private final byte[] bytes;
    private final FlatBuffer buffer;
    private @Nullable DecodedSeries lastSeries;
    private @Nullable DecodedFields lastFields;

    private PutDecoder(byte[] bytes) {
        this.bytes = bytes;
        this.buffer = new FlatBuffer(bytes);
    }

    public static List<Entry> decode(Timeseries.TimeseriesRows rows) {
        require(rows.getType() == Timeseries.RowsSerializeType.RST_FLAT_BUFFER, "Rows must be a FlatBuffer.");
        byte[] bytes = rows.getRowsData().toByteArray();
        var crc = new CRC32C();
        crc.update(bytes);
        require(
                rows.hasFlatbufferCrc32C() && rows.getFlatbufferCrc32C() == (int) crc.getValue(),
                "The CRC32C of the FlatBuffer does not match.");
        try {
            return new PutDecoder(bytes).readEntries();
        } catch (IndexOutOfBoundsException e) {
            throw invalidParameter("Failed to parse the FlatBuffer.");
        }
    }

    private List<Entry> readEntries() {
        int groups = buffer.getChild(buffer.getRoot(), ROOT_GROUPS);
        int count = buffer.getLength(groups);
        List<Entry> entries = new ArrayList<>(count);
        for (int i = 0; i < count; i++) {
            entries.add(readEntry(buffer.getChildElement(groups, i)));
        }
        return entries;
    }

    private Entry readEntry(int group) {
        int rows = buffer.getChild(group, GROUP_ROWS);
        require(buffer.getLength(rows) == 1, "A row group must hold exactly one row.");
        int row = buffer.getChildElement(rows, 0);
        DecodedFields fields = getFields(group);
        long[] slots = readValues(buffer.getChild(row, ROW_VALUES), fields);
        return new Entry(
                new Row(getSeries(group, row), buffer.readLongField(row, ROW_TIME), fields.layout(), slots, bytes),
                buffer.readUnsignedIntField(row, ROW_META_CACHE_TIME));
    }

    private long[] readValues(int values, DecodedFields fields) {
        long[] slots = new long[fields.layout().size()];
        for (FieldType type : TYPES) {
            int vector = buffer.getChild(values, type.getIndex());
            ImmutableIntArray targets = fields.slotsByType().get(type.getIndex());
            require(buffer.getLength(vector) == targets.length(), "Field values do not match field types.");
            for (int i = 0; i < targets.length(); i++) {
                slots[targets.get(i)] = switch (type) {
                    case INTEGER, DOUBLE -> buffer.readLongElement(vector, i);
                    case BOOLEAN -> buffer.readByteElement(vector, i) == 0 ? 0 : 1;
                    case STRING -> buffer.getSlice(buffer.getChildElement(vector, i));
                    case BINARY -> buffer.getSlice(buffer.getChild(buffer.getChildElement(vector, i), BINARY_VALUE));
                };
            }
        }
        return slots;
    }

    private DecodedFields getFields(int group) {
        int names = buffer.getChild(group, GROUP_NAMES);
        int types = buffer.getChild(group, GROUP_TYPES);
        DecodedFields last = lastFields;
        if (last == null || !buffer.hasSameBytes(types, last.types()) || !hasSameNames(names, last.names())) {
            last = readFields(names, types);
            lastFields = last;
        }
        return last;
    }

    private DecodedFields readFields(int names, int types) {
        require(buffer.getLength(names) == buffer.getLength(types), "Field names do not match field types.");
        List<Field> fields = IntStream.range(0, buffer.getLength(names))
                .mapToObj(i -> new Field(
                        buffer.readString(buffer.getChildElement(names, i)),
                        FieldType.ofCode(buffer.readByteElement(types, i))))
                .toList();
        require(fields.stream().map(Field::name).distinct().count() == fields.size(), "Duplicate field name.");
        FieldLayout layout = FieldLayout.of(fields);
        List<ImmutableIntArray> slotsByType = Arrays.stream(TYPES)
                .map(type -> ImmutableIntArray.copyOf(
                        fields.stream().filter(field -> field.type() == type).mapToInt(layout::findSlot)))
                .toList();
        return new DecodedFields(names, types, layout, slotsByType);
    }

    private boolean hasSameNames(int a, int b) {
        if (a == b) {
            return true;
        }
        boolean same = buffer.getLength(a) == buffer.getLength(b);
        for (int i = 0; same && i < buffer.getLength(a); i++) {
            same = buffer.hasSameBytes(buffer.getChildElement(a, i), buffer.getChildElement(b, i));
        }
        return same;
    }

    private Series getSeries(int group, int row) {
        int measurement = buffer.getChild(group, GROUP_MEASUREMENT);
        int dataSource = buffer.getChild(row, ROW_DATA_SOURCE);
        int tagsText = buffer.getChild(row, ROW_TAGS_TEXT);
        int tagList = buffer.getChild(row, ROW_TAG_LIST);
        DecodedSeries last = lastSeries;
        if (last != null
                && buffer.hasSameBytes(dataSource, last.dataSource())
                && buffer.hasSameBytes(measurement, last.measurement())
                && buffer.hasSameBytes(tagsText, last.tagsText())
                && hasSameTags(tagList, last.tagList())) {
            return last.series();
        }
        var series =
                new Series(buffer.readString(measurement), buffer.readString(dataSource), readTags(tagsText, tagList));
        lastSeries = new DecodedSeries(measurement, dataSource, tagsText, tagList, series);
        return series;
    }

    private SortedMap<String, String> readTags(int text, int list) {
        SortedMap<String, String> tags = TagsFormat.parse(buffer.readString(text));
        for (int i = 0; i < buffer.getLength(list); i++) {
            int tag = buffer.getChildElement(list, i);
            tags.put(
                    buffer.readString(buffer.getChild(tag, TAG_NAME)),
                    buffer.readString(buffer.getChild(tag, TAG_VALUE)));
        }
        return tags;
    }

    private boolean hasSameTags(int a, int b) {
        if (a == b) {
            return true;
        }
        boolean same = buffer.getLength(a) == buffer.getLength(b);
        for (int i = 0; same && i < buffer.getLength(a); i++) {
            int tagA = buffer.getChildElement(a, i);
            int tagB = buffer.getChildElement(b, i);
            same = buffer.hasSameBytes(buffer.getChild(tagA, TAG_NAME), buffer.getChild(tagB, TAG_NAME))
                    && buffer.hasSameBytes(buffer.getChild(tagA, TAG_VALUE), buffer.getChild(tagB, TAG_VALUE));
        }
        return same;
    }
}
