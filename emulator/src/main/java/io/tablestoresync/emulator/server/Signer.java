package io.tablestoresync.emulator.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.HashFunction;
import com.google.common.hash.Hashing;
import java.util.Base64;

/** Signs text with an access key's secret, or under V4 with the key derived from it. */
record Signer(String accessKeyId, HashFunction sha1, HashFunction sha256) {
    Signer(String accessKeyId, String key) {
        this(accessKeyId, Hashing.hmacSha1(key.getBytes(UTF_8)), Hashing.hmacSha256(key.getBytes(UTF_8)));
    }

    String signSha1(String text) {
        return sign(sha1, text);
    }

    String signSha256(String text) {
        return sign(sha256, text);
    }

    private static String sign(HashFunction hmac, String text) {
        return Base64.getEncoder().encodeToString(hmac.hashString(text, UTF_8).asBytes());
    }
}
