package io.tablestoresync.emulator.server;

import io.tablestoresync.emulator.ApiCall;
import io.tablestoresync.emulator.service.TablePath;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** Counts authenticated requests and their body bytes. */
public final class RequestCounters {
    /** The component names are field names in the response of {@code /control/stats}. */
    public record Totals(long requests, long bytes) {
        private Totals plus(Totals other) {
            return new Totals(requests + other.requests, bytes + other.bytes);
        }
    }

    private record Key(String operation, TablePath path) {}

    private final Map<Key, Totals> totalsByKey = new ConcurrentHashMap<>();

    void recordRequest(ApiCall call, int bytes) {
        var key = new Key(call.getOperation(), new TablePath(call.getInstance(), call.getTable()));
        totalsByKey.merge(key, new Totals(1, bytes), Totals::plus);
    }

    public Map<String, Totals> getTotalsByOperation() {
        Map<String, Totals> totals = new TreeMap<>();
        totalsByKey.forEach((key, keyTotals) -> totals.merge(key.operation(), keyTotals, Totals::plus));
        return totals;
    }

    /** Keyed by {@code instance/table}; excludes requests without a table. */
    public Map<String, Totals> getTotalsByTable() {
        Map<String, Totals> totals = new TreeMap<>();
        totalsByKey.forEach((key, keyTotals) -> {
            if (!key.path().table().isEmpty()) {
                totals.merge(key.path().toString(), keyTotals, Totals::plus);
            }
        });
        return totals;
    }

    public void reset() {
        totalsByKey.clear();
    }
}
