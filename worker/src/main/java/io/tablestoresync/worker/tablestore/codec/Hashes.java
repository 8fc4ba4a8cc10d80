package io.tablestoresync.worker.tablestore.codec;

import com.dynatrace.hash4j.hashing.Hasher64;
import com.dynatrace.hash4j.hashing.Hashing;

/** The 64-bit hash function of digests. Digests are stored, so it is part of the state table format. */
public final class Hashes {
    private static final Hasher64 HASHER = Hashing.komihash5_0();

    private Hashes() {}

    public static long hashBytes(byte[] bytes, int offset, int length) {
        return HASHER.hashBytesToLong(bytes, offset, length);
    }

    public static long combine(long first, long second) {
        return HASHER.hashLongLongToLong(first, second);
    }
}
