package io.tablestoresync.worker.app.selftest;

import com.alicloud.openservices.tablestore.ClientConfiguration;
import com.alicloud.openservices.tablestore.ClientException;
import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.TableStoreException;
import com.alicloud.openservices.tablestore.TimeseriesClient;
import com.alicloud.openservices.tablestore.core.ResourceManager;
import com.alicloud.openservices.tablestore.core.auth.DefaultCredentials;
import com.alicloud.openservices.tablestore.core.auth.ServiceCredentials;
import com.alicloud.openservices.tablestore.core.auth.V4Credentials;
import com.alicloud.openservices.tablestore.model.Error;
import com.alicloud.openservices.tablestore.model.NoRetryStrategy;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.tablestore.client.AccessKey;
import io.tablestoresync.worker.tablestore.client.CredentialsProvider;
import io.tablestoresync.worker.tablestore.client.ErrorClassifier;
import java.time.Duration;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.Function;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The vendor SDK as an independent reference for the worker. Retries here, because the SDK's retry can lose rows. */
final class ReferenceClient implements AutoCloseable {
    private static final int TIMEOUT_MILLIS = 10_000;

    private final SyncClient client;
    private final CredentialsProvider credentialsProvider;
    private final SelftestTimeouts timeouts;
    private final CancellationToken cancellation;

    ReferenceClient(
            DataSourceSpec spec,
            CredentialsProvider credentialsProvider,
            SelftestTimeouts timeouts,
            CancellationToken cancellation) {
        this.credentialsProvider = credentialsProvider;
        this.timeouts = timeouts;
        this.cancellation = cancellation;
        ClientConfiguration configuration = new ClientConfiguration();
        configuration.setIoThreadCount(1);
        configuration.setRetryStrategy(new NoRetryStrategy());
        configuration.setEnableResponseContentMD5Checking(true);
        configuration.setConnectionTimeoutInMillisecond(TIMEOUT_MILLIS);
        configuration.setSocketTimeoutInMillisecond(TIMEOUT_MILLIS);
        String caBundle = spec.caBundle();
        client = new SyncClient(
                spec.resolveEndpoint(),
                new CredentialsAdapter(credentialsProvider, spec.region(), cancellation),
                spec.instance(),
                configuration,
                caBundle == null
                        ? new ResourceManager(configuration)
                        : SdkTrustStore.createWithTrustStore(caBundle, () -> new ResourceManager(configuration)));
    }

    <T> T callTimeSeries(Function<TimeseriesClient, T> call) {
        return call(sdk -> call.apply(sdk.asTimeseriesClient()));
    }

    <T> T call(Function<SyncClient, T> call) {
        long deadline = System.nanoTime() + timeouts.timing().retryTimeout().toNanos();
        for (int failureCount = 0; ; failureCount++) {
            cancellation.throwIfCancelled();
            try {
                return callWithCredentialRefresh(call);
            } catch (TableStoreException e) {
                if (!classifyError(e).isRetryable() || System.nanoTime() - deadline > 0) {
                    throw e;
                }
            } catch (ClientException e) {
                if (failureCount >= 3) {
                    throw e;
                }
            }
            backOff(failureCount);
        }
    }

    /** Returns the elapsed time, or empty if {@code condition} is still false after the wait timeout. */
    Optional<Duration> waitUntil(BooleanSupplier condition) {
        long start = System.nanoTime();
        for (int failureCount = 0; !condition.getAsBoolean(); failureCount++) {
            if (System.nanoTime() - start > timeouts.waitTimeout().toNanos()) {
                return Optional.empty();
            }
            backOff(failureCount);
        }
        return Optional.of(Duration.ofNanos(System.nanoTime() - start));
    }

    /** Returns the service error of {@code call}, if any. Authentication and authorization errors are rethrown. */
    static Optional<TableStoreException> captureError(Runnable call) {
        try {
            call.run();
            return Optional.empty();
        } catch (TableStoreException e) {
            if (classifyError(e) == ErrorKind.DENIED || classifyError(e) == ErrorKind.UNAUTHENTICATED) {
                throw e;
            }
            return Optional.of(e);
        }
    }

    static ErrorKind classifyError(TableStoreException error) {
        return ErrorClassifier.classify(
                error.getHttpStatus(), error.getErrorCode(), String.valueOf(error.getMessage()));
    }

    /** Like {@link #call}, but the first of the per-row errors that {@code write} returns fails the request. */
    void writeBatch(Function<SyncClient, Stream<Error>> write) {
        call(sdk -> {
            Error error = write.apply(sdk).findFirst().orElse(null);
            if (error != null) {
                throw new TableStoreException(
                        error.getMessage(), null, error.getCode(), "", ErrorClassifier.ROW_STATUS);
            }
            return true;
        });
    }

    /** Refreshes the credentials once on an authentication error, since they may expire during a long wait. */
    private <T> T callWithCredentialRefresh(Function<SyncClient, T> call) {
        AccessKey key = credentialsProvider.getAccessKey(cancellation);
        try {
            return call.apply(client);
        } catch (TableStoreException e) {
            if (classifyError(e) != ErrorKind.UNAUTHENTICATED
                    || credentialsProvider.refreshAccessKey(key, cancellation).equals(key)) {
                throw e;
            }
            return call.apply(client);
        }
    }

    private void backOff(int failureCount) {
        cancellation.sleep(RetryPolicy.computeBackoff(
                timeouts.timing().initialBackoff(), timeouts.timing().maxBackoff(), failureCount));
    }

    @Override
    public void close() {
        client.shutdown();
    }

    private record CredentialsAdapter(
            CredentialsProvider source, @Nullable String region, CancellationToken cancellation)
            implements com.alicloud.openservices.tablestore.core.auth.CredentialsProvider {
        @Override
        public ServiceCredentials getCredentials() {
            AccessKey key = source.getAccessKey(cancellation);
            ServiceCredentials plain = new DefaultCredentials(key.id(), key.secret(), key.securityToken());
            return region == null ? plain : V4Credentials.createByServiceCredentials(plain, region);
        }

        @Override
        public void setCredentials(ServiceCredentials credentials) {
            throw new UnsupportedOperationException();
        }
    }
}
