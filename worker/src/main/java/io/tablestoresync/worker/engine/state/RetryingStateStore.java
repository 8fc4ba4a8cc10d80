package io.tablestoresync.worker.engine.state;

import com.google.common.collect.Range;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import java.util.List;
import java.util.Set;

/**
 * Retries each call. A conditional write that was committed without a response returns false when it is retried, so
 * callers read the row again.
 */
public record RetryingStateStore(StateStore delegate, RetryPolicy retries) implements StateStore {
    @Override
    public TableRef ref() {
        return delegate.ref();
    }

    @Override
    public Listing readPage(Range range, boolean withDetail, CancellationToken cancellation) {
        return retries.call(cancellation, () -> delegate.readPage(range, withDetail, cancellation));
    }

    @Override
    public Set<String> listScopes(String prefix, CancellationToken cancellation) {
        return retries.call(cancellation, () -> delegate.listScopes(prefix, cancellation));
    }

    @Override
    public boolean write(List<StateMutation> mutations, CancellationToken cancellation) {
        return retries.call(cancellation, () -> delegate.write(mutations, cancellation));
    }

    @Override
    public boolean create(CancellationToken cancellation) {
        return retries.call(cancellation, () -> delegate.create(cancellation));
    }

    @Override
    public ServiceTime getTime() {
        return delegate.getTime();
    }

    @Override
    public LatencyEstimator latency() {
        return delegate.latency();
    }
}
