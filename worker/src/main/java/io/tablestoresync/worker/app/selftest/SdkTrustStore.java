package io.tablestoresync.worker.app.selftest;

import io.tablestoresync.worker.tablestore.client.TlsContext;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;

/** The SDK has no CA option. It reads the JVM's trust store properties once, during client construction. */
final class SdkTrustStore {
    /** Not a secret: the JVM requires a password to load the certificates of a trust store. */
    private static final String PASSWORD = "changeit";

    private SdkTrustStore() {}

    static synchronized <T> T createWithTrustStore(String caBundle, Supplier<T> client) {
        try {
            // Initialize the default context first, so that other connections (to STS) do not trust caBundle.
            SSLContext.getDefault();
            KeyStore authorities = TlsContext.createTrustStore(caBundle);
            Path file = Files.createTempFile("tablestore-sync-", ".trust");
            try (OutputStream out = Files.newOutputStream(file)) {
                authorities.store(out, PASSWORD.toCharArray());
                return callWithProperties(
                        Map.of(
                                "javax.net.ssl.trustStore", file.toString(),
                                "javax.net.ssl.trustStoreType", authorities.getType(),
                                "javax.net.ssl.trustStorePassword", PASSWORD),
                        client);
            } finally {
                Files.delete(file);
            }
        } catch (GeneralSecurityException | IOException e) {
            throw new IllegalStateException(e);
        }
    }

    private static <T> T callWithProperties(Map<String, String> properties, Supplier<T> action) {
        Map<String, String> previousValues = new HashMap<>();
        properties.forEach((name, value) -> previousValues.put(name, System.setProperty(name, value)));
        try {
            return action.get();
        } finally {
            previousValues.forEach((name, value) -> System.getProperties().compute(name, (key, current) -> value));
        }
    }
}
