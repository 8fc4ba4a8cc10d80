package io.tablestoresync.emulator.service;

import io.tablestoresync.emulator.Settings;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** The state that a request is applied to. {@code now} and {@code settings} are fixed for the request. */
public record RequestContext(
        Instance instance, Settings settings, Instant now, PagingState paging, RowFaults rowFaults) {
    public long nowMicros() {
        return now.getEpochSecond() * 1_000_000 + now.getNano() / 1_000;
    }

    /** Returns the identity for a table that this request creates. */
    public TableIdentity newTableIdentity(String name) {
        return instance.newIdentity(name, nowMicros(), now.plus(settings.warmUp()));
    }

    public void addTable(Table table) {
        instance.addTable(table, settings.tableQuota());
    }

    /** Runs {@code creation} if the index name and a quota slot are available. */
    public void addIndex(String name, Runnable creation) {
        instance.createIfAvailable(List.of(name), 1, settings.tableQuota(), creation);
    }

    public <T extends Table> T getTable(String name, Class<T> kind) {
        return instance.getTable(name, kind);
    }

    public <T extends Table> Optional<T> findTable(String name, Class<T> kind) {
        return instance.findTable(name, kind);
    }

    /** Returns the table, or throws the configured error while it is warming up. */
    public <T extends Table> T getReadyTable(String name, Class<T> kind) {
        T table = instance.getTable(name, kind);
        if (isWarmingUp(table)) {
            throw switch (settings.warmUpError()) {
                case TABLE_NOT_READY, PARAMETER_INVALID ->
                    new ServiceException(404, "OTSTableNotReady", "The table is not ready.");
                case OBJECT_NOT_EXIST -> ServiceException.noSuchTable();
                case PARTITION_UNAVAILABLE ->
                    new ServiceException(503, "OTSPartitionUnavailable", "The partition is not available.");
            };
        }
        return table;
    }

    public boolean isWarmingUp(Table table) {
        return now.isBefore(table.getIdentity().readyAt());
    }

    /** Returns the maximum row count of the next page: 0 if {@code emptyPageEvery} makes it empty. */
    public int nextPageRowLimit(int limit) {
        return paging.isNextPageEmpty(settings.emptyPageEvery()) ? 0 : Math.min(limit, settings.pageRows());
    }
}
