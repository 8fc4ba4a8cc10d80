package io.tablestoresync.emulator.point;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablestoresync.emulator.point.PlainBufferWriter.Column;
import java.util.HexFormat;
import java.util.List;

/** The key columns that identify a series, after the hidden partition key. */
final class SeriesColumns {
    private static final Column HASH = new Column("_#h", FieldType.STRING);

    private final KeySchema schema;
    private final List<Column> columns;

    SeriesColumns(KeySchema schema) {
        this.schema = schema;
        this.columns = schema.seriesKeys().stream()
                .map(name -> new Column(name, FieldType.STRING))
                .toList();
    }

    /** The partition key is derived from {@code sortKey}, the sort key of the series. */
    void write(Series series, long sortKey, PlainBufferWriter writer) {
        write(HASH, HexFormat.of().toHexDigits((short) (sortKey >>> 47)), writer);
        for (int i = 0; i < columns.size(); i++) {
            write(columns.get(i), schema.getColumnValue(schema.seriesKeys().get(i), series), writer);
        }
    }

    private static void write(Column column, String value, PlainBufferWriter writer) {
        byte[] bytes = value.getBytes(UTF_8);
        writer.writeCell(column, bytes, 0, bytes.length, PlainBufferWriter.NO_VERSION);
    }
}
