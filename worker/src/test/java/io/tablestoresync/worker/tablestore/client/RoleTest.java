package io.tablestoresync.worker.tablestore.client;

import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import io.tablestoresync.api.pod.ProbeRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.ram.OidcTokens;
import io.tablestoresync.worker.app.ConnectionProbe;
import io.tablestoresync.worker.app.Worker;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests DataSources with {@code credentials.roleArn} against the emulator's STS. */
class RoleTest {
    private static final String READER_ROLE = "acs:ram::1:role/reader";
    private static final String WRITER_ROLE = "acs:ram::1:role/writer";
    private static final String SERVICE_ACCOUNT = "system:serviceaccount:default:sync";

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment();

    @TempDir
    Path tokenDirectory;

    private final Map<String, String> variables = new HashMap<>();

    /** Returns a valid access key for every Secret, so that a fallback to Secrets would succeed and be detected. */
    private final SecretProvider secrets = new SecretProvider() {
        @Override
        public Optional<String> read(String secret, String key) {
            return TestEnvironment.buildSecrets(TestEnvironment.formatAccessKeyId(0), TestEnvironment.SECRET)
                    .read(secret, key);
        }

        @Override
        public Optional<String> findVariable(String name) {
            return Optional.ofNullable(variables.get(name));
        }
    };

    @BeforeEach
    void setUpRrsa() {
        variables.put(StsClient.ENDPOINT_VARIABLE, environment.emulator.getEndpoint());
        variables.put(StsClient.PROVIDER_VARIABLE, "acs:ram::1:oidc-provider/cluster");
        variables.put(
                StsClient.TOKEN_FILE_VARIABLE, tokenDirectory.resolve("token").toString());
        environment.emulator.getSts().trustSubject(READER_ROLE, SERVICE_ACCOUNT);
        environment.emulator.getSts().trustSubject(WRITER_ROLE, SERVICE_ACCOUNT);
        writeToken(SERVICE_ACCOUNT, OidcTokens.AUDIENCE, 600);
    }

    @Test
    void usesOwnRolePerDataSourceAndCachesKey() {
        environment.fillSource(100);
        Set<String> instanceRoles = ConcurrentHashMap.newKeySet();
        environment.inject(request -> {
            instanceRoles.add(request.getInstance() + " "
                    + environment
                            .emulator
                            .getSts()
                            .findRole(request.getAccessKeyId())
                            .orElse("no role"));
            return Outcome.pass();
        });

        environment.assertExactCopy(runCopy());

        assertThat(instanceRoles).containsExactlyInAnyOrder("source " + READER_ROLE, "target " + WRITER_ROLE);
        assertThat(environment.emulator.getSts().getRequestCount())
                .as("source, target and state")
                .isEqualTo(3);
    }

    @Test
    void survivesKeyExpiryTokenExpiryAndStsOutage() {
        environment.fillSource(200);
        environment.emulator.getSts().setKeyLifetime(Duration.ofMinutes(3));
        writeToken(SERVICE_ACCOUNT, OidcTokens.AUDIENCE, 200);
        AtomicBoolean firstWrite = new AtomicBoolean(true);
        environment.inject(TestEnvironment.PUT_OPERATION, request -> {
            if (firstWrite.getAndSet(false)) {
                environment.emulator.getSts().setUnavailable(true);
                writeToken(SERVICE_ACCOUNT, OidcTokens.AUDIENCE, 3600);
                environment.emulator.advanceClock(Duration.ofMinutes(4));
            }
            return Outcome.pass();
        });

        CompletableFuture<Report> run = CompletableFuture.supplyAsync(this::runCopy, task -> new Thread(task).start());
        Polling.waitUntil(() -> run.isDone() || environment.emulator.getSts().getRequestCount() > 10);
        assertThat(run).isNotDone();
        environment.emulator.getSts().setUnavailable(false);

        environment.assertExactCopy(run.join());
    }

    @Test
    void refreshesRejectedKeyOnlyOnce() {
        environment.inject(request -> Outcome.error(403, "OTSAuthFailed", "Signature mismatch."));

        TestEnvironment.assertFailed(runProbe(), "AuthenticationFailed", READER_ROLE);
        assertThat(environment.emulator.getSts().getRequestCount()).isEqualTo(2);
    }

    @ParameterizedTest
    @CsvSource({
        "system:serviceaccount:other:sync, sts.aliyuncs.com, 600, trust policy",
        "system:serviceaccount:default:sync, kubernetes, 600, AudienceNotMatch",
        "system:serviceaccount:default:sync, sts.aliyuncs.com, -1, Expired"
    })
    void failsImmediatelyOnRejectedTokenWithoutLeakingIt(
            String subject, String audience, int lifetimeSeconds, String cause) {
        String token = writeToken(subject, audience, lifetimeSeconds);

        Report report = runProbe();

        TestEnvironment.assertFailed(report, "AuthenticationFailed", "DataSource hangzhou", READER_ROLE, cause);
        assertThat(report.message()).doesNotContain(token);
        assertThat(environment.emulator.getSts().getRequestCount()).isOne();
        assertThat(environment.emulator.getRequestCounts()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {StsClient.PROVIDER_VARIABLE, StsClient.TOKEN_FILE_VARIABLE})
    void failsWithoutFallbackWhenRrsaVariableIsMissing(String variable) {
        variables.remove(variable);

        TestEnvironment.assertFailed(runProbe(), "CredentialsMissing", variable, "RRSA");
        assertThat(environment.emulator.getSts().getRequestCount()).isZero();
        assertThat(environment.emulator.getRequestCounts()).isEmpty();
    }

    @Test
    void reportsEmptyOrMissingTokenFile() throws IOException {
        Files.writeString(tokenDirectory.resolve("token"), "\n");
        TestEnvironment.assertFailed(runProbe(), "CredentialsMissing", StsClient.TOKEN_FILE_VARIABLE, "empty");
        Files.delete(tokenDirectory.resolve("token"));
        TestEnvironment.assertFailed(runProbe(), "CredentialsMissing", StsClient.TOKEN_FILE_VARIABLE, "cannot be read");
    }

    @Test
    void usesTlsForEndpointWithoutScheme() {
        variables.put(
                StsClient.ENDPOINT_VARIABLE, environment.emulator.getEndpoint().replace("http://", ""));

        TestEnvironment.assertFailed(runProbe(), "Unreachable", "STS at https://127.0.0.1");
        assertThat(environment.emulator.getSts().getRequestCount()).isZero();
    }

    @Test
    void doesNotForwardTokenOnRedirect() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] form = exchange.getRequestBody().readAllBytes();
            exchange.getResponseHeaders()
                    .set("Location", environment.emulator.getEndpoint() + exchange.getRequestURI());
            exchange.sendResponseHeaders(307, form.length);
            exchange.getResponseBody().write(form);
            exchange.close();
        });
        server.start();
        try {
            variables.put(
                    StsClient.ENDPOINT_VARIABLE,
                    "http://127.0.0.1:" + server.getAddress().getPort());
            Report report = runProbe();

            TestEnvironment.assertFailed(report, "Unreachable", "non-STS response with HTTP status 307");
            assertThat(report.message())
                    .doesNotContain(
                            Files.readString(tokenDirectory.resolve("token")).strip());
            assertThat(environment.emulator.getSts().getRequestCount()).isZero();
        } finally {
            server.stop(0);
        }
    }

    /** Replaces the token file atomically, as the kubelet does, because a worker may be reading it. */
    private String writeToken(String subject, String audience, int lifetimeSeconds) {
        String token = OidcTokens.issueToken(
                subject, audience, environment.emulator.now().plusSeconds(lifetimeSeconds));
        try {
            Files.move(
                    Files.writeString(tokenDirectory.resolve("next"), token + "\n"),
                    tokenDirectory.resolve("token"),
                    StandardCopyOption.ATOMIC_MOVE);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return token;
    }

    private Report runCopy() {
        RunRequest request = environment
                .createJob()
                .toRequest(Map.of(
                        "hangzhou",
                        createDataSource("source", null, READER_ROLE),
                        "shanghai",
                        createDataSource("target", "cn-shanghai", WRITER_ROLE)));
        try (Worker worker = new Worker(request, "invocation", secrets, Timings.LONG_LEASES)) {
            return worker.run();
        }
    }

    private Report runProbe() {
        return ConnectionProbe.probe(
                new ProbeRequest("hangzhou", createDataSource("source", null, READER_ROLE)),
                secrets,
                Timings.of(Duration.ofSeconds(2), Duration.ofMillis(50), Duration.ofMinutes(1), Duration.ZERO));
    }

    private DataSourceSpec createDataSource(String instance, String region, String role) {
        return new DataSourceSpec(
                instance,
                region,
                null,
                environment.emulator.getEndpoint(),
                null,
                null,
                new DataSourceSpec.Credentials(null, role),
                null,
                null);
    }
}
