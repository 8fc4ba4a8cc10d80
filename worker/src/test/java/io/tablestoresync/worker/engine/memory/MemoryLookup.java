package io.tablestoresync.worker.engine.memory;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.DigestDiff;
import io.tablestoresync.worker.engine.connector.RowDiff;
import io.tablestoresync.worker.engine.connector.RowLookup;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** Finds the keys that differ, once verification has found different digests. */
record MemoryLookup(MemoryTable source, MemoryTable target) implements RowLookup<MemoryBatch> {
    @Override
    public CompletableFuture<RowDiff> compare(
            MemoryBatch rows, int[] indexes, DigestDiff candidates, CancellationToken cancellation) {
        Map<Long, String> targetRows = target.getRows();
        List<Integer> missing = new ArrayList<>();
        List<Integer> different = new ArrayList<>();
        for (int index : indexes) {
            String targetValue = targetRows.get(rows.get(index).key());
            if (targetValue == null) {
                missing.add(index);
            } else if (!targetValue.equals(rows.get(index).value())) {
                different.add(index);
            }
        }
        return CompletableFuture.completedFuture(new RowDiff(missing, different));
    }

    @Override
    public boolean isReversible() {
        return true;
    }

    @Override
    public CompletableFuture<List<Integer>> findExtraRows(
            MemoryBatch targetRows, int[] indexes, DigestDiff candidates, CancellationToken cancellation) {
        Map<Long, String> sourceRows = source.getRows();
        return CompletableFuture.completedFuture(Arrays.stream(indexes)
                .filter(index -> !sourceRows.containsKey(targetRows.get(index).key()))
                .boxed()
                .toList());
    }
}
