package io.tablestoresync.worker.tablestore.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.google.common.base.Ascii;
import io.tablestoresync.api.resolve.DataSourceRules;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.ResponseTooLargeException;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Exchanges the pod's OIDC token for a temporary access key of one RAM role, using AssumeRoleWithOIDC. */
final class StsClient {
    static final String PROVIDER_VARIABLE = "ALIBABA_CLOUD_OIDC_PROVIDER_ARN";
    static final String TOKEN_FILE_VARIABLE = "ALIBABA_CLOUD_OIDC_TOKEN_FILE";
    static final String ENDPOINT_VARIABLE = "ALIBABA_CLOUD_STS_ENDPOINT";

    private static final Duration TIMEOUT = Duration.ofSeconds(5);
    private static final int MAX_TOKEN_LENGTH = 20_000;
    private static final int MAX_SESSION_NAME_LENGTH = 64;

    record TemporaryKey(AccessKey key, Instant expiresAt) {}

    private final String dataSource;
    private final String roleArn;
    private final SecretProvider secrets;
    private volatile boolean hasResponded;

    StsClient(String dataSource, String roleArn, SecretProvider secrets) {
        this.dataSource = dataSource;
        this.roleArn = roleArn;
        this.secrets = secrets;
    }

    /** Makes one attempt. Throws {@link ServiceException} for a retryable error, otherwise {@link RunFailure}. */
    TemporaryKey assumeRole() {
        String provider = requireVariable(PROVIDER_VARIABLE);
        String token = readToken();
        HttpConnection.Response response = post(Map.of(
                "RoleArn", roleArn,
                "OIDCProviderArn", provider,
                "OIDCToken", token,
                "RoleSessionName", Ascii.truncate("tablestore-sync." + dataSource, MAX_SESSION_NAME_LENGTH, "")));
        JsonNode body = parseBody(response);
        if (response.status() == 200) {
            return parseCredentials(body.path("Credentials"));
        }
        // The error message is never shown, because it could quote the token.
        String code = body.path("Code").asText();
        if (response.status() < 400 || !code.matches("[A-Za-z.]{1,100}")) {
            throw createUnavailableError("received a non-STS response with HTTP status " + response.status());
        }
        hasResponded = true;
        String requestId = body.path("RequestId").asText("");
        String detail =
                ErrorTranslator.formatProperty("Request ID", requestId.matches("[0-9A-Fa-f-]{1,64}") ? requestId : "");
        if (response.status() >= 500 || response.status() == 429 || code.startsWith("Throttling")) {
            throw createUnavailableError(code, detail);
        }
        throw createFailure(
                Reason.AuthenticationFailed,
                "AssumeRoleWithOIDC for role %s failed with %s. %s%s"
                        .formatted(roleArn, code, getAdvice(code), detail));
    }

    /** Not cached: the kubelet replaces the file before its token expires. */
    private String readToken() {
        String file = requireVariable(TOKEN_FILE_VARIABLE);
        String token;
        try (InputStream in = Files.newInputStream(Path.of(file))) {
            token = new String(in.readNBytes(MAX_TOKEN_LENGTH + 1), UTF_8);
        } catch (IOException e) {
            throw createMissingCredentialsFailure(
                    "the token file in %s cannot be read. Mount the service account token at that path."
                            .formatted(TOKEN_FILE_VARIABLE));
        }
        if (token.isBlank() || token.length() > MAX_TOKEN_LENGTH) {
            throw createMissingCredentialsFailure(
                    "the token file in %s is empty or too long for a token.".formatted(TOKEN_FILE_VARIABLE));
        }
        return token.strip();
    }

    /** A DataSource's caBundle does not apply: its author must not be able to receive the pod's token. */
    private HttpConnection.Response post(Map<String, String> parameters) {
        String endpoint = resolveEndpoint();
        String form = parameters.entrySet().stream()
                .map(parameter -> parameter.getKey() + "=" + URLEncoder.encode(parameter.getValue(), UTF_8))
                .collect(Collectors.joining("&"));
        String timestamp = Instant.now().truncatedTo(ChronoUnit.SECONDS).toString();
        String request = "POST /?Action=AssumeRoleWithOIDC&Format=JSON&Version=2015-04-01&Timestamp="
                + URLEncoder.encode(timestamp, UTF_8)
                + " HTTP/1.1\r\nHost: " + URI.create(endpoint).getRawAuthority()
                + "\r\nUser-Agent: tablestore-sync\r\nContent-Type: application/x-www-form-urlencoded\r\nContent-Length: "
                + form.length() + "\r\n\r\n" + form;
        try (HttpTransport transport = new HttpTransport(endpoint, new TlsContext(null), TIMEOUT)) {
            return transport.post(ByteBuffer.wrap(request.getBytes(UTF_8)), byte[]::new, new CancellationToken());
        } catch (UncheckedIOException e) {
            throw createUnavailableError(ErrorTranslator.describeCause(requireNonNull(e.getCause())));
        } catch (MalformedResponseException | ResponseTooLargeException e) {
            throw createUnavailableError(requireNonNull(e.getMessage()));
        }
    }

    private static JsonNode parseBody(HttpConnection.Response response) {
        try {
            return new ObjectMapper().readTree(response.body(), 0, response.length());
        } catch (IOException e) {
            return MissingNode.getInstance();
        }
    }

    private TemporaryKey parseCredentials(JsonNode credentials) {
        String id = credentials.path("AccessKeyId").asText("");
        String secret = credentials.path("AccessKeySecret").asText("");
        String token = credentials.path("SecurityToken").asText("");
        if (!Stream.of(id, secret, token).allMatch(part -> part.matches(AccessKey.COMPONENT_PATTERN))) {
            throw createUnavailableError("the response contains no valid access key");
        }
        hasResponded = true;
        try {
            Instant expiresAt = Instant.parse(credentials.path("Expiration").asText());
            return new TemporaryKey(new AccessKey(id, secret, token), expiresAt);
        } catch (DateTimeParseException e) {
            throw createUnavailableError("the response contains no valid Expiration");
        }
    }

    /** ACK sets the variable to a host name without a scheme. */
    private String resolveEndpoint() {
        String configured =
                findVariable(ENDPOINT_VARIABLE).orElse("sts.aliyuncs.com").replaceFirst("/$", "");
        String endpoint = configured.contains("://") ? configured : "https://" + configured;
        if (!DataSourceRules.isEndpoint(endpoint)) {
            throw createMissingCredentialsFailure(
                    ENDPOINT_VARIABLE + " must be a host with only an optional scheme and port.");
        }
        return endpoint;
    }

    private String requireVariable(String name) {
        return findVariable(name)
                .orElseThrow(() -> createMissingCredentialsFailure(
                        "credentials.roleArn requires RRSA, but %s is not set. Set up RRSA for the pod's service account, or use credentials.secretRef."
                                .formatted(name)));
    }

    private Optional<String> findVariable(String name) {
        return secrets.findVariable(name).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static String getAdvice(String code) {
        return code.startsWith("AuthenticationFail.OIDCToken")
                ? "Check that the token has not expired, has the audience sts.aliyuncs.com, and was issued by"
                        + " the OIDC provider's cluster."
                : "Check that the role exists, and that its trust policy names the cluster's OIDC provider and the pod's service account.";
    }

    private ServiceException createUnavailableError(String cause) {
        return createUnavailableError(cause, "");
    }

    private ServiceException createUnavailableError(String cause, String detail) {
        String text =
                "request to STS at %s for role %s failed: %s.%s".formatted(resolveEndpoint(), roleArn, cause, detail);
        RunFailure failure = createFailure(hasResponded ? Reason.NoProgress : Reason.Unreachable, text);
        return new ServiceException(ErrorKind.UNAVAILABLE, "NoCredentials", "", failure);
    }

    private RunFailure createMissingCredentialsFailure(String text) {
        return createFailure(Reason.CredentialsMissing, text);
    }

    private RunFailure createFailure(Reason reason, String text) {
        return new RunFailure(reason, "DataSource " + dataSource + ": " + text);
    }
}
