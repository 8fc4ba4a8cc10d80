package io.tablestoresync.worker.tablestore.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.tablestore.codec.Bytes;
import io.tablestoresync.worker.tablestore.codec.Hashes;
import io.tablestoresync.worker.tablestore.codec.PlainBuffer;
import io.tablestoresync.worker.tablestore.codec.ValueType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The offsets of the cells in a validated row. Column indexes start at the first key column, and are valid only if the
 * cells of each column are adjacent.
 */
final class CellIndex {
    /** Offsets from the start of a cell. */
    private static final int NAME_LENGTH_OFFSET = 2;

    private static final int NAME_OFFSET = NAME_LENGTH_OFFSET + Integer.BYTES;

    private final byte[] bytes;
    private final int[] starts;
    private final int[] ends;
    private final long[] versions;
    private final int[] firstCells;
    private int columnCount;
    private int keyColumnCount;
    private long newestVersion = Cell.NO_VERSION;
    private int namesHash;

    CellIndex(WideRow row) {
        int maxCellCount = row.cellCount() + WideKey.MAX_COLUMNS;
        int keyEnd = row.keyEnd();
        bytes = row.bytes();
        starts = new int[maxCellCount];
        ends = new int[maxCellCount];
        versions = new long[maxCellCount];
        firstCells = new int[maxCellCount + 1];
        int cells = 0;
        for (int offset = row.start(); offset < row.end(); offset = ends[cells++]) {
            // A section tag precedes the key cells, and another the data cells.
            indexCell(cells, bytes[offset] == PlainBuffer.CELL ? offset : offset + 1);
            if (cells == 0
                    || offset <= keyEnd
                    || !hasName(cells, bytes, getNameStart(cells - 1), getNameEnd(cells - 1))) {
                firstCells[columnCount++] = cells;
                keyColumnCount += offset < keyEnd ? 1 : 0;
                namesHash = 31 * namesHash
                        + (int) Hashes.hashBytes(bytes, getNameStart(cells), getNameEnd(cells) - getNameStart(cells));
            }
        }
        firstCells[columnCount] = cells;
    }

    List<Column> listColumns() {
        return IntStream.range(0, columnCount)
                .mapToObj(column ->
                        new Column(column < keyColumnCount ? Role.KEY : Role.FIELD, getColumnName(firstCells[column])))
                .toList();
    }

    /** The key cells precede all others. */
    int getKeyCellCount() {
        return keyColumnCount;
    }

    int getCellCount() {
        return firstCells[columnCount];
    }

    String getColumnName(int cell) {
        return new String(bytes, getNameStart(cell), getNameEnd(cell) - getNameStart(cell), UTF_8);
    }

    int getNamesHash() {
        return namesHash;
    }

    boolean hasColumns(byte[][] names) {
        boolean same = names.length == columnCount;
        for (int column = 0; same && column < columnCount; column++) {
            same = hasName(firstCells[column], names[column], 0, names[column].length);
        }
        return same;
    }

    /** The cells of {@code column} end at the first cell of {@code column + 1}. */
    int getFirstCell(int column) {
        return firstCells[column];
    }

    int findNewestCell(int column) {
        int newest = firstCells[column];
        for (int cell = newest + 1; cell < firstCells[column + 1]; cell++) {
            newest = versions[cell] > versions[newest] ? cell : newest;
        }
        return newest;
    }

    long getNewestVersion() {
        return newestVersion;
    }

    long getVersion(int cell) {
        return versions[cell];
    }

    boolean isDeletion(int cell) {
        return bytes[getNameEnd(cell)] != PlainBuffer.CELL_VALUE;
    }

    /** Null for a deletion. */
    @Nullable
    Object decodeValue(int cell) {
        int typeOffset = getNameEnd(cell) + 1 + Integer.BYTES;
        if (isDeletion(cell)) {
            return null;
        }
        return switch (bytes[typeOffset]) {
            case PlainBuffer.INF_MIN -> Infinity.MIN;
            case PlainBuffer.INF_MAX -> Infinity.MAX;
            default -> ValueType.ofPlainBuffer(bytes[typeOffset]).read(bytes, typeOffset + 1);
        };
    }

    List<Cell> decodeCells(int from, int to) {
        List<Cell> cells = new ArrayList<>(to - from);
        for (int cell = from; cell < to; cell++) {
            cells.add(new Cell(getColumnName(cell), decodeValue(cell), versions[cell]));
        }
        return cells;
    }

    /** The size of the cells in [from, to), including a section tag between them. */
    int getByteCount(int from, int to) {
        return from == to ? 0 : ends[to - 1] - starts[from];
    }

    int getByteCount(int cell) {
        return ends[cell] - starts[cell];
    }

    void copyCell(int cell, byte[] to, int offset) {
        System.arraycopy(bytes, starts[cell], to, offset, getByteCount(cell));
    }

    private void indexCell(int cell, int start) {
        starts[cell] = start;
        int offset = getNameEnd(cell);
        offset += bytes[offset] == PlainBuffer.CELL_VALUE ? 1 + Integer.BYTES + Bytes.getInt(bytes, offset + 1) : 0;
        offset += bytes[offset] == PlainBuffer.CELL_OPERATION ? 2 : 0;
        boolean versioned = bytes[offset] == PlainBuffer.CELL_VERSION;
        versions[cell] = versioned ? Bytes.getLong(bytes, offset + 1) : Cell.NO_VERSION;
        newestVersion = Math.max(newestVersion, versions[cell]);
        ends[cell] = offset + (versioned ? 1 + Long.BYTES : 0) + 2;
    }

    private boolean hasName(int cell, byte[] name, int from, int to) {
        return Arrays.equals(bytes, getNameStart(cell), getNameEnd(cell), name, from, to);
    }

    private int getNameStart(int cell) {
        return starts[cell] + NAME_OFFSET;
    }

    private int getNameEnd(int cell) {
        return getNameStart(cell) + Bytes.getInt(bytes, starts[cell] + NAME_LENGTH_OFFSET);
    }
}
