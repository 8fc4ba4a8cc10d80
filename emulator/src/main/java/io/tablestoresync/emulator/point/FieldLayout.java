package io.tablestoresync.emulator.point;

import com.google.common.base.Utf8;
import com.google.common.collect.MapMaker;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** The names and types of a row's fields, sorted by name. Instances are interned. */
public final class FieldLayout {
    private static final Map<List<Field>, FieldLayout> INTERNED =
            new MapMaker().weakValues().makeMap();

    private final List<Field> fields;
    private final FieldType[] types;
    private final long[] hashes;
    private final int nameBytes;

    private FieldLayout(List<Field> fields) {
        this.fields = fields;
        this.types = fields.stream().map(Field::type).toArray(FieldType[]::new);
        this.hashes = fields.stream()
                .mapToLong(field -> Hashes.of(field.name() + ":" + field.type()))
                .toArray();
        this.nameBytes = fields.stream()
                .mapToInt(field -> Utf8.encodedLength(field.name()))
                .sum();
    }

    public static FieldLayout of(List<Field> fields) {
        return INTERNED.computeIfAbsent(
                fields.stream().sorted(Comparator.comparing(Field::name)).toList(), FieldLayout::new);
    }

    public List<Field> getFields() {
        return fields;
    }

    public int size() {
        return types.length;
    }

    public FieldType getType(int slot) {
        return types[slot];
    }

    /** Returns the slot of {@code field}, or -1 if no field has its name and type. */
    public int findSlot(Field field) {
        int slot = Collections.binarySearch(fields, field, Comparator.comparing(Field::name));
        return slot >= 0 && types[slot] == field.type() ? slot : -1;
    }

    long getHash(int slot) {
        return hashes[slot];
    }

    int getNameBytes() {
        return nameBytes;
    }
}
