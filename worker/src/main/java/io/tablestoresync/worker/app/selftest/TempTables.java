package io.tablestoresync.worker.app.selftest;

import static java.util.Objects.requireNonNull;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.TableStoreException;
import com.alicloud.openservices.tablestore.model.DeleteTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesTableRequest;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Allocates unique table names, and deletes only the tables with those names. */
final class TempTables {
    static final String PREFIX = "tablestore_sync_selftest_";

    private final String prefix =
            PREFIX + UUID.randomUUID().toString().replace("-", "").substring(0, 12) + "_";
    private final Map<String, Function<SyncClient, ?>> deletions = new LinkedHashMap<>();

    String getPrefix() {
        return prefix;
    }

    String allocateSeriesTable(String purpose) {
        String name = prefix + purpose;
        var request = new DeleteTimeseriesTableRequest(name);
        deletions.put(name, client -> client.asTimeseriesClient().deleteTimeseriesTable(request));
        return name;
    }

    String allocateWideTable(String purpose) {
        String name = prefix + purpose;
        deletions.put(name, client -> client.deleteTable(new DeleteTableRequest(name)));
        return name;
    }

    /** Succeeds if the table does not exist. */
    void delete(String table, ReferenceClient sdk) {
        runIgnoringError(ErrorKind.NOT_FOUND, () -> sdk.call(requireNonNull(deletions.get(table))));
    }

    /** Returns the tables whose deletion failed, each with the cause. */
    List<String> deleteAll(ReferenceClient sdk) {
        List<String> undeletedTables = new ArrayList<>();
        for (String table : deletions.keySet()) {
            try {
                delete(table, sdk);
            } catch (RuntimeException e) {
                undeletedTables.add("%s, if it exists. %s".formatted(table, CheckRunner.describeError(e)));
            }
        }
        return undeletedTables;
    }

    /** Makes {@code call} idempotent: a retry after a lost response fails with {@code ignoredKind}. */
    static void runIgnoringError(ErrorKind ignoredKind, Runnable call) {
        try {
            call.run();
        } catch (TableStoreException e) {
            if (ReferenceClient.classifyError(e) != ignoredKind) {
                throw e;
            }
        }
    }
}
