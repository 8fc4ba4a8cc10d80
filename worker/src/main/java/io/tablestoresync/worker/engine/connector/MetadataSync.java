package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Copies and compares series metadata: attributes, and series without points. {@code M} is that of one series. */
public interface MetadataSync<M> {
    record Listing<M>(List<M> series, @Nullable String nextToken) {}

    /**
     * A series whose attributes differ between the tables.
     *
     * @param expected the metadata that the target should have
     * @param updateTime when the source last changed it
     * @param extraOnly whether the target has all of the source's attributes, and others too
     */
    record Difference<M>(RowKey key, M expected, SourceTime updateTime, boolean extraOnly) {}

    /** A page of the source's series, transformed for the target. */
    Listing<M> list(@Nullable String token, CancellationToken cancellation);

    /** Completes with the number of series that the target rejected. */
    CompletableFuture<Integer> write(List<M> series, WriteListener listener, CancellationToken cancellation);

    void compareAttributes(Consumer<Difference<M>> consumer, CancellationToken cancellation);

    /** Rejects a target that allows no attribute updates, unless it has all attributes already. */
    void checkAttributesWritable(CancellationToken cancellation);
}
