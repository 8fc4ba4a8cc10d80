package io.tablestoresync.emulator.ram;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.gson.Gson;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpRequest;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import io.netty.handler.codec.http.QueryStringDecoder;
import io.tablestoresync.emulator.service.ServiceException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** Emulates AssumeRoleWithOIDC of STS, and stores the temporary credentials that it has issued. */
public final class Sts {
    private static final Gson JSON = new Gson();

    private record Key(String role, String secret, String token, Instant expiry) {}

    private final InstantSource clock;
    private final Map<String, String> subjectsByRole = new ConcurrentHashMap<>();
    private final Map<String, Key> keys = new ConcurrentHashMap<>();
    private volatile Duration keyLifetime = Duration.ofHours(1);
    private volatile boolean unavailable;
    private final LongAdder requestCount = new LongAdder();

    public Sts(InstantSource clock) {
        this.clock = clock;
    }

    /** Adds a role or replaces its trusted {@code subject}: a token subject, or {@code *} for any. */
    public void trustSubject(String roleArn, String subject) {
        subjectsByRole.put(roleArn, subject);
    }

    public void setKeyLifetime(Duration lifetime) {
        keyLifetime = lifetime;
    }

    /** While unavailable, STS returns 503. Issued credentials remain valid. */
    public void setUnavailable(boolean value) {
        unavailable = value;
    }

    /** Includes failed requests. */
    public long getRequestCount() {
        return requestCount.sum();
    }

    public Optional<String> findRole(String accessKeyId) {
        return Optional.ofNullable(keys.get(accessKeyId)).map(Key::role);
    }

    /** Throws Tablestore's authentication error if the key is unknown or expired, or {@code token} does not match. */
    public String getSecret(String accessKeyId, @Nullable String token) {
        Key key = keys.get(accessKeyId);
        if (key == null) {
            throw ServiceException.authFailed("The AccessKeyID does not exist.");
        }
        if (!key.token().equals(token) || !clock.instant().isBefore(key.expiry())) {
            throw ServiceException.authFailed("The security token is invalid or has expired.");
        }
        return key.secret();
    }

    public FullHttpResponse handleRequest(FullHttpRequest request) {
        requestCount.increment();
        try {
            var query = new QueryStringDecoder(
                    request.uri() + "&" + request.content().toString(UTF_8));
            return buildJsonResponse(200, Map.of("Credentials", assumeRole(query.parameters())));
        } catch (ServiceException e) {
            var error = e.getError();
            return buildJsonResponse(e.getStatus(), Map.of("Code", error.getCode(), "Message", error.getMessage()));
        }
    }

    private Map<String, String> assumeRole(Map<String, List<String>> parameters) {
        if (unavailable) {
            throw new ServiceException(503, "ServiceUnavailable", "STS is down.");
        }
        requireParameter(parameters, "Action", "AssumeRoleWithOIDC");
        requireParameter(parameters, "Version", "2015-04-01");
        requireParameter(parameters, "Format", "JSON");
        requireParameter(parameters, "Timestamp", "\\d{4}-\\d\\d-\\d\\dT\\d\\d:\\d\\d:\\d\\dZ");
        requireParameter(parameters, "RoleSessionName", "[\\w.@-]{2,64}");
        String role = requireParameter(parameters, "RoleArn", "acs:ram::\\d+:role/.+");
        String provider = requireParameter(parameters, "OIDCProviderArn", "acs:ram::\\d+:oidc-provider/.+");
        String subject =
                OidcTokens.readSubject(requireParameter(parameters, "OIDCToken", ".{4,20000}"), clock.instant());
        String trustedSubject = subjectsByRole.getOrDefault(role, "");
        if (!parseAccountId(role).equals(parseAccountId(provider))
                || !(trustedSubject.equals("*") || trustedSubject.equals(subject))) {
            throw new ServiceException(401, "AuthenticationFail.NoPermission", "There is no permission");
        }
        String id = "STS." + generateId();
        String secret = "sts-secret-" + generateId();
        String token = "sts-token-" + generateId();
        Instant expiry = clock.instant().plus(keyLifetime).truncatedTo(ChronoUnit.SECONDS);
        keys.put(id, new Key(role, secret, token, expiry));
        return Map.of(
                "AccessKeyId", id, "AccessKeySecret", secret, "SecurityToken", token, "Expiration", expiry.toString());
    }

    private static String requireParameter(Map<String, List<String>> parameters, String name, String pattern) {
        String value = parameters.getOrDefault(name, List.of("")).get(0);
        if (!value.matches(pattern)) {
            throw new ServiceException(400, "InvalidParameter." + name, name + " is missing or wrongly formed.");
        }
        return value;
    }

    private static String parseAccountId(String arn) {
        return Splitter.on(':').splitToList(arn).get(3);
    }

    private static String generateId() {
        return UUID.randomUUID().toString().replace("-", "");
    }

    private static FullHttpResponse buildJsonResponse(int status, Map<String, Object> body) {
        var content = Unpooled.copiedBuffer(JSON.toJson(body), UTF_8);
        return new DefaultFullHttpResponse(HttpVersion.HTTP_1_1, HttpResponseStatus.valueOf(status), content);
    }
}
