package io.tablestoresync.worker.tablestore.wide;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.DigestDiff;
import io.tablestoresync.worker.engine.connector.RowDiff;
import io.tablestoresync.worker.engine.connector.RowLookup;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.table.BatchSplitter;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.stream.IntStream;

/** Looks up the rows of a page in the other table, and compares them. */
record RowComparer(
        WideTransformer transformer,
        WriteModePolicy policy,
        WideRowLookup source,
        WideRowLookup target,

        boolean isReversible)
        implements RowLookup<WideRowBatch> {
    @Override
    public CompletableFuture<RowDiff> compare(
            WideRowBatch rows, int[] selected, DigestDiff candidates, CancellationToken cancellation) {
        long horizonMillis = candidates.horizonMicros() / 1000;
        // A scan of the target can omit a correct row, unless the source owns whole rows.
        boolean digestProvesAbsence = policy.owned().coversWholeRow();
        return lookUp(rows, selected, candidates, digestProvesAbsence, target.getTable(), cancellation, batch -> {
            RowDiff diff = new RowDiff(new ArrayList<>(), new ArrayList<>());
            target.findRows(listKeys(rows, batch, WideRow::decodeKey), cancellation, (keyIndex, targetRow) -> {
                int index = batch[keyIndex];
                if (targetRow.isEmpty()) {
                    // A read with a time range does not return a row that has only its key.
                    if (rows.get(index).cellCount() > 0 || !policy.hasTimeRange()) {
                        diff.missing().add(index);
                    }
                } else if (!policy.isSatisfied(
                        getCellsSince(policy.toWrittenRow(rows.get(index)), horizonMillis),
                        getCellsSince(targetRow.get(), horizonMillis))) {
                    diff.different().add(index);
                }
            });
            return diff;
        });
    }

    @Override
    public CompletableFuture<List<Integer>> findExtraRows(
            WideRowBatch rows, int[] selected, DigestDiff candidates, CancellationToken cancellation) {
        Function<int[], RowDiff> compareBatch = batch -> {
            List<Integer> extra = new ArrayList<>();
            var sourceKeys =
                    listKeys(rows, batch, row -> transformer.toSourceKey(row).orElseThrow());
            source.findRows(sourceKeys, cancellation, (keyIndex, sourceRow) -> {
                if (sourceRow.isEmpty() || !producesRow(sourceRow.get(), rows.get(batch[keyIndex]))) {
                    extra.add(batch[keyIndex]);
                }
            });
            return new RowDiff(extra, List.of());
        };
        return lookUp(rows, selected, candidates, true, source.getTable(), cancellation, compareBatch)
                .thenApply(RowDiff::missing);
    }

    /** Also true if the transformation now rejects {@code sourceRow}, because it still exists in the source. */
    private boolean producesRow(WideRow sourceRow, WideRow targetRow) {
        WideTransformer.Outcome outcome = transformer.transform(sourceRow);
        return outcome.rejection() != null
                || (outcome.row() != null && outcome.row().getKeyBytes().equals(targetRow.getKeyBytes()));
    }

    private static List<List<Cell>> listKeys(WideRowBatch rows, int[] batch, Function<WideRow, List<Cell>> toKey) {
        return Arrays.stream(batch).mapToObj(rows::get).map(toKey).toList();
    }

    private CompletableFuture<RowDiff> lookUp(
            WideRowBatch rows,
            int[] selected,
            DigestDiff candidates,
            boolean digestProvesAbsence,
            TableClient table,
            CancellationToken cancellation,
            Function<int[], RowDiff> compareBatch) {
        List<Integer> missing = new ArrayList<>();
        IntStream.Builder toCompare = IntStream.builder();
        for (int index : selected) {
            WideRow row = rows.get(index);
            long keyHash = row.hashKey();
            if (candidates.isCandidate(keyHash)
                    && policy.toWrittenRow(row).withVersionsSince(candidates.horizonMicros() / 1000) != null) {
                if (digestProvesAbsence && candidates.isKnownMissing(keyHash)) {
                    missing.add(index);
                } else {
                    toCompare.add(index);
                }
            }
        }
        List<int[]> batches = rows.split(toCompare.build().toArray(), WideRowLookup.MAX_BATCH_ROWS);
        return BatchSplitter.processInParallel(
                batches, compareBatch, new RowDiff(missing, List.of()), RowDiff::plus, table, cancellation);
    }

    private static List<Cell> getCellsSince(WideRow row, long horizonMillis) {
        WideRow unexpired = row.withVersionsSince(horizonMillis);
        return unexpired == null ? List.of() : unexpired.decodeCells();
    }
}
