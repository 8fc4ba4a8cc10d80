package io.tablestoresync.worker.engine.memory;

import io.tablestoresync.worker.engine.connector.RowBatch;
import java.util.ArrayList;
import java.util.List;

/** The rows of a snapshot page, or the changes of a stream page. */
final class MemoryBatch implements RowBatch {
    /** A null {@code value} is a deletion. {@code writeTimeMicros} is 0 for a scanned row. */
    record Row(long key, String value, long writeTimeMicros) {}

    private final List<Row> rows = new ArrayList<>();

    void addAll(List<Row> added) {
        rows.addAll(added);
    }

    Row get(int index) {
        return rows.get(index);
    }

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public long getWriteTimeMicros(int row) {
        return rows.get(row).writeTimeMicros();
    }

    @Override
    public void clear() {
        rows.clear();
    }
}
