package io.tablestoresync.worker.engine.state;

import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A sorted key-value store with conditional writes, in which all jobs keep their state. A key is a scope and an entry.
 * Each call is a single attempt, except in {@link RetryingStateStore}.
 */
public interface StateStore {
    /** Entries of one scope. {@code to} is exclusive. */
    record Range(String scope, String from, String to) {
        public static Range ofPrefix(String scope, String prefix) {
            return new Range(scope, prefix, prefix + "~");
        }

        public static Range ofEntry(String scope, String entry) {
            return new Range(scope, entry, entry + " ");
        }
    }

    /**
     * Rows in entry order.
     *
     * @param nextEntry where the rest of the range begins, or null if there is no more
     * @param time the store's time, no later than the read
     */
    record Listing(List<StateRow<String>> rows, @Nullable String nextEntry, ServiceTime time) {}

    TableRef ref();

    /** The first rows of {@code range}. A store that has not been created has no rows. */
    Listing readPage(Range range, boolean withDetail, CancellationToken cancellation);

    /** The distinct scopes that start with {@code prefix}. */
    Set<String> listScopes(String prefix, CancellationToken cancellation);

    /**
     * Returns false if a precondition failed. The other mutations are applied anyway, and after an error any of them
     * may have been.
     */
    boolean write(List<StateMutation> mutations, CancellationToken cancellation);

    /** Returns false if the store exists already. */
    boolean create(CancellationToken cancellation);

    /** As of the latest response. */
    ServiceTime getTime();

    LatencyEstimator latency();

    default Listing list(Range range, boolean withDetail, CancellationToken cancellation) {
        Listing first = readPage(range, withDetail, cancellation);
        List<StateRow<String>> rows = new ArrayList<>(first.rows());
        for (String from = first.nextEntry(); from != null; ) {
            Listing page = readPage(new Range(range.scope(), from, range.to()), withDetail, cancellation);
            rows.addAll(page.rows());
            from = page.nextEntry();
        }
        return new Listing(rows, null, first.time());
    }

    default <T> Stream<StateRow<T>> readAll(Range range, Class<T> type, CancellationToken cancellation) {
        return list(range, false, cancellation).rows().stream().map(row -> row.parse(type));
    }

    default <T> Optional<StateRow<T>> read(String scope, String entry, Class<T> type, CancellationToken cancellation) {
        return readAll(Range.ofEntry(scope, entry), type, cancellation).findAny();
    }

    /** Returns false if the row has changed since {@code expected} was read, which is null if there was none. */
    default boolean replace(
            String scope, String entry, @Nullable StateRow<?> expected, Object value, CancellationToken cancellation) {
        var precondition = StateMutation.Precondition.unchanged(expected);
        return write(List.of(StateMutation.put(scope, entry, precondition, value, null)), cancellation);
    }
}
