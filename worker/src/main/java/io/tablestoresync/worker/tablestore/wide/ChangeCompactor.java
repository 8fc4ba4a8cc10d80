package io.tablestoresync.worker.tablestore.wide;

import com.google.common.collect.ImmutableList;
import com.google.common.collect.Iterables;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Compacts successive changes to one row into a single change, so that a hot key needs only one write. */
final class ChangeCompactor {
    private final boolean merging;
    private final Set<Cell> deletions = new LinkedHashSet<>();
    private final SortedMap<String, NavigableMap<Long, Cell>> columns = new TreeMap<>();
    private Operation operation = Operation.UPDATE;

    /** Whether the applied changes overwrite all previous cells of the row. */
    private boolean overwritesRow;

    private @Nullable Cell lastWritten;

    private ChangeCompactor(boolean merging) {
        this.merging = merging;
    }

    /** Keeps at most {@code maxVersions} per column. If {@code merging}, a put replaces only its own columns. */
    static WideRow compact(List<WideRow> changes, boolean merging, int maxVersions) {
        ChangeCompactor compactor = new ChangeCompactor(merging);
        changes.forEach(compactor::apply);
        return changes.get(changes.size() - 1).withCells(compactor.operation, compactor.buildCells(maxVersions));
    }

    private List<Cell> buildCells(int maxVersions) {
        List<Cell> values = columns.values().stream()
                .flatMap(versions -> versions.descendingMap().values().stream().limit(maxVersions))
                .toList();
        // Deletions alone create no row, but a value that was written and then deleted may have created it.
        boolean allValuesDeleted = values.isEmpty() && !deletions.isEmpty();
        List<Cell> creation = allValuesDeleted && lastWritten != null ? List.of(lastWritten) : List.of();
        return ImmutableList.copyOf(Iterables.concat(creation, deletions, values));
    }

    private void apply(WideRow change) {
        if (change.operation() != Operation.UPDATE) {
            operation = change.operation();
        }
        if (change.operation() == Operation.DELETE || (change.operation() == Operation.PUT && !merging)) {
            deletions.clear();
            columns.clear();
            overwritesRow = true;
        }
        List<Cell> cells = change.decodeCells();
        if (change.operation() == Operation.PUT) {
            cells.forEach(cell -> columns.remove(cell.name()));
        }
        cells.forEach(this::apply);
    }

    private void apply(Cell cell) {
        NavigableMap<Long, Cell> versions = columns.computeIfAbsent(cell.name(), name -> new TreeMap<>());
        if (!cell.isDelete()) {
            versions.put(cell.version(), cell);
            lastWritten = cell;
            operation = operation == Operation.DELETE ? Operation.PUT : operation;
            return;
        }
        if (cell.version() == Cell.NO_VERSION) {
            versions.clear();
        } else {
            versions.remove(cell.version());
        }
        if (!overwritesRow) {
            deletions.add(cell);
        }
    }
}
