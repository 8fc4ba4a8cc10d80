package io.tablestoresync.worker.tablestore.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import io.tablestoresync.api.pod.ProbeRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Emulator;
import io.tablestoresync.worker.app.ConnectionProbe;
import io.tablestoresync.worker.fixture.SelfSignedCertificate;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests TLS, redirects and signatures. */
class TransportTest {

    @Test
    void requiresTrustedCertificateMatchingHost(@TempDir Path directory) throws Exception {
        SelfSignedCertificate certificate = SelfSignedCertificate.generateIn(directory);
        String bundle = certificate.bundle();

        try (Emulator emulator = Emulator.builder()
                .accessKey("id", "secret")
                .instance("source")
                .tls(certificate.serverKeys())
                .start()) {
            int port = URI.create(emulator.getEndpoint()).getPort();
            TestEnvironment.assertFailed(runProbe("https://localhost:" + port), "Unreachable", "TLS failed");
            assertThat(runProbe("https://localhost:" + port, bundle).reason()).isEqualTo(Reason.Connected);
            TestEnvironment.assertFailed(runProbe("https://127.0.0.1:" + port, bundle), "Unreachable", "TLS failed");
            TestEnvironment.assertFailed(runProbe("https://localhost:" + port), "Unreachable", "TLS failed");
        }
    }

    @Test
    void rejectsRedirectWithoutShowingItsBody() throws IOException {
        List<String> paths = new CopyOnWriteArrayList<>();

        Report report = probeServer(exchange -> {
            paths.add(exchange.getRequestURI().getPath());
            exchange.getResponseHeaders().set("Location", "/elsewhere");
            exchange.sendResponseHeaders(307, 0);
            exchange.getResponseBody().write("internal page".getBytes(UTF_8));
            exchange.close();
        });

        TestEnvironment.assertFailed(report, "Unreachable", "non-Tablestore response with HTTP status 307");
        assertThat(report.message()).doesNotContain("internal page");
        assertThat(paths).containsOnly("/ListTable");
    }

    @ParameterizedTest
    @CsvSource({"cn-hangzhou, X-ots-signaturev4", ", X-ots-signature"})
    void signsWithV4WhenRegionIsKnown(String region, String header) throws IOException {
        Set<String> headers = ConcurrentHashMap.newKeySet();

        probeServer(region, exchange -> {
            headers.addAll(exchange.getRequestHeaders().keySet());
            exchange.sendResponseHeaders(404, -1);
            exchange.close();
        });

        assertThat(headers).filteredOn(name -> name.contains("signature")).containsExactly(header);
    }

    @Test
    void rejectsUnsignedSuccessResponse() throws IOException {
        TestEnvironment.assertFailed(
                probeServer(exchange -> {
                    exchange.getResponseHeaders().set("x-ots-contentmd5", "1B2M2Y8AsgTpgAmY7PhCfg==");
                    exchange.getResponseHeaders().set("Authorization", "OTS id:forged");
                    exchange.sendResponseHeaders(200, -1);
                    exchange.close();
                }),
                "Unreachable",
                "not signed");
    }

    @Test
    void signsAndSendsSecurityToken() {
        SecretProvider withToken = (secret, key) -> Optional.of(
                key.equals("securityToken") ? "t".repeat(3000) : key.equals("accessKeyId") ? "id" : "secret");

        try (Emulator emulator =
                Emulator.builder().accessKey("id", "secret").instance("source").start()) {
            assertThat(ConnectionProbe.probe(
                                    createProbeRequest(emulator.getEndpoint(), "cn-hangzhou", null),
                                    withToken,
                                    Timings.SHORT_LEASES)
                            .reason())
                    .isEqualTo(Reason.Connected);
        }
    }

    private static Report probeServer(HttpHandler handler) throws IOException {
        return probeServer("cn-hangzhou", handler);
    }

    private static Report probeServer(String region, HttpHandler handler) throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", handler);
        server.start();
        try {
            return runProbe(
                    createProbeRequest("http://127.0.0.1:" + server.getAddress().getPort(), region, null));
        } finally {
            server.stop(0);
        }
    }

    private static Report runProbe(String endpoint) {
        return runProbe(endpoint, null);
    }

    private static Report runProbe(String endpoint, String caBundle) {
        return runProbe(createProbeRequest(endpoint, "cn-hangzhou", caBundle));
    }

    private static Report runProbe(ProbeRequest request) {
        return ConnectionProbe.probe(
                request,
                TestEnvironment.buildSecrets("id", "secret"),
                Timings.of(Duration.ofSeconds(2), Duration.ofMillis(100), Duration.ofMinutes(1), Duration.ZERO));
    }

    private static ProbeRequest createProbeRequest(String endpoint, String region, String caBundle) {
        var credentials = DataSourceSpec.Credentials.ofSecret("keys");
        return new ProbeRequest(
                "here", new DataSourceSpec("source", region, null, endpoint, caBundle, null, credentials, null, null));
    }
}
