package io.tablestoresync.worker.tablestore.wide;

import com.google.common.collect.Lists;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Splits a row into chunks within the service's write limits. All chunks after the first are updates. */
final class RowChunker {
    private static final int MAX_CELLS = 1024;

    /** Below the service's request limit of 4 MB, and above its maximum value size. */
    private static final int MAX_BYTES = 3 << 20;

    private RowChunker() {}

    static boolean needsSplit(WideRow row) {
        return (row.cellCount() > MAX_CELLS || row.getByteCount() > MAX_BYTES || row.deletesCells())
                && computeBounds(new CellIndex(row)).size() > 2;
    }

    /** Chunks are built lazily, so that a large row is not in memory twice. */
    static List<WideRow> split(WideRow row) {
        CellIndex cells = new CellIndex(row);
        List<Integer> bounds = computeBounds(cells);
        return Lists.transform(
                IntStream.range(0, bounds.size() - 1).boxed().toList(),
                chunkIndex -> RowBuilder.slice(row, cells, bounds.get(chunkIndex), bounds.get(chunkIndex + 1))
                        .withOperation(chunkIndex == 0 ? row.operation() : Operation.UPDATE));
    }

    /** The index of each chunk's first cell, followed by the total cell count. */
    private static List<Integer> computeBounds(CellIndex cells) {
        List<Integer> bounds = new ArrayList<>(List.of(cells.getKeyCellCount()));
        // By column, the newest version that the current chunk deletes.
        Map<String, Long> deletedThrough = new HashMap<>();
        Set<String> writtenColumns = new HashSet<>();
        int cellCount = 0;
        int byteCount = 0;
        for (int cell = cells.getKeyCellCount(); cell < cells.getCellCount(); cell++) {
            String column = cells.getColumnName(cell);
            boolean deletes = cells.isDeletion(cell);
            long version = cells.getVersion(cell);
            // The order in which one write applies a deletion and a put of the same column is undocumented. It
            // is irrelevant if only versions older than the put's are deleted.
            boolean dependsOnOrder = deletes
                    ? writtenColumns.contains(column)
                    : deletedThrough.containsKey(column) && version <= deletedThrough.get(column);
            if (cellCount > 0
                    && (cellCount == MAX_CELLS || byteCount + cells.getByteCount(cell) > MAX_BYTES || dependsOnOrder)) {
                bounds.add(cell);
                deletedThrough.clear();
                writtenColumns.clear();
                cellCount = 0;
                byteCount = 0;
            }
            if (deletes) {
                deletedThrough.merge(column, version == Cell.NO_VERSION ? Long.MAX_VALUE : version, Math::max);
            } else {
                writtenColumns.add(column);
            }
            cellCount++;
            byteCount += cells.getByteCount(cell);
        }
        bounds.add(cells.getCellCount());
        return bounds;
    }
}
