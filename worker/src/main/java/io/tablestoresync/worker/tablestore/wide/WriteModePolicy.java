package io.tablestoresync.worker.tablestore.wide;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.worker.engine.connector.Cell;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What each write mode writes for a row, and what verification then expects in the target.
 *
 * @param hasTimeRange whether only a range of the source's versions is read
 * @param restamps whether cells are written without their versions
 * @param replacesOwnedCells whether a merge deletes the {@code owned} cells that the source's row lacks
 */
record WriteModePolicy(
        WriteMode mode, boolean hasTimeRange, boolean restamps, OwnedCells owned, boolean replacesOwnedCells) {
    static WriteModePolicy create(CopyConfig copy, WideDescriptor target, boolean restamps) {
        WriteMode mode = copy.sink().mode();
        boolean hasTimeRange = copy.selection().hasTimeRange();
        // Restamped cells of different time ranges are indistinguishable, so none may be deleted as obsolete.
        boolean rangeLost = hasTimeRange && restamps;
        Set<String> listedColumns =
                mode == WriteMode.MERGE && copy.transform().dropUnlisted() ? getListedColumns(copy, target) : null;
        return new WriteModePolicy(
                mode == WriteMode.UPSERT && rangeLost ? WriteMode.MERGE : mode,
                hasTimeRange,
                restamps,
                new OwnedCells(
                        restamps ? VersionRange.newest(1) : VersionRange.of(target.getMaxVersions(), copy.selection()),
                        listedColumns),
                !rangeLost && (mode != WriteMode.MERGE || (listedColumns != null && copy.readsStream())));
    }

    private static Set<String> getListedColumns(CopyConfig copy, WideDescriptor target) {
        return copy.transform().fields().stream()
                .map(FieldMapping::name)
                .filter(name -> !target.getKeyNames().contains(name))
                .collect(Collectors.toSet());
    }

    /** Whether rows are written as updates after a lookup, because a put would remove cells that are not the source's. */
    boolean mergesRows() {
        return mergesRows(mode, hasTimeRange);
    }

    static boolean mergesRows(WriteMode mode, boolean hasTimeRange) {
        return mode == WriteMode.MERGE || (mode == WriteMode.UPSERT && hasTimeRange);
    }

    boolean replacesColumn(String name) {
        return replacesOwnedCells && owned.containsColumn(name);
    }

    WideRow toWrittenRow(WideRow row) {
        return restamps ? row.withoutVersions() : row;
    }

    /** Whether the {@code actual} cells are a valid result of writing the {@code expected} cells in this mode. */
    boolean isSatisfied(List<Cell> expected, List<Cell> actual) {
        Set<String> restampedColumns = expected.stream()
                .filter(cell -> cell.version() == Cell.NO_VERSION)
                .map(Cell::name)
                .collect(Collectors.toSet());
        // The service assigns a version to a cell that is written without one.
        Set<Cell> actualCells = actual.stream()
                .map(cell -> restampedColumns.contains(cell.name()) ? cell.withoutVersion() : cell)
                .collect(Collectors.toSet());
        return switch (mode) {
            case UPSERT, REPLACE -> actualCells.equals(Set.copyOf(expected));
            case MERGE ->
                actualCells.containsAll(expected)
                        && findDeletions(expected, actual, this::replacesColumn, Long.MAX_VALUE)
                                .isEmpty();
            case INSERT_ONLY -> InsertOnlyWriter.findMarker(actual).isEmpty();
        };
    }

    /**
     * The deletions that must precede an update with the {@code expected} cells: of versions in {@code actual} that
     * would hide those cells, and of cells that the source no longer has in the {@code replacedColumns}.
     *
     * @param nowMillis the version that a cell without one will get
     */
    List<Cell> findDeletions(
            List<Cell> expected, List<Cell> actual, Predicate<String> replacedColumns, long nowMillis) {
        Map<String, Long> oldestVersions = new HashMap<>();
        Set<Cell> expectedVersions = new HashSet<>();
        for (Cell cell : expected) {
            if (!cell.isDelete()) {
                oldestVersions.merge(
                        cell.name(), cell.version() == Cell.NO_VERSION ? nowMillis : cell.version(), Math::min);
                expectedVersions.add(toVersionDeletion(cell));
            }
        }
        Predicate<Cell> hidesExpected =
                cell -> cell.version() > oldestVersions.getOrDefault(cell.name(), Long.MAX_VALUE);
        Stream<Cell> unexpected = actual.stream()
                .map(WriteModePolicy::toVersionDeletion)
                .filter(cell -> owned.range().contains(cell.version()) && !expectedVersions.contains(cell));
        if (owned.range().isBounded()) {
            return unexpected
                    .filter(hidesExpected.or(cell -> replacedColumns.test(cell.name())))
                    .toList();
        }
        // Deleting a single version could expose an older one, so the column is deleted and written again.
        return unexpected
                .filter(hidesExpected.or(
                        cell -> replacedColumns.test(cell.name()) && !oldestVersions.containsKey(cell.name())))
                .map(cell -> Cell.deleteAllVersions(cell.name()))
                .distinct()
                .toList();
    }

    static Cell toVersionDeletion(Cell cell) {
        return new Cell(cell.name(), null, cell.version());
    }
}
