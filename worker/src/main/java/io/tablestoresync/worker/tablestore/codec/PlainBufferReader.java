package io.tablestoresync.worker.tablestore.codec;

import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.CELL;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.DELETE_MARKER;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.EXTENSION;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.HEADER;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.ROW_CHECKSUM;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.ROW_DATA;

import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Indexes one page of time series rows. The fast path assumes that a row has the series and fields of the previous row,
 * which takes a few byte comparisons to verify. Names are decoded only on a mismatch.
 */
public final class PlainBufferReader {

    private record CellName(String name, ValueType type, boolean key) {}

    private final CellCursor cursor;
    private final PointBatch points;
    private final Map<CellName, Field> fields = new HashMap<>();
    private final Map<List<Field>, Integer> layoutIndexes = new HashMap<>();
    private final SeriesReader seriesReader;

    /** The prefix of the previous row; null before the first row. */
    private SeriesReader.@Nullable RowPrefix rowPrefix;

    private int seriesIndex;
    private FieldLayout layout;
    private int layoutIndex;
    private Sequence sequence = Sequence.NONE;

    PlainBufferReader(byte[] bytes, PointBatch points, SeriesCache cache) {

        this.cursor = new CellCursor(bytes);
        this.points = points;
        this.seriesReader = new SeriesReader(cursor, cache);
        selectLayout(List.of(), 0);
    }

    /** Adds the rows of one PlainBuffer (a scan page or a single stream record) and verifies every checksum. */
    public void read(int from, int to) {
        cursor.moveTo(from, to);
        if (!cursor.isAtEnd() && cursor.readInt() != HEADER) {
            throw CellCursor.createCorruptDataError();
        }
        while (!cursor.isAtEnd()) {
            readRow();
        }
    }

    private void readRow() {
        int start = cursor.position;
        if (rowPrefix == null || !cursor.skipIf(rowPrefix.bytes())) {
            rowPrefix = seriesReader.readPrefix();
            seriesIndex = points.addSeries(rowPrefix.series());
        }
        cursor.requireType(ValueType.INTEGER);
        int timeOffset = cursor.getPayloadOffset();
        byte checksum =
                Crc8.updateByte(rowPrefix.rowChecksum(), cursor.readValue(ValueType.INTEGER, rowPrefix.timeChecksum()));

        int fieldsOffset = cursor.position;
        while (!readFields(checksum)) {
            cursor.position = fieldsOffset;
            parseLayout();
            cursor.position = fieldsOffset;
        }
        long time = Bytes.getLong(cursor.bytes, timeOffset);
        points.addRow(seriesIndex, time, sequence, layoutIndex, layout.fields.length, cursor.position - start);
    }

    /** Reads to the end of the row, or returns false if its fields do not match {@link #layout}. */
    private boolean readFields(byte keyChecksum) {
        byte checksum = keyChecksum;
        Field[] expected = layout.fields;
        for (int i = 0; i < expected.length; i++) {
            Field field = expected[i];
            if ((i == layout.keyCount && !cursor.skipIf(ROW_DATA))
                    || !cursor.skipIf(field.cellPrefix)
                    || cursor.peekType() != field.type.plainBufferCode) {
                return false;
            }
            points.setValue(i, cursor.getPayloadOffset());
            checksum = Crc8.updateByte(checksum, cursor.readValue(field.type, field.checksum));
        }
        if (expected.length == layout.keyCount) {
            cursor.skipIf(ROW_DATA);
        }
        if (cursor.isAtTag(CELL)) {
            return false;
        }
        boolean deleted = cursor.skipIf(DELETE_MARKER);
        sequence = cursor.skipIf(EXTENSION) ? cursor.readSequence() : Sequence.NONE;
        cursor.expect(ROW_CHECKSUM);
        cursor.expect(Crc8.updateByte(checksum, deleted ? 1 : 0));
        return true;
    }

    /** Accepts exactly the input that {@link #readFields} then accepts, so it runs at most once per row. */
    private void parseLayout() {
        List<Field> cells = new ArrayList<>(layout.fields.length);
        parseCells(cells, true);
        int keyCount = cells.size();
        if (cursor.skipIf(ROW_DATA)) {
            parseCells(cells, false);
        }
        selectLayout(cells, keyCount);
    }

    private void parseCells(List<Field> cells, boolean keys) {
        while (cursor.isAtTag(CELL)) {
            int start = cursor.position;
            cursor.skipName();
            CellName cell = new CellName(cursor.decodeName(start), ValueType.ofPlainBuffer(cursor.peekType()), keys);
            Field field = fields.get(cell);
            if (field == null) {
                field = createField(cell, start);
                fields.put(cell, field);
            }
            cursor.readValue(field.type, field.checksum);
            cells.add(field);
        }
    }

    /** Non-key cells are named {@code name:suffix}. The suffix is ignored, because the value carries the type. */
    private Field createField(CellName cell, int start) {
        int length = cell.key() ? cell.name().length() : cell.name().indexOf(':');
        if (length < 0) {
            throw new MalformedResponseException("a cell in the response is not a time series field");
        }
        byte[] name = CellCursor.encodeLatin1(cell.name().substring(0, length));
        byte checksum = cursor.computeNameChecksum(start, cell.type());
        return new Field(points.addField(), name, cell.type(), cursor.copySince(start), checksum);
    }

    private void selectLayout(List<Field> cells, int keyCount) {
        layoutIndex =
                layoutIndexes.computeIfAbsent(cells, unused -> points.addLayout(new FieldLayout(cells, keyCount)));
        layout = points.layouts.get(layoutIndex);
    }
}
