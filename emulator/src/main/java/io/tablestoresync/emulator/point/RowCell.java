package io.tablestoresync.emulator.point;

import io.tablestoresync.emulator.point.PlainBufferWriter.Column;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;

/** A cell whose value comes from a row: its time, or the field in a slot. */
record RowCell(Column column, int slot) {
    private static final String TIME_NAME = "_time";
    private static final int TIME_SLOT = -1;
    private static final RowCell TIME = new RowCell(new Column(TIME_NAME, FieldType.INTEGER), TIME_SLOT);

    /** Returns the key cells after the series key. */
    static List<RowCell> buildKeyCells(KeySchema schema, FieldLayout layout) {
        List<RowCell> cells = new ArrayList<>(List.of(TIME));
        schema.fieldKeys().forEach(key -> cells.add(of(key.name(), key, layout)));
        return cells;
    }

    /** Returns the selected non-key fields, each named with the suffix of its type. */
    static List<RowCell> buildFieldCells(
            KeySchema schema, FieldLayout layout, Predicate<Field> filter, String suffixes) {
        return layout.getFields().stream()
                .filter(field -> !schema.fieldKeys().contains(field) && filter.test(field))
                .map(field ->
                        of(field.name() + ":" + suffixes.charAt(field.type().getIndex()), field, layout))
                .toList();
    }

    /** Returns the cells of a lastpoint index, sorted by name: the fields without suffix, and the time. */
    static List<RowCell> buildLastpointCells(FieldLayout layout) {
        Map<String, RowCell> byName = new TreeMap<>(Map.of(TIME_NAME, TIME));
        layout.getFields().forEach(field -> byName.put(field.name(), of(field.name(), field, layout)));
        return List.copyOf(byName.values());
    }

    static void writeKeys(List<RowCell> cells, Row row, PlainBufferWriter writer) {
        for (int i = 0; i < cells.size(); i++) {
            cells.get(i).write(row, PlainBufferWriter.NO_VERSION, writer);
        }
    }

    static void writeFields(List<RowCell> cells, Row row, PlainBufferWriter writer) {
        if (!cells.isEmpty()) {
            writer.startFields();
        }
        long version = row.timeMicros() / 1_000;
        for (int i = 0; i < cells.size(); i++) {
            cells.get(i).write(row, version, writer);
        }
    }

    private static RowCell of(String name, Field field, FieldLayout layout) {
        return new RowCell(new Column(name, field.type()), layout.findSlot(field));
    }

    private void write(Row row, long version, PlainBufferWriter writer) {
        if (slot == TIME_SLOT) {
            writer.writeCell(column, row.timeMicros(), version);
        } else if (row.layout().getType(slot).hasBytes()) {
            writer.writeCell(column, row.bytes(), row.getOffset(slot), row.getLength(slot), version);
        } else {
            writer.writeCell(column, row.getBits(slot), version);
        }
    }
}
