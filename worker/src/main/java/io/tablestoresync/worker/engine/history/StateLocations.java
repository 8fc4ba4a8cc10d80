package io.tablestoresync.worker.engine.history;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.StateLocation;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.state.StateStore;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The state stores that can have records of a job's tables. A job keeps its state in its target's instance, so a job in
 * the opposite direction keeps it in the source's.
 */
public final class StateLocations {
    final TargetStore own;

    /** The default store of the target's instance, if {@code spec.state} names another. */
    final @Nullable TargetStore targetDefault;

    final List<TargetStore> sourceStores;

    /** The functions open a state store by table name in the source's or target's instance. All stores must retry. */
    public StateLocations(
            StateStore ownStore, Function<String, StateStore> openInSource, Function<String, StateStore> openInTarget) {
        StateStore defaultStore = openInTarget.apply(StateLocation.DEFAULT_TABLE);
        own = new TargetStore(ownStore);
        targetDefault = defaultStore.ref().equals(ownStore.ref()) ? null : new TargetStore(defaultStore);
        sourceStores = Stream.of(StateLocation.DEFAULT_TABLE, ownStore.ref().table())
                .distinct()
                .map(openInSource)
                .filter(store -> !store.ref().equals(ownStore.ref()))
                .map(TargetStore::new)
                .toList();
    }

    public TargetHistory readHistory(CopyConfig copy, TableDescriptor target, CancellationToken cancellation) {
        return readSnapshot(copy, target, cancellation).history();
    }

    /** A job with a non-default state table falls back to the history in the default one, unless access is denied. */
    TargetStore.Snapshot readSnapshot(CopyConfig copy, TableDescriptor target, CancellationToken cancellation) {
        TargetStore.Snapshot snapshot = own.read(copy, target, cancellation);
        if (snapshot.history().record() != null || targetDefault == null) {
            return snapshot;
        }
        try {
            var fallback = targetDefault.read(copy, target, cancellation);
            return new TargetStore.Snapshot(fallback.history(), snapshot.recordRow(), snapshot.linkRow());
        } catch (ServiceException e) {
            if (e.getKind() != ErrorKind.DENIED) {
                throw e;
            }
            return snapshot;
        }
    }
}
