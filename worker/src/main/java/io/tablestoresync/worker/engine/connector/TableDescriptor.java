package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.api.expression.Column;
import java.util.List;
import java.util.Set;

/** A table's schema and options, as its service describes them. */
public interface TableDescriptor extends RetentionOptions.Provider {
    TableKind kind();

    /** Differs from that of a later table of the same name. Empty if the service provides none. */
    String identity();

    /** Empty if the table has no stream. */
    String streamId();

    /** When the stream was enabled, if the table is older and may have changes that the stream lacks; otherwise 0. */
    long streamSinceMicros();

    /** Zero if unknown. */
    long createdMillis();

    TimeToLive timeToLive();

    /** Whether {@code other}, a later description of this table, keeps rows and metadata equally long. */
    default boolean hasSameRetention(TableDescriptor other) {
        return getRetention().equals(other.getRetention());
    }

    /** The names of its indexes, which share a namespace with tables. */
    List<String> indexNames();

    /** The columns that the schema names. Rows may have others. */
    Set<Column> listDeclaredColumns();

    /** Whether its stream has row deletions, which then have to reach the target. */
    boolean hasDeletes();

    boolean isEncrypted();

    /** The limit for the name of a table of this kind. */
    int getMaxNameLength();

    /** A table that is created from this descriptor, before {@link TableAdmin#finalizeTarget}. */
    TableDescriptor asCreated();
}
