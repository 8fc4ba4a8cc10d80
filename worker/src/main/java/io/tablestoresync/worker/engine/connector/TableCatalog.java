package io.tablestoresync.worker.engine.connector;

import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The source's tables at one point in time. Each is described at most once. */
public interface TableCatalog {
    /** May include indexes. */
    Set<String> getListedNames();

    /** Says what could not be listed, or is null. */
    @Nullable
    String getNote();

    /** True also for a table that may not be described, so that its own run reports the cause. */
    boolean contains(String table);

    /** Empty also if the table may not be described, or its description cannot be decoded. */
    Optional<TableDescriptor> describeIfAllowed(String table);

    Set<String> findIndexes(Collection<String> names);
}
