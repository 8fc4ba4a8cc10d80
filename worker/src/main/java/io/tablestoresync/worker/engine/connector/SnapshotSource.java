package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Scans the selected part of a table. Splits and page tokens are opaque to the engine, which stores them. */
public interface SnapshotSource<R extends RowBatch> {
    /** Splits that together cover each row once: at most about {@code maxCount}, and few for a small table. */
    List<String> createSplits(int maxCount, CancellationToken cancellation);

    /** {@code token} is null for the first page. */
    Page<R> readPage(String split, @Nullable String token, CancellationToken cancellation);

    default boolean anyPageMatches(Predicate<R> predicate, CancellationToken cancellation) {
        for (String split : createSplits(1, cancellation)) {
            String token = null;
            do {
                try (Page<R> page = readPage(split, token, cancellation)) {
                    if (predicate.test(page.rows())) {
                        return true;
                    }
                    token = page.nextToken();
                }
            } while (token != null);
        }
        return false;
    }
}
