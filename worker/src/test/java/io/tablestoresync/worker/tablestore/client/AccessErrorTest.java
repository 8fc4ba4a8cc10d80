package io.tablestoresync.worker.tablestore.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.AccessDeniedDetail;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the messages for OTSAuthFailed and OTSNoPermissionAccess, using the texts of the error code reference. */
class AccessErrorTest {
    private static final String REQUEST_ID = "00061f2a-3b4c-5d6e-7f80-91a2b3c4d5e6";
    private static final String KEY_ID = "STS.TestKeyId0123456789";
    private static final String KEY_SECRET = "TestKeySecret0123456789abcdefg";
    private static final String TOKEN =
            "TestToken0123456789+abcdefghijklmnop/" + "qrstuvwxyz0123456789".repeat(20) + "==";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            The user has no privilege to access the instance.                              | has no permission on instance
            The user does not have permission to access the instance.                      | has no permission on instance
            The instance is not running.                                                   | Check its status
            Request denied because this instance can only be accessed from the binded VPC. | Set endpoint
            Request denied by instance ACL policies.                                       | network rules
            The instance is not found.                                                     | there is no instance
            The instance does not exist.                                                   | there is no instance
            The AccessKeyID is disabled.                                                   | Secret keys
            The instance has a problem that is not documented.                             | Secret keys
            """)
    void reportsServiceMessageAndMatchingAdvice(String serviceMessage, String advice) {
        try (TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES)) {
            environment.inject(request -> Outcome.error(403, "OTSAuthFailed", serviceMessage));

            Report report = environment.createJob().run();

            TestEnvironment.assertFailed(
                    report, "AuthenticationFailed", "failed with OTSAuthFailed", serviceMessage, advice);
            assertThat(report.message()).containsPattern("Request ID: [-0-9a-f]{36}");
            assertThat(report.message().contains("there is no instance")).isEqualTo(advice.contains("no instance"));
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"OTSAuthFailed", "OTSNoPermissionAccess"})
    void advisesRemovingExplicitDeny(String code) throws IOException {
        String message = getErrorMessage(REQUEST_ID, headers -> createError(code, "Denied.", "ExplicitDeny"));

        assertThat(message)
                .contains("ots:DescribeInstance", "ControlPolicy", "ExplicitDeny", "Remove the Deny", code, REQUEST_ID)
                .doesNotContain("Grant it", "principal-name", "diagnostic-text");
    }

    @Test
    void advisesGrantingCheckedActionOnImplicitDeny() throws IOException {
        assertThat(getErrorMessage(REQUEST_ID, headers -> createError("OTSNoPermissionAccess", "", "ImplicitDeny")))
                .contains("Grant it ots:DescribeInstance", "ImplicitDeny");
    }

    @ParameterizedTest
    @ValueSource(strings = {"id", "secret", "token", "truncatedToken", "encodedToken", "signature"})
    void redactsCredentialEchoedInResponse(String credential) throws IOException {
        AtomicReference<String> echoed = new AtomicReference<>();
        String message = getErrorMessage(KEY_SECRET, headers -> {
            echoed.set(
                    switch (credential) {
                        case "id" -> KEY_ID;
                        case "secret" -> KEY_SECRET;
                        case "token" -> TOKEN;
                        case "truncatedToken" -> TOKEN.substring(0, 60);
                        case "encodedToken" -> URLEncoder.encode(TOKEN, StandardCharsets.UTF_8);
                        default -> headers.getFirst("x-ots-signaturev4");
                    });
            return createError("OTSAuthFailed", "Bad value " + echoed.get() + " in\nheader.", echoed.get());
        });

        assertThat(message)
                .contains("Bad value *** in header.")
                .doesNotContain(echoed.get().substring(0, 12), KEY_SECRET);
    }

    private static OtsInternalApi.Error createError(String code, String message, String denialType) {
        return OtsInternalApi.Error.newBuilder()
                .setCode(code)
                .setMessage(message)
                .setAccessDeniedDetail(AccessDeniedDetail.newBuilder()
                        .setAuthAction("ots:DescribeInstance")
                        .setPolicyType("ControlPolicy")
                        .setNoPermissionType(denialType)
                        .setAuthPrincipalType("SubUser")
                        .setAuthPrincipalOwnerId("1234567890")
                        .setAuthPrincipalDisplayName("principal-name")
                        .setEncodedDiagnosticMessage("diagnostic-text"))
                .build();
    }

    /** Uses a loopback server that responds with the error, because the emulator sends no denial detail. */
    private static String getErrorMessage(String requestId, Function<Headers, OtsInternalApi.Error> errorForRequest)
            throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            byte[] body = errorForRequest.apply(exchange.getRequestHeaders()).toByteArray();
            exchange.getResponseHeaders().set("x-ots-requestid", requestId);
            exchange.sendResponseHeaders(403, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        server.start();
        String endpoint = "http://127.0.0.1:" + server.getAddress().getPort();
        var credentials = DataSourceSpec.Credentials.ofSecret("keys");
        var spec = new DataSourceSpec("source", "cn-hangzhou", null, endpoint, null, null, credentials, null, null);
        Map<String, String> secret =
                Map.of("accessKeyId", KEY_ID, "accessKeySecret", KEY_SECRET, "securityToken", TOKEN);
        ApiRequest request = new ApiRequest("ListTable", "", OtsInternalApi.ListTableRequest.getDefaultInstance());
        try (InstanceClient client = new InstanceClient(
                "east", spec, (name, key) -> Optional.ofNullable(secret.get(key)), Duration.ofMinutes(1))) {
            return catchThrowableOfType(
                            ServiceException.class,
                            () -> client.send(
                                    request, OtsInternalApi.ListTableResponse.parser(), new CancellationToken()))
                    .getMessage();
        } finally {
            server.stop(0);
        }
    }
}
