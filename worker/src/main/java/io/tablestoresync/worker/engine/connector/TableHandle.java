package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;

/** A named table that may or may not exist. Calls are retried. */
public interface TableHandle {
    TableRef ref();

    /** Empty if there is no such table of this kind. */
    Optional<TableDescriptor> describe(TableKind kind, CancellationToken cancellation);

    /** Like {@link #describe} for a table of any kind. {@code likelyKind} is tried first. */
    Optional<TableDescriptor> detect(TableKind likelyKind, CancellationToken cancellation);

    /** By the clock of the table's service, which must have responded before. */
    Instant now();

    /**
     * A new table may fail requests until it is ready. Such errors are retried for the rest of the grace period.
     *
     * @param acceptsWrites true if the table is known to have been ready, so that a rejected row is really invalid
     */
    void startGracePeriod(Duration remaining, boolean acceptsWrites);
}
