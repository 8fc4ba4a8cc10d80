package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import org.jspecify.annotations.Nullable;

/** The source and the target of a copy. It is the engine's only access to a storage system. */
public interface Connector {
    TableHandle source();

    TableHandle target();

    /** The same connections for two other tables. */
    Connector forTables(TableRef source, TableRef target);

    /** The same connections and limits with separate request queues, for one table of many. */
    Connector withOwnQueues();

    /** Throws {@link RunFailure} if this kind of source table does not support {@code copy}. */
    TableAdmin createAdmin(CopyConfig copy, TableDescriptor source);

    /** Null unless {@code copy} has a change log. */
    @Nullable
    ChangeLogWriter createChangeLog(CopyConfig copy, TableDescriptor source);

    /** Lists the source's tables. Unless {@code listingRequired}, a denied listing is not an error. */
    TableCatalog openCatalog(boolean listingRequired, CancellationToken cancellation);

    /** Reads the stored rows of one of the two tables, without the filter and mappings of {@code copy}. */
    RowPipeline<?> openRaw(TableHandle table, TableDescriptor descriptor, CopyConfig copy, Selection selection);
}
