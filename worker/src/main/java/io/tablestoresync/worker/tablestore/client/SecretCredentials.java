package io.tablestoresync.worker.tablestore.client;

import com.alicloud.openservices.tablestore.core.Constants;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.time.InstantSource;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The access key in a Secret, reloaded periodically so that a running job picks up a rotated key. */
final class SecretCredentials implements CredentialsProvider {
    private static final long RELOAD_INTERVAL_MILLIS = 10_000;

    private record CachedKey(AccessKey key, long loadedAtMillis) {}

    private final String dataSource;
    private final DataSourceSpec.SecretRef secretRef;
    private final SecretProvider secrets;
    private final InstantSource clock;
    private volatile @Nullable CachedKey cachedKey;

    SecretCredentials(
            String dataSource, DataSourceSpec.SecretRef secretRef, SecretProvider secrets, InstantSource clock) {
        this.dataSource = dataSource;
        this.secretRef = secretRef;
        this.secrets = secrets;
        this.clock = clock;
    }

    @Override
    public AccessKey getAccessKey(CancellationToken cancellation) {
        CachedKey cached = cachedKey;
        return cached != null && Math.abs(clock.millis() - cached.loadedAtMillis()) < RELOAD_INTERVAL_MILLIS
                ? cached.key()
                : reloadKey();
    }

    @Override
    public AccessKey refreshAccessKey(AccessKey rejectedKey, CancellationToken cancellation) {
        return reloadKey();
    }

    private AccessKey reloadKey() {
        AccessKey key = new AccessKey(
                readRequired(secretRef.resolveIdKey()),
                readRequired(secretRef.resolveSecretKey()),
                readOptional(secretRef.resolveTokenKey()).orElse(null));
        if (!key.id().matches(Constants.ACCESSKEYID_REGEX)) {
            throw createFailure(secretRef.resolveIdKey(), "is not a valid access key ID");
        }
        cachedKey = new CachedKey(key, clock.millis());
        return key;
    }

    private String readRequired(String key) {
        return readOptional(key).orElseThrow(() -> createFailure(key, "is missing or empty"));
    }

    /** Strips the trailing newline that {@code echo} and editors add, and a leading byte order mark. */
    private Optional<String> readOptional(String key) {
        Optional<String> value = secrets.read(secretRef.name(), key)
                .map(text -> text.replaceFirst("^\uFEFF", "").strip())
                .filter(text -> !text.isEmpty());
        if (value.isPresent() && !value.get().matches(AccessKey.COMPONENT_PATTERN)) {
            throw createFailure(key, "contains whitespace or characters other than printable ASCII");
        }
        return value;
    }

    private RunFailure createFailure(String key, String problem) {
        return new RunFailure(
                Reason.CredentialsMissing,
                "DataSource %s: key %s of Secret %s %s. Correct the Secret, or the key names in credentials.secretRef."
                        .formatted(dataSource, key, secretRef.name(), problem));
    }
}
