package io.tablestoresync.worker.tablestore.wide;

import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.tablestore.stream.StreamReader;
import io.tablestoresync.worker.tablestore.table.BatchSplitter;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The rows of one page of a wide table or its stream. */
public final class WideRowBatch implements RowBatch {
    private final List<WideRow> rows = new ArrayList<>();

    /** For each change that cannot be applied directly, the source key of the row to read again. */
    private final Map<Integer, List<Cell>> rereadKeys = new HashMap<>();

    /** Compacted changes that include a row deletion, which removes the earlier cells in every write mode. */
    private final BitSet afterDeletion = new BitSet();

    @Override
    public int size() {
        return rows.size();
    }

    @Override
    public long getWriteTimeMicros(int index) {
        return rows.get(index).sequence().writeTimeMicros();
    }

    @Override
    public void clear() {
        rows.clear();
        rereadKeys.clear();
        afterDeletion.clear();
    }

    /** Clears this batch, and returns a sink that adds rows from {@code response}. */
    StreamReader.Sink fillFrom(byte[] response) {
        clear();
        RowParser parser = new RowParser(response);
        return (operation, from, to) -> parser.readRows(from, to, operation, rows);
    }

    WideRow get(int index) {
        return rows.get(index);
    }

    void set(int index, WideRow value) {
        rows.set(index, value);
    }

    void add(WideRow row) {
        rows.add(row);
    }

    void removeLast() {
        rows.remove(rows.size() - 1);
    }

    List<int[]> split(int[] indexes, int maxRows) {
        return BatchSplitter.split(indexes, maxRows, index -> rows.get(index).getByteCount());
    }

    /** A shallow copy, for replacing rows. */
    WideRowBatch copy() {
        WideRowBatch copy = new WideRowBatch();
        copy.rows.addAll(rows);
        return copy;
    }

    void markAfterDeletion(int index) {
        afterDeletion.set(index);
    }

    boolean isAfterDeletion(int index) {
        return afterDeletion.get(index);
    }

    void markForReread(int index, List<Cell> sourceKey) {
        rereadKeys.put(index, sourceKey);
    }

    @Nullable
    List<Cell> getRereadKey(int index) {
        // Called for every written row, and boxing the index would allocate.
        return rereadKeys.isEmpty() ? null : rereadKeys.get(index);
    }
}
