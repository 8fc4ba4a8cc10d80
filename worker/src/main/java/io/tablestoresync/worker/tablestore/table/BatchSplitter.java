package io.tablestoresync.worker.tablestore.table;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.tablestore.client.TableClient;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.IntUnaryOperator;

/** Splits rows into batches of one request each, and processes them in parallel. */
public final class BatchSplitter {
    /** Leaves a wide margin below the service's request limit of 4 MB. */
    private static final int MAX_BATCH_BYTES = 1 << 20;

    private BatchSplitter() {}

    public static List<int[]> split(int[] indexes, int maxRows, IntUnaryOperator getByteCount) {
        List<int[]> batches = new ArrayList<>();
        for (int from = 0, to; from < indexes.length; from = to) {
            int byteCount = getByteCount.applyAsInt(indexes[from]);
            for (to = from + 1; to < indexes.length && to - from < maxRows; to++) {
                byteCount += getByteCount.applyAsInt(indexes[to]);
                if (byteCount > MAX_BATCH_BYTES) {
                    break;
                }
            }
            batches.add(Arrays.copyOfRange(indexes, from, to));
        }
        return batches;
    }

    /** Completes only after all batches have finished, even if one fails. */
    public static <T> CompletableFuture<T> processInParallel(
            List<int[]> batches,
            Function<int[], T> processBatch,
            T identity,
            BinaryOperator<T> combine,
            TableClient table,
            CancellationToken cancellation) {
        Executor executor = table.throttle().getExecutor();
        CompletableFuture<T> total = CompletableFuture.completedFuture(identity);
        for (int[] batch : batches) {
            total = total.thenCombine(cancellation.supplyAsync(() -> processBatch.apply(batch), executor), combine);
        }
        return total;
    }
}
