package io.tablestoresync.worker.tablestore.wide;

import static java.util.Objects.requireNonNullElseGet;

import com.google.common.collect.Lists;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.tablestore.wide.RowMerger.Cause;
import io.tablestoresync.worker.tablestore.wide.RowMerger.Put;
import io.tablestoresync.worker.tablestore.wide.RowMerger.Removal;
import io.tablestoresync.worker.tablestore.wide.RowWriter.Write;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Converts transformed rows and changes to writes, according to the write mode. If the transformation depends on cells
 * that a change lacks, the current row is read from the source instead.
 */
record ChangeWriter(
        WideTransformer transformer, WriteModePolicy policy, WideRowLookup source, RowMerger merger, RowWriter writer) {
    RowCounts write(WideRowBatch rows, int[] batch) {
        if (policy.mode() == WriteMode.INSERT_ONLY) {
            return new InsertOnlyWriter(policy, merger.allVersions(), writer).write(rows, batch);
        }
        List<Integer> rereadIndexes = new ArrayList<>();
        List<Write> writes = new ArrayList<>(batch.length);
        for (int index : batch) {
            if (rows.getRereadKey(index) != null) {
                rereadIndexes.add(index);
            } else {
                writes.add(new Write(index, policy.toWrittenRow(rows.get(index)), false));
            }
        }
        RowCounts counts = policy.mergesRows() ? mergeChanges(rows, writes, rereadIndexes) : writer.write(writes);
        for (List<Integer> partition : Lists.partition(rereadIndexes, WideRowLookup.MAX_BATCH_ROWS)) {
            counts = counts.plus(rereadAndWrite(rows, partition));
        }
        return counts;
    }

    /** Adds to {@code rereadIndexes} the updates that a newer target version would hide, which may be the source's. */
    private RowCounts mergeChanges(WideRowBatch rows, List<Write> changes, List<Integer> rereadIndexes) {
        List<Put> puts = new ArrayList<>();
        List<Write> updates = new ArrayList<>();
        List<Removal> removals = new ArrayList<>();
        for (Write write : changes) {
            switch (write.change().operation()) {
                case PUT -> puts.add(new Put(write, List.of(), Set.of(), rows.isAfterDeletion(write.index())));
                case UPDATE -> updates.add(write);
                case DELETE -> removals.add(new Removal(write, policy.owned()::containsColumn, Cause.DELETED));
            }
        }
        Set<Integer> hiddenIndexes = merger.findHiddenUpdates(updates);
        rereadIndexes.addAll(hiddenIndexes);
        updates.removeIf(update -> hiddenIndexes.contains(update.index()));
        updates.addAll(merger.convertPuts(puts));
        return writer.write(updates).plus(deleteRows(removals));
    }

    private RowCounts rereadAndWrite(WideRowBatch changes, List<Integer> indexes) {
        List<Put> puts = new ArrayList<>();
        List<Removal> deleted = new ArrayList<>();
        List<Removal> excluded = new ArrayList<>();
        List<RejectedRow> rejectedRows = new ArrayList<>();
        // A hidden update has no stored source key, and occurs only where the target's key is the source's.
        List<List<Cell>> keys = indexes.stream()
                .map(index -> requireNonNullElseGet(changes.getRereadKey(index), changes.get(index)::decodeKey))
                .toList();
        source.findRows(keys, writer.cancellation(), (keyIndex, sourceRow) -> {
            int index = indexes.get(keyIndex);
            WideRow current = sourceRow.orElse(null);
            var outcome = current == null ? WideTransformer.Outcome.FILTERED : transformer.transform(current);
            if (outcome.rejection() != null) {
                rejectedRows.add(outcome.toRejectedRow(index, changes.get(index)));
            } else if (outcome.row() != null) {
                puts.add(createPut(changes, index, outcome.row()));
            } else {
                Removal removal = createRemoval(changes, index, current);
                (removal.cause() == Cause.DELETED ? deleted : excluded).add(removal);
            }
        });
        writer.listener().onRejected(rejectedRows);
        long rejectedRemovals = deleteRows(excluded).rejected();
        long readCount = (long) excluded.size() + rejectedRows.size();
        long rejectedCount = rejectedRows.size() + rejectedRemovals;
        return writer.write(policy.mergesRows() ? merger.convertPuts(puts) : Lists.transform(puts, Put::write))
                .plus(deleteRows(deleted))
                .plus(new RowCounts(readCount, 0, excluded.size() - rejectedRemovals, rejectedCount, 0, 0));
    }

    private Put createPut(WideRowBatch changes, int index, WideRow transformed) {
        WideRow change = changes.get(index);
        WideRow row = policy.toWrittenRow(transformed).withHeader(transformed.operation(), change.sequence());
        List<Cell> deletions = change.deletesCells()
                ? policy.toWrittenRow(change).decodeCells().stream()
                        .filter(Cell::isDelete)
                        .toList()
                : List.of();
        Set<String> changedColumns = policy.replacesOwnedCells() ? Set.of() : getSourceColumns(change, null);
        return new Put(new Write(index, row, false), deletions, changedColumns, changes.isAfterDeletion(index));
    }

    /** {@code current} is the source row that the filter excludes, or null if it has no selected version. */
    private Removal createRemoval(WideRowBatch changes, int index, @Nullable WideRow current) {
        WideRow change = changes.get(index);
        boolean mayBeOutOfRange = policy.hasTimeRange() && change.operation() != Operation.DELETE;
        Cause causeIfMissing = mayBeOutOfRange ? Cause.OUT_OF_RANGE : Cause.DELETED;
        Cause cause = current == null ? causeIfMissing : Cause.FILTERED;
        boolean removesAllOwned =
                cause == Cause.DELETED || policy.replacesOwnedCells() || changes.isAfterDeletion(index);
        Predicate<String> columns =
                removesAllOwned ? policy.owned()::containsColumn : getSourceColumns(change, current)::contains;
        return new Removal(new Write(index, change.withCells(Operation.DELETE, List.of()), false), columns, cause);
    }

    /** The target columns that come from {@code change}, {@code current} or a computed field. */
    private Set<String> getSourceColumns(WideRow change, @Nullable WideRow current) {
        Set<String> names = new HashSet<>(transformer.getDerivedColumns());
        change.decodeCells().forEach(cell -> names.add(cell.name()));
        WideRow renamed =
                current == null ? null : transformer.transformChange(current).row();
        if (renamed != null) {
            renamed.decodeCells().forEach(cell -> names.add(cell.name()));
        }
        return names;
    }

    /** A removal that needs no write counts as written. */
    private RowCounts deleteRows(List<Removal> removals) {
        boolean deletesWholeRows = !policy.mergesRows()
                || (policy.owned().coversWholeRow()
                        && removals.stream().allMatch(removal -> removal.cause() == Cause.DELETED));
        List<Write> writes =
                deletesWholeRows ? Lists.transform(removals, Removal::write) : merger.convertRemovals(removals);
        long skippedCount = (long) removals.size() - writes.size();
        return writer.write(writes).plus(new RowCounts(skippedCount, skippedCount, 0, 0, 0, 0));
    }
}
