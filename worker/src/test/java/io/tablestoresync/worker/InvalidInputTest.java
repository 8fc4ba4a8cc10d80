package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.ProbeRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.app.ConnectionProbe;
import io.tablestoresync.worker.app.Worker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.tablestore.client.SecretProvider;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Common configuration errors fail without retry. The message names the DataSource, the cause and the remedy. */
class InvalidInputTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    @BeforeEach
    void fillSource() {
        environment.fillSource(40);
    }

    @Test
    void reportsWrongAccessKeySecret() {
        Report report =
                runWithSecrets(TestEnvironment.buildSecrets(TestEnvironment.formatAccessKeyId(0), "not-the-secret"));

        TestEnvironment.assertFailed(report, "AuthenticationFailed", "DataSource shanghai", "Secret keys");
        assertThat(report.message()).doesNotContain("not-the-secret", TestEnvironment.formatAccessKeyId(0));
    }

    @Test
    void reportsMissingSecretKey() {
        TestEnvironment.assertFailed(
                runWithSecrets((secret, key) -> Optional.of("id").filter(id -> key.equals("accessKeyId"))),
                "CredentialsMissing",
                "accessKeySecret",
                "Secret keys");
    }

    @Test
    void redactsSecretStoredAsAccessKeyId() {
        Report report = runWithSecrets(TestEnvironment.buildSecrets("pass!word", "id"));

        TestEnvironment.assertFailed(report, "CredentialsMissing", "accessKeyId");
        assertThat(report.message()).doesNotContain("pass!word");
    }

    @Test
    void acceptsTrailingNewlineInCredentials() {
        environment.assertExactCopy(runWithSecrets(TestEnvironment.buildSecrets(
                TestEnvironment.formatAccessKeyId(0) + "\n", TestEnvironment.SECRET + "\r\n")));
    }

    @Test
    void reloadsAccessKeyRotatedDuringRun() {
        AtomicReference<String> id = new AtomicReference<>(TestEnvironment.formatAccessKeyId(0));
        environment.inject(TestEnvironment.PUT_OPERATION, call -> {
            id.set(TestEnvironment.formatAccessKeyId(1));
            return call.getAccessKeyId().equals(TestEnvironment.formatAccessKeyId(0))
                    ? Outcome.error(403, "OTSAuthFailed", "The AccessKeyID is disabled.")
                    : Outcome.pass();
        });

        environment.assertExactCopy(runWithSecrets((secret, key) ->
                TestEnvironment.buildSecrets(id.get(), TestEnvironment.SECRET).read(secret, key)));
    }

    @Test
    void reportsUnknownInstance() {
        TestEnvironment.assertFailed(
                runWithSource(environment.buildDataSource("nowhere", null)),
                "AuthenticationFailed",
                "DataSource hangzhou",
                "no instance nowhere");
    }

    @Test
    void reportsUnreachableEndpoint() throws IOException {
        // Bound but not listening, so that no other test's server can take the port.
        try (Socket unconnectedSocket = new Socket()) {
            unconnectedSocket.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
            String endpoint = "http://127.0.0.1:" + unconnectedSocket.getLocalPort();
            var spec = new DataSourceSpec(
                    "source",
                    null,
                    null,
                    endpoint,
                    null,
                    null,
                    environment.buildDataSource("source", null).credentials(),
                    null,
                    null);

            TestEnvironment.assertFailed(
                    runWithSource(spec), "Unreachable", "DataSource hangzhou", endpoint, "refused");
            TestEnvironment.assertFailed(
                    ConnectionProbe.probe(
                            new ProbeRequest("hangzhou", spec),
                            TestEnvironment.buildSecrets("id", "secret"),
                            Timings.SHORT_RETRY_TIMEOUT),
                    "Unreachable");
        }
    }

    @Test
    void reportsMissingTables() {
        TestEnvironment.assertFailed(
                environment.createJob("source: {table: CPU}").run(),
                "TableNotFound",
                "DataSource hangzhou",
                "table CPU");
        TestEnvironment.assertFailed(
                environment.createJob("target: {createIfMissing: false}").run(),
                "TableNotFound",
                "DataSource shanghai",
                "createIfMissing");
        TestEnvironment.assertFailed(
                environment.createJob("mode: Verify").run(), "TableNotFound", "DataSource shanghai");
        assertThat(environment.countWriteRequests()).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "OTSNoPermissionAccess, true, PermissionDenied, ots:PutTimeseriesData",
        "OTSNoPermissionAccess, false, PermissionDenied, RAM",
        "OTSObjectNotExist, false, TableNotFound, cpu"
    })
    void failsDeniedWriteOrMissingTableWithoutRetryOrRejectedRow(
            String code, boolean wholeRequest, String reason, String expectedFragment) {
        environment.inject(
                TestEnvironment.PUT_OPERATION,
                call -> wholeRequest ? Outcome.error(403, code, "Denied.") : Outcome.failRows(Map.of(0, code)));

        Report report = environment.createJob("errorLimit: {unlimited: true}").run();

        TestEnvironment.assertFailed(report, reason, "DataSource shanghai", expectedFragment);
        assertThat(report.rows().rejected()).isZero();
        assertThat(environment.countRowsSent()).isLessThanOrEqualTo(40);
    }

    @Test
    void distinguishesValidAndInvalidKeysInProbe() {
        ProbeRequest probe = new ProbeRequest("hangzhou", environment.buildDataSource("source", "cn-hangzhou"));
        assertThat(ConnectionProbe.probe(
                                probe,
                                TestEnvironment.buildSecrets(
                                        TestEnvironment.formatAccessKeyId(0), TestEnvironment.SECRET),
                                Timings.LONG_LEASES)
                        .reason())
                .isEqualTo(Reason.Connected);
        TestEnvironment.assertFailed(
                ConnectionProbe.probe(
                        probe,
                        TestEnvironment.buildSecrets(TestEnvironment.formatAccessKeyId(0), "wrong"),
                        Timings.LONG_LEASES),
                "AuthenticationFailed");

        environment.inject(call -> Outcome.error(403, "OTSNoPermissionAccess", "Denied."));
        assertThat(ConnectionProbe.probe(
                                probe,
                                TestEnvironment.buildSecrets(
                                        TestEnvironment.formatAccessKeyId(0), TestEnvironment.SECRET),
                                Timings.LONG_LEASES)
                        .reason())
                .isEqualTo(Reason.Connected);
    }

    private Report runWithSecrets(SecretProvider secrets) {
        try (Worker worker =
                new Worker(environment.createJob().toRequest(), "invocation", secrets, Timings.LONG_LEASES)) {
            return worker.run();
        }
    }

    private Report runWithSource(DataSourceSpec source) {
        return environment
                .startWorker(
                        environment
                                .createJob()
                                .toRequest(Map.of(
                                        "hangzhou", source, "shanghai", environment.buildDataSource("target", null))),
                        Timings.SHORT_RETRY_TIMEOUT)
                .waitForResult();
    }
}
