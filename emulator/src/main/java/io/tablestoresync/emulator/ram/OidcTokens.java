package io.tablestoresync.emulator.ram;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Splitter;
import com.google.gson.Gson;
import com.google.gson.JsonParseException;
import io.tablestoresync.emulator.service.ServiceException;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.Map;

/** Kubernetes projected service account tokens. Claims are validated; signatures are not. */
public final class OidcTokens {
    public static final String AUDIENCE = "sts.aliyuncs.com";

    private static final Gson JSON = new Gson();

    private OidcTokens() {}

    public static String issueToken(String subject, String audience, Instant expiry) {
        Map<String, Object> claims = Map.of("sub", subject, "aud", List.of(audience), "exp", expiry.getEpochSecond());
        return encodePart(Map.of("alg", "RS256")) + "." + encodePart(claims) + ".unsigned";
    }

    static String readSubject(String token, Instant now) {
        Map<?, ?> claims = parseClaims(token);
        if (!(claims.get("sub") instanceof String subject) || !(claims.get("exp") instanceof Number expiry)) {
            throw createTokenError("Invalid");
        }
        Object audience = claims.get("aud");
        if (!(audience instanceof List<?> audiences ? audiences.contains(AUDIENCE) : AUDIENCE.equals(audience))) {
            throw createTokenError("AudienceNotMatch");
        }
        if (expiry.longValue() <= now.getEpochSecond()) {
            throw createTokenError("Expired");
        }
        return subject;
    }

    private static Map<?, ?> parseClaims(String token) {
        List<String> parts = Splitter.on('.').splitToList(token);
        try {
            if (parts.size() == 3
                    && JSON.fromJson(new String(Base64.getUrlDecoder().decode(parts.get(1)), UTF_8), Object.class)
                            instanceof Map<?, ?> claims) {
                return claims;
            }
            throw createTokenError("Invalid");
        } catch (IllegalArgumentException | JsonParseException e) {
            throw createTokenError("Invalid");
        }
    }

    private static String encodePart(Map<String, Object> part) {
        return Base64.getUrlEncoder()
                .withoutPadding()
                .encodeToString(JSON.toJson(part).getBytes(UTF_8));
    }

    private static ServiceException createTokenError(String codeSuffix) {
        return new ServiceException(401, "AuthenticationFail.OIDCToken." + codeSuffix, "The token was refused.");
    }
}
