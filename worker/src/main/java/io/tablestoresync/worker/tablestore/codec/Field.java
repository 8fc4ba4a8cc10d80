package io.tablestoresync.worker.tablestore.codec;

import static java.nio.charset.StandardCharsets.UTF_8;

/** A field's name and type, with precomputed data to match and verify its cells. One instance per field and page. */
public final class Field {
    final byte[] name;
    final ValueType type;

    /** The index of the field within the page. */
    final int id;

    /** The leading bytes of each of its cells, up to the value length. */
    final byte[] cellPrefix;

    /** The checksum of a cell's name and type. */
    final byte checksum;

    final long hash;

    Field(int id, byte[] name, ValueType type, byte[] cellPrefix, byte checksum) {
        this.id = id;
        this.name = name;
        this.type = type;
        this.cellPrefix = cellPrefix;
        this.checksum = checksum;
        this.hash = Hashes.combine(Hashes.hashBytes(name, 0, name.length), type.flatBufferCode);
    }

    public String getName() {
        return new String(name, UTF_8);
    }

    public ValueType getType() {
        return type;
    }
}
