package io.tablestoresync.emulator.server;

import static io.tablestoresync.emulator.service.ServiceException.authFailed;
import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.auth.CalculateV4SigningKeyUtil;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tablestoresync.emulator.ram.Sts;
import java.nio.ByteBuffer;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Checks a request's date, key, signature and body MD5. */
public final class Authenticator {
    private static final Duration MAX_SKEW = Duration.ofMinutes(15);
    private static final String V2_SIGNATURE = "x-ots-signature";
    private static final String V4_SIGNATURE = "x-ots-signaturev4";

    private final Map<String, String> secrets;
    private final Map<String, Signer> v2Signers = new HashMap<>();
    private final Cache<List<String>, Signer> v4Signers =
            CacheBuilder.newBuilder().maximumSize(1_000).build();
    private final Sts sts;
    private final Clock clock;

    public Authenticator(Map<String, String> secrets, Sts sts, Clock clock) {
        this.sts = sts;
        this.secrets = new ConcurrentHashMap<>(secrets);
        secrets.forEach((id, secret) -> v2Signers.put(id, new Signer(id, secret)));
        this.clock = clock;
    }

    public void revoke(String accessKeyId) {
        require(secrets.remove(accessKeyId) != null, "There is no such access key.");
    }

    /** Returns the signer for the response. */
    Signer authenticate(Request request) {
        checkDate(request.requireHeader("x-ots-date"));
        require(request.requireHeader("x-ots-apiversion").equals("2015-12-31"), "Unsupported API version.");
        boolean v4 = request.headers().containsKey(V4_SIGNATURE);
        Signer signer = getSigner(request, v4);
        String text = buildTextToSign(request);
        String expected = v4 ? signer.signSha256(text + "ots") : signer.signSha1(text);
        if (!expected.equals(request.requireHeader(v4 ? V4_SIGNATURE : V2_SIGNATURE))) {
            throw authFailed("Signature mismatch.");
        }
        if (!ContentMd5.compute(ByteBuffer.wrap(request.body())).equals(request.requireHeader("x-ots-contentmd5"))) {
            throw authFailed("Mismatch between MD5 value of request body and x-ots-contentmd5 in header.");
        }
        return signer;
    }

    private void checkDate(String date) {
        Instant requestTime;
        try {
            requestTime = Instant.parse(date);
        } catch (DateTimeParseException e) {
            throw invalidParameter("Invalid date format: " + date + ".");
        }
        if (Duration.between(requestTime, clock.instant()).abs().compareTo(MAX_SKEW) > 0) {
            throw authFailed("Mismatch between system time and x-ots-date: " + date + ".");
        }
    }

    private Signer getSigner(Request request, boolean v4) {
        String id = request.requireHeader("x-ots-accesskeyid");
        String staticSecret = secrets.get(id);
        String secret = staticSecret != null
                ? staticSecret
                : sts.getSecret(id, request.headers().get("x-ots-ststoken"));
        if (!v4) {
            Signer cachedSigner = v2Signers.get(id);
            return cachedSigner != null ? cachedSigner : new Signer(id, secret);
        }
        String date = request.requireHeader("x-ots-signdate");
        String region = request.requireHeader("x-ots-signregion");
        return v4Signers.asMap().computeIfAbsent(List.of(id, date, region), scope -> {
            String key = CalculateV4SigningKeyUtil.finalSigningKeyString(secret, date, region, "ots", "HmacSHA256");
            return new Signer(id, key);
        });
    }

    private static String buildTextToSign(Request request) {
        var text =
                new StringBuilder(512).append('/').append(request.operation()).append("\nPOST\n\n");
        request.headers().forEach((name, value) -> {
            if (!name.equals(V2_SIGNATURE) && !name.equals(V4_SIGNATURE)) {
                text.append(name).append(':').append(value).append('\n');
            }
        });
        return text.toString();
    }
}
