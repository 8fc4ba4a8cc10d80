package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.tablestore.wide.WriteModePolicy.toVersionDeletion;

import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.tablestore.wide.RowWriter.Write;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Implements InsertOnly: writes missing rows, and completes rows that an earlier attempt wrote partially. */
record InsertOnlyWriter(WriteModePolicy policy, WideRowLookup target, RowWriter writer) {
    /** The first chunk of a chunked row adds this column, and the last chunk deletes it. */
    private static final String INCOMPLETE_MARKER = "_tablestore_sync_incomplete";

    static Optional<Cell> findMarker(List<Cell> cells) {
        return cells.stream()
                .filter(cell -> cell.name().equals(INCOMPLETE_MARKER))
                .findFirst();
    }

    RowCounts write(WideRowBatch rows, int[] batch) {
        List<Write> writes = new ArrayList<>(batch.length);
        for (int index : batch) {
            writes.add(new Write(index, addMarkerIfSplit(policy.toWrittenRow(rows.get(index))), true));
        }
        List<Write> kept = new ArrayList<>();
        RowCounts counts = writer.write(writes, kept::add);
        List<Write> completions = new ArrayList<>();
        var keys = kept.stream().map(write -> write.change().decodeKey()).toList();
        target.findRows(keys, writer.cancellation(), (keyIndex, actual) -> {
            int index = kept.get(keyIndex).index();
            actual.flatMap(existing -> createCompletion(policy.toWrittenRow(rows.get(index)), existing))
                    .ifPresent(update -> completions.add(new Write(index, update, false)));
        });
        // The completing write counts these rows instead.
        return counts.plus(new RowCounts(-completions.size(), 0, 0, 0, 0, -completions.size()))
                .plus(writer.write(completions));
    }

    private WideRow addMarkerIfSplit(WideRow row) {
        WideRow unexpired =
                RowChunker.needsSplit(row) && writer.descriptor().allowsUpdates() ? writer.removeExpired(row) : null;
        return unexpired == null
                ? row
                : withMarkerDeletion(Operation.PUT, List.of(Cell.of(INCOMPLETE_MARKER, true)), unexpired);
    }

    /** Empty if {@code existing} is not an incomplete copy of {@code row}. */
    private Optional<WideRow> createCompletion(WideRow row, WideRow existing) {
        List<Cell> actual = existing.decodeCells();
        Optional<Cell> marker = findMarker(actual);
        if (marker.isPresent()) {
            return Optional.of(withMarkerDeletion(Operation.UPDATE, findStaleCells(row, actual, marker.get()), row));
        }
        // Earlier releases wrote no marker.
        return Optional.ofNullable(writer.removeExpired(row))
                .filter(unexpired -> RowChunker.needsSplit(unexpired)
                        && isPartiallyWritten(unexpired, policy.toWrittenRow(existing)))
                .map(unexpired -> unexpired.withOperation(Operation.UPDATE));
    }

    /** Deletions of cells that the source no longer has. A version later than the marker's may be another writer's. */
    private List<Cell> findStaleCells(WideRow row, List<Cell> actual, Cell marker) {
        Set<Cell> expected = row.decodeCells().stream()
                .map(WriteModePolicy::toVersionDeletion)
                .collect(Collectors.toSet());
        return actual.stream()
                .filter(cell ->
                        cell.version() <= marker.version() && !cell.name().equals(INCOMPLETE_MARKER))
                .map(cell -> policy.restamps() ? Cell.deleteAllVersions(cell.name()) : toVersionDeletion(cell))
                .filter(deletion -> !expected.contains(deletion))
                .toList();
    }

    private static WideRow withMarkerDeletion(Operation operation, List<Cell> leadingCells, WideRow row) {
        var parts = Stream.of(leadingCells, row.decodeCells(), List.of(Cell.deleteAllVersions(INCOMPLETE_MARKER)));
        return row.withCells(operation, parts.flatMap(List::stream).toList());
    }

    /** Whether {@code actual} has the first chunk of {@code row}, and only cells and versions of {@code row}. */
    private static boolean isPartiallyWritten(WideRow row, WideRow actual) {
        if (actual.cellCount() >= row.cellCount()) {
            return false;
        }
        Set<Cell> actualCells = Set.copyOf(actual.decodeCells());
        List<WideRow> chunks = RowChunker.split(row);
        Stream<Cell> expectedCells = chunks.stream().flatMap(chunk -> chunk.decodeCells().stream());
        return actualCells.containsAll(chunks.get(0).decodeCells())
                && expectedCells.filter(actualCells::contains).count() == actualCells.size();
    }
}
