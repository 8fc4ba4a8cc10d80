package io.tablestoresync.worker.tablestore.codec;

import java.util.Arrays;
import java.util.List;

/** The fields of a row. Rows with the same fields share one instance. */
public final class FieldLayout {
    /** In page order: field primary keys first. */
    final Field[] fields;

    final int keyCount;

    /** Indexes into {@link #fields}, sorted by name as the SDK sends them. */
    final int[] indexesByName;

    /** {@link #indexesByName}, partitioned by {@link ValueType#flatBufferCode}. */
    private final int[][] indexesByType = new int[ValueType.values().length + 1][];

    FieldLayout(List<Field> cells, int keyCount) {
        this.fields = cells.toArray(Field[]::new);
        this.keyCount = keyCount;
        Integer[] order = new Integer[fields.length];
        Arrays.setAll(order, index -> index);
        Arrays.sort(order, (a, b) -> Arrays.compareUnsigned(fields[a].name, fields[b].name));
        indexesByName = new int[order.length];
        Arrays.setAll(indexesByName, index -> order[index]);
        for (ValueType type : ValueType.values()) {
            int[] matching = new int[indexesByName.length];
            int count = 0;
            for (int index : indexesByName) {
                if (fields[index].type == type) {
                    matching[count++] = index;
                }
            }
            indexesByType[type.flatBufferCode] = Arrays.copyOf(matching, count);
        }
    }

    /** Field primary keys come first. */
    public List<Field> getFields() {
        return List.of(fields);
    }

    public int getKeyCount() {
        return keyCount;
    }

    int[] getIndexesOfType(ValueType type) {
        return indexesByType[type.flatBufferCode];
    }
}
