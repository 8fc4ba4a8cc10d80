package io.tablestoresync.worker.tablestore.wide;

import com.google.common.primitives.Ints;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.Digest;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.PageMemory;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.RowFormat;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.SinkWriter;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.tablestore.stream.StreamReader;
import io.tablestoresync.worker.tablestore.wide.WideTransformer.Outcome;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Transforms, writes and digests the rows of a wide table. */
final class WidePipeline implements RowFormat<WideRowBatch>, SinkWriter<WideRowBatch> {
    private final WideTableAdmin admin;
    private final WideDescriptor targetDescriptor;

    private final WideTransformer transformer;
    private final WriteModePolicy policy;
    private final @Nullable KeyRanges keyRange;
    private final VersionRange versions;
    private final VersionRange targetVersions;

    private final WideRowLookup sourceLookup;
    private final WideRowLookup ownedVersionLookup;
    private final WideRowLookup allVersionLookup;
    private final RowComparer comparer;
    private final boolean rereadsAll;
    private final boolean rereadsUpdates;

    WidePipeline(WideTableAdmin admin, WideDescriptor targetDescriptor) {
        CopyConfig copy = admin.copy;
        this.admin = admin;
        this.targetDescriptor = targetDescriptor;

        transformer = admin.getTransformer(targetDescriptor);
        policy = WriteModePolicy.create(copy, targetDescriptor, admin.restampsCells(targetDescriptor));
        // Cells that are written together without versions get the same one, so only the newest can be kept.
        int maxVersions =
                policy.restamps() ? 1 : Math.min(admin.source().getMaxVersions(), targetDescriptor.getMaxVersions());
        versions = VersionRange.of(maxVersions, copy.selection());
        targetVersions = policy.restamps() ? VersionRange.newest(1) : versions;
        keyRange = copy.selection().hasKeyRange() ? admin.getSelectedKeys() : null;
        sourceLookup = admin.createLookup(admin.sourceTable, admin.source(), versions);
        Function<VersionRange, WideRowLookup> createTargetLookup =
                selected -> admin.createLookup(admin.targetTable, targetDescriptor, selected);
        ownedVersionLookup = createTargetLookup.apply(policy.owned().range());
        allVersionLookup = createTargetLookup.apply(VersionRange.newest(targetDescriptor.getMaxVersions()));
        WideRowLookup comparedVersionLookup = switch (policy.mode()) {
            case UPSERT, REPLACE -> createTargetLookup.apply(targetVersions);
            case MERGE -> ownedVersionLookup;
            case INSERT_ONLY -> allVersionLookup;
        };
        // If keys of several sources may collide, a row that this source lacks can belong to another.
        boolean reversible =
                transformer.getLostKeys().isEmpty() && !(copy.sink().shared() && copy.allows(DataLoss.KEY_COLLISIONS));
        comparer = new RowComparer(transformer, policy, sourceLookup, comparedVersionLookup, reversible);
        rereadsAll = !transformer.canTransformChangesDirectly() || versions.isBounded() || policy.restamps();
        rereadsUpdates = admin.source().restampsOnUpdate()
                || targetDescriptor.restampsOnUpdate()
                || !targetDescriptor.allowsUpdates()
                || (policy.mergesRows() && !transformer.keepsKeys());
    }

    RowPipeline<WideRowBatch> toRowPipeline() {
        PageMemory memory = admin.memoryBudget.pages();
        KeyRanges keys = admin.getSelectedKeys();
        List<List<Cell>> splitPoints = admin.copy.splitPoints().stream()
                .map(point -> keys.parseKey("source.splitPoints", List.of(point)))
                .toList();
        var source =
                new WideSnapshotSource(admin.createPageReader(admin.sourceTable, memory), keys, versions, splitPoints);
        KeyRanges targetKeys = transformer.keepsKeys() ? keys : KeyRanges.all(targetDescriptor.getKeySchema());
        List<List<Cell>> targetSplitPoints = transformer.keepsKeys() ? splitPoints : List.of();
        var targetPages = admin.createPageReader(admin.targetTable, memory);
        var target = new WideSnapshotSource(targetPages, targetKeys, targetVersions, targetSplitPoints);
        var streamPages = admin.createPageReader(admin.sourceTable, memory);
        var changeReader = new StreamReader<>(admin.source().streamId(), streamPages, WideRowBatch::fillFrom);
        return new RowPipeline<>(source, changeReader, this, this, target, comparer, null);
    }

    @Override
    public TransformResult<WideRowBatch> transform(WideRowBatch scanned) {
        return transformer.isIdentity() && !versions.isBounded()
                ? TransformResult.unchanged(scanned, scanned.allIndexes())
                : transformRows(scanned, scanned.allIndexes(), versions::selectsRow, transformer::transform);
    }

    @Override
    public TransformResult<WideRowBatch> transformChanges(WideRowBatch changes, int[] indexes) {
        Predicate<WideRow> inKeyRange = change -> keyRange == null || keyRange.contains(change.decodeKey());
        var transformed = transformRows(changes, indexes, inKeyRange, transformer::transformChange);
        for (int index : transformed.selected()) {
            if (needsReread(changes.get(index))) {
                transformed.rows().markForReread(index, changes.get(index).decodeKey());
            }
        }
        return transformed;
    }

    @Override
    public int[] compact(WideRowBatch changes, int[] indexes) {
        Map<ByteBuffer, List<Integer>> byKey = new HashMap<>();
        for (int index : indexes) {
            byKey.computeIfAbsent(changes.get(index).getKeyBytes(), key -> new ArrayList<>(1))
                    .add(index);
        }
        if (byKey.size() == indexes.length) {
            return indexes;
        }
        return byKey.values().stream()
                .mapToInt(sameKey -> compactIntoLast(changes, sameKey))
                .sorted()
                .toArray();
    }

    /** Replaces the last of the changes at {@code indexes}, which have the same key, and returns its index. */
    private int compactIntoLast(WideRowBatch changes, List<Integer> indexes) {
        int last = indexes.get(indexes.size() - 1);
        if (indexes.size() > 1) {
            var rereadKeys = indexes.stream().map(changes::getRereadKey).filter(Objects::nonNull);
            rereadKeys.findAny().ifPresent(key -> changes.markForReread(last, key));
            List<WideRow> sameKey = indexes.stream().map(changes::get).toList();
            if (sameKey.stream().anyMatch(change -> change.operation() == Operation.DELETE)) {
                changes.markAfterDeletion(last);
            }
            boolean merging = policy.mode() == WriteMode.MERGE;
            changes.set(last, ChangeCompactor.compact(sameKey, merging, targetDescriptor.getMaxVersions()));
        }
        return last;
    }

    @Override
    public int[] selectOwnedRows(WideRowBatch targetRows) {
        boolean byKey = comparer.isReversible() && !transformer.keepsKeys();
        Predicate<List<Cell>> inKeyRange = key -> keyRange == null || keyRange.contains(key);
        Predicate<WideRow> isOwned = row -> targetVersions.selectsRow(row)
                && policy.owned().mayComeFromSource(row)
                && transformer.ownsRow(row)
                && (!byKey || transformer.toSourceKey(row).filter(inKeyRange).isPresent());
        return Arrays.stream(targetRows.allIndexes())
                .filter(index -> isOwned.test(targetRows.get(index)))
                .toArray();
    }

    @Override
    public long hashKey(WideRowBatch rows, int index) {
        return rows.get(index).hashKey();
    }

    @Override
    public boolean hasSameKey(WideRowBatch rows, int index, int otherIndex) {
        return rows.get(index).getKeyBytes().equals(rows.get(otherIndex).getKeyBytes());
    }

    @Override
    public DecodedRow decode(WideRowBatch rows, int index) {
        return rows.get(index).decode();
    }

    @Override
    public void addToDigest(WideRowBatch rows, int[] selected, long horizonMicros, Digest.Builder digest) {
        for (int index : selected) {
            WideRow unexpired = policy.toWrittenRow(rows.get(index)).withVersionsSince(horizonMicros / 1000);
            if (unexpired != null) {
                digest.add(unexpired.hashKey(), unexpired.hashRow());
            }
        }
    }

    @Override
    public CompletableFuture<RowCounts> write(
            WideRowBatch rows, int[] selected, WriteListener listener, CancellationToken cancellation) {
        var rowWriter = new RowWriter(
                admin.targetTable, targetDescriptor, admin.memoryBudget.requests(), listener, cancellation);
        RowMerger merger = new RowMerger(policy, ownedVersionLookup, allVersionLookup, rowWriter);
        ChangeWriter writer = new ChangeWriter(transformer, policy, sourceLookup, merger, rowWriter);
        return rowWriter.writeInParallel(rows, selected, batch -> writer.write(rows, batch));
    }

    /** Deletes the source's cells from these target rows, and each row that has no other cells. */
    @Override
    public CompletableFuture<RowCounts> delete(
            WideRowBatch targetRows, List<Integer> indexes, WriteListener listener, CancellationToken cancellation) {
        WideRowBatch deletions = targetRows.copy();
        indexes.forEach(index -> deletions.set(index, targetRows.get(index).withCells(Operation.DELETE, List.of())));
        return write(deletions, Ints.toArray(indexes), listener, cancellation);
    }

    private boolean needsReread(WideRow change) {
        if (change.operation() != Operation.UPDATE) {
            return rereadsAll && change.operation() == Operation.PUT;
        }
        // Which version a deletion exposes depends on when each table discarded its excess versions, and a
        // replay discards more.
        return rereadsAll
                || rereadsUpdates
                || (versions.maxVersions() < Integer.MAX_VALUE
                        && change.deletesCells()
                        && change.decodeCells().stream()
                                .anyMatch(cell -> cell.isDelete() && cell.version() != Cell.NO_VERSION));
    }

    private static TransformResult<WideRowBatch> transformRows(
            WideRowBatch page, int[] indexes, Predicate<WideRow> inSelection, Function<WideRow, Outcome> transform) {
        WideRowBatch transformed = page.copy();
        IntStream.Builder selected = IntStream.builder();
        List<RejectedRow> rejectedRows = new ArrayList<>();
        int filteredCount = 0;
        for (int index : indexes) {
            Outcome outcome = inSelection.test(page.get(index)) ? transform.apply(page.get(index)) : Outcome.FILTERED;
            if (outcome.row() != null) {
                transformed.set(index, outcome.row());
                selected.add(index);
            } else if (outcome.rejection() != null) {
                rejectedRows.add(outcome.toRejectedRow(index, page.get(index)));
            } else {
                filteredCount++;
            }
        }
        return new TransformResult<>(transformed, selected.build().toArray(), filteredCount, rejectedRows);
    }
}
