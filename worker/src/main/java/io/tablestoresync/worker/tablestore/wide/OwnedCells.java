package io.tablestoresync.worker.tablestore.wide;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The cells of a target row that belong to the source. Writes and deletes must leave all others unchanged.
 *
 * @param listedColumns null if any column can be the source's
 */
record OwnedCells(VersionRange range, @Nullable Set<String> listedColumns) {
    boolean coversWholeRow() {
        return listedColumns == null && !range.isBounded();
    }

    boolean containsColumn(String name) {
        return listedColumns == null || listedColumns.contains(name);
    }

    /** False for a row, read within {@code range}, that has only the target's own columns. */
    boolean mayComeFromSource(WideRow row) {
        return listedColumns == null
                || row.cellCount() == 0
                || row.decodeCells().stream().anyMatch(cell -> containsColumn(cell.name()));
    }
}
