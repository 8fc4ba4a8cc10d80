package io.tablestoresync.worker.tablestore.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.core.Constants;
import com.alicloud.openservices.tablestore.core.auth.CalculateV4SigningKeyUtil;
import io.tablestoresync.api.spec.DataSourceSpec;
import java.net.URI;
import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/**
 * Writes request headers signed with one access key, and verifies response signatures. Uses V4 if the region is known.
 * Only the path and the body's MD5 and length vary per request, so all other text is precomputed.
 */
final class RequestSigner {
    private static final DateTimeFormatter DATE_FORMAT =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    private static final String MD5_HEADER = Constants.OTS_HEADER_OTS_CONTENT_MD5;

    /** Space for the path, the MD5, the content length and the signature. */
    private static final int MAX_VARIABLE_HEADER_BYTES = 256;

    private record Digests(MessageDigest md5, Mac requestMac, Mac responseMac) {}

    private static final long MAX_AGE_MILLIS = 10_000;

    private final AccessKey key;
    private final long createdAtMillis;
    private final String signedBeforeMd5;
    private final String signedAfterMd5;
    private final String fixedHeaders;
    private final ThreadLocal<Digests> digests;

    /** Dates all requests {@code now}. The service allows 15 minutes of skew, and a signer expires within seconds. */
    RequestSigner(AccessKey key, DataSourceSpec spec, Instant now) {
        this.key = key;
        this.createdAtMillis = now.toEpochMilli();
        String region = spec.region();
        SortedMap<String, String> headers = new TreeMap<>(Map.of(
                Constants.OTS_HEADER_ACCESS_KEY_ID, key.id(),
                Constants.OTS_HEADER_API_VERSION, Constants.API_VERSION,
                Constants.OTS_HEADER_INSTANCE_NAME, spec.instance(),
                Constants.OTS_HEADER_DATE, DATE_FORMAT.format(now)));
        if (key.securityToken() != null) {
            headers.put(Constants.OTS_HEADER_STS_TOKEN, key.securityToken());
        }
        String secret = key.secret();
        if (region != null) {
            String day = DateTimeFormatter.BASIC_ISO_DATE.format(LocalDate.ofInstant(now, ZoneOffset.UTC));
            headers.put(Constants.OTS_HEADER_SIGN_DATE, day);
            headers.put(Constants.OTS_HEADER_SIGN_REGION, region);
            secret = CalculateV4SigningKeyUtil.finalSigningKeyString(
                    secret, day, region, Constants.PRODUCT, Constants.SIGNING_KEY_SIGN_METHOD);
        }
        signedBeforeMd5 = "\nPOST\n\n" + formatHeaders(headers.headMap(MD5_HEADER), ":", "\n") + MD5_HEADER + ":";
        signedAfterMd5 = "\n" + formatHeaders(headers.tailMap(MD5_HEADER), ":", "\n")
                + (region == null ? "" : Constants.V4_SIGNATURE_SALT);
        fixedHeaders =
                " HTTP/1.1\r\nHost: " + URI.create(spec.resolveEndpoint()).getRawAuthority()
                        + "\r\nUser-Agent: tablestore-sync\r\n" + formatHeaders(headers, ": ", "\r\n")
                        + (region == null ? Constants.OTS_HEADER_SIGNATURE : Constants.OTS_HEADER_SIGNATURE_V4) + ": ";
        byte[] macKey = secret.getBytes(UTF_8);
        digests = ThreadLocal.withInitial(() -> createDigests(macKey, region == null ? "HmacSHA1" : "HmacSHA256"));
    }

    /** Uses the wall clock, so that the date header is also correct after a system suspend. */
    boolean isValidFor(AccessKey currentKey) {
        return key.equals(currentKey) && Math.abs(System.currentTimeMillis() - createdAtMillis) < MAX_AGE_MILLIS;
    }

    AccessKey getKey() {
        return key;
    }

    /** The maximum number of bytes that {@link #sign} writes before a body. */
    int getBodyOffset() {
        return fixedHeaders.length() + MAX_VARIABLE_HEADER_BYTES;
    }

    /** Prepends the headers to the body at offset {@link #getBodyOffset}, so that both are sent in one write. */
    ByteBuffer sign(String operation, byte[] buffer, int bodyLength) {
        Digests threadDigests = digests.get();
        String md5 = computeMd5(threadDigests, buffer, getBodyOffset(), bodyLength);
        String signature =
                computeMac(threadDigests.requestMac(), "/" + operation + signedBeforeMd5 + md5 + signedAfterMd5);
        byte[] headerBytes = ("POST /" + operation + fixedHeaders + signature + "\r\n" + MD5_HEADER + ": " + md5
                        + "\r\nContent-Length: " + bodyLength + "\r\n\r\n")
                .getBytes(UTF_8);
        System.arraycopy(headerBytes, 0, buffer, getBodyOffset() - headerBytes.length, headerBytes.length);
        return ByteBuffer.wrap(buffer, getBodyOffset() - headerBytes.length, headerBytes.length + bodyLength);
    }

    /** The signature covers the MD5 header, which covers the body. */
    void verifyResponse(String operation, HttpConnection.Response response) {
        Digests threadDigests = digests.get();
        SortedMap<String, String> headers = response.headers();
        var signedHeaders = headers.subMap(Constants.OTS_HEADER_PREFIX, Constants.OTS_HEADER_PREFIX + "~");
        String signed = formatHeaders(signedHeaders, ":", "\n") + "/" + operation;
        if (!headers.getOrDefault("authorization", "")
                .endsWith(":" + computeMac(threadDigests.responseMac(), signed))) {
            throw new MalformedResponseException("the response is not signed with the access key");
        }
        if (!computeMd5(threadDigests, response.body(), 0, response.length()).equals(headers.get(MD5_HEADER))) {
            throw new MalformedResponseException("the response body does not match its MD5 header");
        }
    }

    private static String formatHeaders(SortedMap<String, String> headers, String separator, String terminator) {
        StringBuilder text = new StringBuilder(256);
        headers.forEach((name, value) ->
                text.append(name).append(separator).append(value).append(terminator));
        return text.toString();
    }

    private static String computeMac(Mac mac, String text) {
        return Base64.getEncoder().encodeToString(mac.doFinal(text.getBytes(UTF_8)));
    }

    private static String computeMd5(Digests threadDigests, byte[] bytes, int offset, int length) {
        threadDigests.md5().update(bytes, offset, length);
        return Base64.getEncoder().encodeToString(threadDigests.md5().digest());
    }

    private static Digests createDigests(byte[] key, String requestAlgorithm) {
        try {
            Digests digests = new Digests(
                    MessageDigest.getInstance("MD5"), Mac.getInstance(requestAlgorithm), Mac.getInstance("HmacSHA1"));
            digests.requestMac().init(new SecretKeySpec(key, requestAlgorithm));
            digests.responseMac().init(new SecretKeySpec(key, "HmacSHA1"));
            return digests;
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
