package io.tablestoresync.worker.tablestore.wide;

import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.tablestore.wide.RowWriter.Write;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;

/**
 * Looks up rows in the target, and converts puts and deletes to writes that change only the source's cells.
 *
 * @param ownedVersions reads the versions in the range of {@link OwnedCells}
 * @param allVersions reads whole rows
 */
record RowMerger(WriteModePolicy policy, WideRowLookup ownedVersions, WideRowLookup allVersions, RowWriter writer) {
    /**
     * @param deletions those of the stream record, if {@code write} was read again from the source
     * @param changedColumns columns that the source may have removed, beyond {@link WriteModePolicy#replacesColumn}
     * @param afterRowDeletion whether the source deleted the row before it wrote these cells
     */
    record Put(Write write, List<Cell> deletions, Set<String> changedColumns, boolean afterRowDeletion) {}

    /** @param columns those whose owned versions are deleted */
    record Removal(Write write, Predicate<String> columns, Cause cause) {}

    enum Cause {
        DELETED,
        FILTERED,
        /** The source may have the row with versions in another range, which another run can be writing. */
        OUT_OF_RANGE
    }

    List<Write> convertPuts(List<Put> puts) {
        return lookUp(ownedVersions, puts, Put::write, (put, existing) -> Optional.of(convertPut(put, existing)));
    }

    /** Returns no write for a row that has none of the source's cells. */
    List<Write> convertRemovals(List<Removal> removals) {
        return lookUp(allVersions, removals, Removal::write, this::convertRemoval);
    }

    /** The page indexes of the {@code updates} that a newer version in the target would hide. */
    Set<Integer> findHiddenUpdates(List<Write> updates) {
        return Set.copyOf(lookUp(ownedVersions, updates, update -> update, this::findIndexIfHidden));
    }

    private Optional<Integer> findIndexIfHidden(Write update, Optional<WideRow> existing) {
        return existing.map(row -> findDeletions(update.change().decodeCells(), row.decodeCells(), name -> false))
                .filter(deletions -> !deletions.isEmpty())
                .map(deletions -> update.index());
    }

    private Write convertPut(Put put, Optional<WideRow> existing) {
        WideRow row = put.write().change();
        List<Cell> actual = existing.map(WideRow::decodeCells).orElse(List.of());
        Set<Cell> deletions = new LinkedHashSet<>();
        if (!policy.owned().range().isBounded()) {
            deletions.addAll(put.deletions());
            if (put.afterRowDeletion()) {
                deletions.addAll(findDeletions(List.of(), actual, policy.owned()::containsColumn));
            }
        }
        if (!actual.isEmpty()) {
            Predicate<String> replacedColumns = name -> policy.replacesColumn(name)
                    || put.changedColumns().contains(name)
                    || (put.afterRowDeletion() && policy.owned().containsColumn(name));
            deletions.addAll(findDeletions(row.decodeCells(), actual, replacedColumns));
        }
        boolean hasValues =
                row.deletesCells() ? !row.decodeCells().stream().allMatch(Cell::isDelete) : row.cellCount() > 0;
        // An update without a value creates no row, and one without a cell is rejected.
        if (!hasValues && (existing.isEmpty() || (row.cellCount() == 0 && deletions.isEmpty()))) {
            return new Write(put.write().index(), row.withCells(Operation.PUT, List.of()), true);
        }
        if (deletions.isEmpty()) {
            return put.write().withChange(row.withOperation(Operation.UPDATE));
        }
        var cells = Stream.concat(deletions.stream(), row.decodeCells().stream());
        return put.write().withChange(row.withCells(Operation.UPDATE, cells.toList()));
    }

    private Optional<Write> convertRemoval(Removal removal, Optional<WideRow> existing) {
        if (existing.isEmpty()) {
            return Optional.empty();
        }
        List<Cell> actual = existing.get().decodeCells();
        List<Cell> deletions = findDeletions(List.of(), actual, removal.columns());
        boolean leavesNoCells = actual.stream()
                .allMatch(cell -> removal.columns().test(cell.name())
                        && policy.owned().range().contains(cell.version()));
        boolean deletesRow = switch (removal.cause()) {
            case DELETED -> leavesNoCells;
            case FILTERED -> leavesNoCells && !deletions.isEmpty();
            case OUT_OF_RANGE -> false;
        };
        Write write = removal.write();
        if (deletesRow) {
            return Optional.of(write);
        }
        return deletions.isEmpty()
                ? Optional.empty()
                : Optional.of(write.withChange(write.change().withCells(Operation.UPDATE, deletions)));
    }

    private List<Cell> findDeletions(List<Cell> expected, List<Cell> actual, Predicate<String> replacedColumns) {
        return policy.findDeletions(
                expected, actual, replacedColumns, writer.table().getServiceTimeMillis());
    }

    private <T, R> List<R> lookUp(
            WideRowLookup lookup,
            List<T> items,
            Function<T, Write> toWrite,
            BiFunction<T, Optional<WideRow>, Optional<R>> convert) {
        List<R> results = new ArrayList<>(items.size());
        var keys = items.stream()
                .map(item -> toWrite.apply(item).change().decodeKey())
                .toList();
        lookup.findRows(keys, writer.cancellation(), (keyIndex, actual) -> {
            convert.apply(items.get(keyIndex), actual).ifPresent(results::add);
        });
        return results;
    }
}
