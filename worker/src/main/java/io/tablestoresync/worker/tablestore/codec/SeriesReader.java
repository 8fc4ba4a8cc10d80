package io.tablestoresync.worker.tablestore.codec;

import static io.tablestoresync.worker.tablestore.codec.CellCursor.encodeLatin1;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.ROW_KEY;

import com.alicloud.openservices.tablestore.ClientException;
import com.alicloud.openservices.tablestore.core.protocol.timeseries.TimeseriesResponseFactory;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;

/** Reads the key columns that precede a row's time column. Any column that is not a system column is a tag. */
record SeriesReader(CellCursor cursor, SeriesCache cache) {
    private static final byte[] TIME_COLUMN = encodeLatin1("_time");

    /**
     * The bytes that every row of a series starts with, up to the time value, and the decoded series.
     *
     * @param rowChecksum the row checksum after these bytes
     * @param timeChecksum the checksum of the time cell's name and type
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared as a whole.
    record RowPrefix(byte[] bytes, Series series, byte rowChecksum, byte timeChecksum) {}

    RowPrefix readPrefix() {
        int start = cursor.position;
        cursor.expect(ROW_KEY);
        while (!cursor.readNameEquals(TIME_COLUMN)) {
            cursor.skipValue();
        }
        long hash = Hashes.hashBytes(cursor.bytes, start, cursor.position - start);
        cursor.position = start;
        RowPrefix prefix = cache.get(hash);
        if (prefix == null || !cursor.skipIf(prefix.bytes())) {
            prefix = decodePrefix();
            cache.put(hash, prefix);
        }
        return prefix;
    }

    private RowPrefix decodePrefix() {
        int start = cursor.position++;
        byte checksum = 0;
        String measurement = "";
        String dataSource = "";
        SortedMap<String, String> tags = new TreeMap<>();
        int cellStart = cursor.position;
        for (; !cursor.readNameEquals(TIME_COLUMN); cellStart = cursor.position) {
            cursor.requireType(ValueType.STRING);
            String name = cursor.decodeName(cellStart);
            int offset = cursor.getPayloadOffset();
            byte nameChecksum = cursor.computeNameChecksum(cellStart, ValueType.STRING);
            checksum = Crc8.updateByte(checksum, cursor.readValue(ValueType.STRING, nameChecksum));
            switch (name) {
                case "_#h" -> {}
                case "_m_name" -> measurement = cursor.decodeStringValue(offset);
                case "_data_source" -> dataSource = cursor.decodeStringValue(offset);
                case "_tags" -> tags.putAll(parseTags(cursor.decodeStringValue(offset)));
                default -> tags.putIfAbsent(name, cursor.decodeStringValue(offset));
            }
        }
        Series series = new Series(encodeLatin1(measurement), encodeLatin1(dataSource), flattenTags(tags));
        return new RowPrefix(
                cursor.copySince(start), series, checksum, cursor.computeNameChecksum(cellStart, ValueType.INTEGER));
    }

    private static byte[][] flattenTags(SortedMap<String, String> tags) {
        byte[][] pairs = new byte[2 * tags.size()][];
        int next = 0;
        for (Map.Entry<String, String> tag : tags.entrySet()) {
            pairs[next++] = encodeLatin1(tag.getKey());
            pairs[next++] = encodeLatin1(tag.getValue());
        }
        return pairs;
    }

    private static SortedMap<String, String> parseTags(String tags) {
        try {
            return TimeseriesResponseFactory.parseTagsOrAttrs(tags);
        } catch (ClientException | IndexOutOfBoundsException e) {
            // The SDK's message would quote the tags.
            throw new MalformedResponseException("the tags of a row cannot be parsed");
        }
    }
}
