package io.tablestoresync.worker.tablestore.wide;

import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.tablestore.codec.Crc8;
import io.tablestoresync.worker.tablestore.codec.PlainBuffer;
import java.util.Arrays;
import java.util.List;

/** Builds a row from new cells and from cells of another row, whose bytes and checksums are copied unchanged. */
final class RowBuilder {
    private static final int SPARE_CAPACITY_BYTES = 64;

    private final Operation operation;
    private final Sequence sequence;
    private byte[] out;
    private int size;
    private int keyEnd;
    private byte checksum;
    private int cellCount;
    private long oldestVersion = Long.MAX_VALUE;
    private boolean deletesCells;

    RowBuilder(WideRow original) {
        this(original, original.getByteCount());
    }

    private RowBuilder(WideRow original, int expectedBytes) {
        operation = original.operation();
        sequence = original.sequence();
        out = new byte[expectedBytes + SPARE_CAPACITY_BYTES];
        out[size++] = PlainBuffer.ROW_KEY;
    }

    /** A row with the key of {@code row} and its cells in [from, to). */
    static WideRow slice(WideRow row, CellIndex cells, int from, int to) {
        RowBuilder slice =
                withKeyOf(row, cells, cells.getByteCount(0, cells.getKeyCellCount()) + cells.getByteCount(from, to));
        slice.add(cells, from, to);
        return slice.build();
    }

    /** Concatenates {@code chunks}, which must have the same key. */
    static WideRow join(List<WideRow> chunks) {
        WideRow first = chunks.get(0);
        int byteCount = chunks.stream().mapToInt(WideRow::getByteCount).sum();
        RowBuilder builder = withKeyOf(first, new CellIndex(first), byteCount);
        for (WideRow chunk : chunks) {
            CellIndex cells = new CellIndex(chunk);
            builder.add(cells, cells.getKeyCellCount(), cells.getCellCount());
        }
        return builder.build();
    }

    private static RowBuilder withKeyOf(WideRow row, CellIndex cells, int expectedBytes) {
        RowBuilder builder = new RowBuilder(row, expectedBytes);
        builder.add(cells, 0, cells.getKeyCellCount());
        builder.endKey();
        return builder;
    }

    void endKey() {
        keyEnd = size;
        cellCount = 0;
        out[size++] = PlainBuffer.ROW_DATA;
    }

    void add(Cell cell) {
        add(new CellIndex(WideRow.of(List.of(cell), List.of())), 0);
    }

    void add(CellIndex from, int cell) {
        int end = size + from.getByteCount(cell);
        if (end >= out.length) {
            out = Arrays.copyOf(out, Math.max(end + 1, size + size / 2));
        }
        from.copyCell(cell, out, size);
        size = end;
        checksum = Crc8.updateByte(checksum, out[end - 1]);
        cellCount++;
        long version = from.getVersion(cell);
        oldestVersion = version == Cell.NO_VERSION ? oldestVersion : Math.min(oldestVersion, version);
        deletesCells |= from.isDeletion(cell);
    }

    private void add(CellIndex cells, int from, int to) {
        for (int cell = from; cell < to; cell++) {
            add(cells, cell);
        }
    }

    WideRow build() {
        int end = cellCount == 0 ? keyEnd : size;
        return new WideRow(out, 0, keyEnd, end, checksum, cellCount, oldestVersion, deletesCells, operation, sequence);
    }
}
