package io.tablestoresync.worker.tablestore.client;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import java.time.InstantSource;

/** The single access key source that a DataSource configures. There is no fallback to another source. */
public interface CredentialsProvider {
    /** Cheap enough to call before every request. */
    AccessKey getAccessKey(CancellationToken cancellation);

    /** Returns the key to use after the service rejected {@code rejectedKey}, or an equal key if there is no other. */
    AccessKey refreshAccessKey(AccessKey rejectedKey, CancellationToken cancellation);

    static CredentialsProvider of(String dataSource, DataSourceSpec spec, SecretProvider secrets) {
        DataSourceSpec.SecretRef secret = spec.credentials().secretRef();
        if (secret != null) {
            return new SecretCredentials(dataSource, secret, secrets, InstantSource.system());
        }
        StsClient sts =
                new StsClient(dataSource, requireNonNull(spec.credentials().roleArn()), secrets);
        return new StsCredentials(sts::assumeRole, InstantSource.system());
    }
}
