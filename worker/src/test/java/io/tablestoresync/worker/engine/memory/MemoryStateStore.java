package io.tablestoresync.worker.engine.memory;

import com.google.common.collect.Range;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.MetadataSync.Listing;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.engine.state.LatencyEstimator;
import io.tablestoresync.worker.engine.state.StateMutation;
import io.tablestoresync.worker.engine.state.StateRow;
import io.tablestoresync.worker.engine.state.StateStore;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** A state store that always exists, and returns each range in one page. */
final class MemoryStateStore implements StateStore {
    private final Map<String, NavigableMap<String, StateRow<String>>> rowsByScope = new HashMap<>();
    private final LatencyEstimator latency = new LatencyEstimator();
    private final TableRef ref;
    private final InstantSource clock;

    MemoryStateStore(TableRef ref, InstantSource clock) {
        this.ref = ref;
        this.clock = clock;
    }

    @Override
    public TableRef ref() {
        return ref;
    }

    @Override
    public synchronized Listing readPage(Range range, boolean withDetail, CancellationToken cancellation) {
        List<StateRow<String>> rows = getRows(range.scope()).subMap(range.from(), range.to()).values().stream()
                .map(row -> withDetail ? row : new StateRow<>(row.entry(), row.revision(), row.value(), null))
                .toList();
        return new Listing(rows, null, getTime());
    }

    @Override
    public synchronized Set<String> listScopes(String prefix, CancellationToken cancellation) {
        return rowsByScope.keySet().stream()
                .filter(scope -> scope.startsWith(prefix) && !getRows(scope).isEmpty())
                .collect(Collectors.toSet());
    }

    @Override
    public synchronized boolean write(List<StateMutation> mutations, CancellationToken cancellation) {
        boolean allApplied = true;
        for (StateMutation mutation : mutations) {
            allApplied &= applyMutation(mutation);
        }
        return allApplied;
    }

    @Override
    public boolean create(CancellationToken cancellation) {
        return false;
    }

    @Override
    public ServiceTime getTime() {
        long sentNanos = System.nanoTime();
        return new ServiceTime(clock.instant().toString(), sentNanos, System.nanoTime());
    }

    @Override
    public LatencyEstimator latency() {
        return latency;
    }

    private boolean applyMutation(StateMutation mutation) {
        Map<String, StateRow<String>> rows = getRows(mutation.scope());
        StateRow<String> current = rows.get(mutation.entry());
        if (!mutation.precondition().equals(StateMutation.Precondition.NONE)
                && !mutation.precondition().equals(StateMutation.Precondition.unchanged(current))) {
            return false;
        }
        if (mutation.value() == null) {
            rows.remove(mutation.entry());
        } else {
            String detail = mutation.detail() == null && current != null ? current.detail() : mutation.detail();
            rows.put(
                    mutation.entry(),
                    new StateRow<>(mutation.entry(), mutation.revision(), Json.write(mutation.value()), detail));
        }
        return true;
    }

    private NavigableMap<String, StateRow<String>> getRows(String scope) {
        return rowsByScope.computeIfAbsent(scope, key -> new TreeMap<>());
    }
}
