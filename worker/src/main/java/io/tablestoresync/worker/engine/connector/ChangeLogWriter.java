package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Appends changes to {@code target.changeLog}. Appending a change again writes the same entry. */
public interface ChangeLogWriter {
    /** Rejects an existing table that cannot serve as the change log. Returns whether the table exists. */
    boolean checkTable(CancellationToken cancellation);

    void createIfMissing(CancellationToken cancellation);

    CompletableFuture<?> append(List<DecodedRow> changes, CancellationToken cancellation);
}
