package io.tablestoresync.emulator.point;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;

/** Fast 64-bit hashes that are stable across processes. */
public final class Hashes {
    private Hashes() {}

    /** The SplitMix64 step: a bijection in which every input bit affects every output bit. */
    public static long mix(long value) {
        long z = value + 0x9e3779b97f4a7c15L;
        z = (z ^ (z >>> 30)) * 0xbf58476d1ce4e5b9L;
        z = (z ^ (z >>> 27)) * 0x94d049bb133111ebL;
        return z ^ (z >>> 31);
    }

    static long of(String text) {
        return of(text.getBytes(UTF_8));
    }

    public static long of(byte[] bytes) {
        return of(bytes, 0, bytes.length);
    }

    static long of(byte[] bytes, int offset, int length) {
        return Hashing.farmHashFingerprint64().hashBytes(bytes, offset, length).asLong();
    }
}
