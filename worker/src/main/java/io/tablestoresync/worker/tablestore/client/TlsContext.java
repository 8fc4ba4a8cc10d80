package io.tablestoresync.worker.tablestore.client;

import com.google.common.base.Suppliers;
import io.tablestoresync.api.resolve.CaBundle;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;

/** Trusts the CAs in {@code caBundle}, or the JVM's defaults if it is null. TLS is initialized on first use. */
public final class TlsContext {
    private final Supplier<SSLContext> context;

    public TlsContext(@Nullable String caBundle) {
        context = Suppliers.memoize(() -> {
            try {
                return caBundle == null ? SSLContext.getDefault() : createContext(caBundle);
            } catch (GeneralSecurityException | IOException e) {
                throw new IllegalStateException(e);
            }
        });
    }

    public SSLContext getSslContext() {
        return context.get();
    }

    public static KeyStore createTrustStore(String caBundle) throws GeneralSecurityException, IOException {
        KeyStore trustStore = KeyStore.getInstance(KeyStore.getDefaultType());
        trustStore.load(null, null);
        for (Certificate certificate : CaBundle.parseCertificates(caBundle)) {
            trustStore.setCertificateEntry("ca" + trustStore.size(), certificate);
        }
        return trustStore;
    }

    private static SSLContext createContext(String caBundle) throws GeneralSecurityException, IOException {
        TrustManagerFactory managers = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
        managers.init(createTrustStore(caBundle));
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, managers.getTrustManagers(), null);
        return context;
    }
}
