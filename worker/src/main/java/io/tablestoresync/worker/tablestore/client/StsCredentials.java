package io.tablestoresync.worker.tablestore.client;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Threads;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import java.time.InstantSource;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The temporary access keys of a RAM role. A key is renewed in the background after half of its lifetime, so a slow or
 * unavailable STS blocks no request until Tablestore rejects the old key.
 */
final class StsCredentials implements CredentialsProvider {
    private static final Logger LOG = LoggerFactory.getLogger(StsCredentials.class);
    private static final long MIN_RENEWAL_DELAY_MILLIS = 1000;
    private static final long RETRY_DELAY_MILLIS = 30_000;

    private record CachedKey(AccessKey key, long renewAtMillis) {}

    private final Supplier<StsClient.TemporaryKey> sts;
    private final InstantSource clock;
    private volatile @Nullable CachedKey cachedKey;
    private @Nullable CompletableFuture<AccessKey> renewal;

    StsCredentials(Supplier<StsClient.TemporaryKey> sts, InstantSource clock) {
        this.sts = sts;
        this.clock = clock;
    }

    @Override
    public AccessKey getAccessKey(CancellationToken cancellation) {
        CachedKey cached = cachedKey;
        if (cached == null) {
            return cancellation.await(fetchReplacement(null));
        }
        if (clock.millis() >= cached.renewAtMillis()) {
            var unused = fetchReplacement(cached.key());
        }
        return cached.key();
    }

    @Override
    public AccessKey refreshAccessKey(AccessKey rejectedKey, CancellationToken cancellation) {
        return cancellation.await(fetchReplacement(rejectedKey));
    }

    /** Concurrent callers share one STS request. */
    private synchronized CompletableFuture<AccessKey> fetchReplacement(@Nullable AccessKey previous) {
        CachedKey cached = cachedKey;
        if (cached != null && !cached.key().equals(previous)) {
            return CompletableFuture.completedFuture(cached.key());
        }
        if (renewal == null) {
            renewal = CompletableFuture.supplyAsync(
                    this::renewKey,
                    task -> Threads.createFactory("sts").newThread(task).start());
        }
        return renewal;
    }

    private AccessKey renewKey() {
        CachedKey previous = cachedKey;
        CachedKey next = previous == null ? null : new CachedKey(previous.key(), clock.millis() + RETRY_DELAY_MILLIS);
        try {
            StsClient.TemporaryKey temporaryKey = sts.get();
            long nowMillis = clock.millis();
            long lifetimeMillis = temporaryKey.expiresAt().toEpochMilli() - nowMillis;
            next = new CachedKey(
                    temporaryKey.key(), nowMillis + Math.max(MIN_RENEWAL_DELAY_MILLIS, lifetimeMillis / 2));
            return temporaryKey.key();
        } catch (ServiceException | RunFailure e) {
            if (previous != null) {
                LOG.warn("Cannot renew the role's access key. {}", e.getMessage());
            }
            throw e;
        } finally {
            synchronized (this) {
                cachedKey = next;
                renewal = null;
            }
        }
    }
}
