package io.tablestoresync.emulator.server;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import com.google.common.hash.Hashing;
import java.nio.ByteBuffer;
import java.util.Base64;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;
import java.util.zip.Checksum;

/** The value of {@code x-ots-contentmd5}. */
final class ContentMd5 {
    private static final int MIN_CACHED_BYTES = 64 * 1024;

    private record Fingerprint(int length, long crc32, long crc32c) {}

    private final Cache<Fingerprint, String> cache =
            CacheBuilder.newBuilder().maximumSize(500_000).build();

    @SuppressWarnings("deprecation") // The protocol prescribes MD5.
    static String compute(ByteBuffer body) {
        return Base64.getEncoder().encodeToString(Hashing.md5().hashBytes(body).asBytes());
    }

    /** MD5 costs more than building a page, so the MD5 of a large body is cached under two fast CRCs. */
    String computeCached(ByteBuffer body) {
        if (body.remaining() < MIN_CACHED_BYTES) {
            return compute(body);
        }
        var fingerprint = new Fingerprint(
                body.remaining(), computeChecksum(new CRC32(), body), computeChecksum(new CRC32C(), body));
        return cache.asMap().computeIfAbsent(fingerprint, unused -> compute(body));
    }

    private static long computeChecksum(Checksum checksum, ByteBuffer body) {
        checksum.update(body.duplicate());
        return checksum.getValue();
    }
}
