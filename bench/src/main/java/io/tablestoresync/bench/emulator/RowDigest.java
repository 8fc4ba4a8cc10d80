package io.tablestoresync.bench.emulator;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.hash.Hashing;
import java.util.List;

/** The row count of a table, including duplicates, and an order-independent digest of its keys and values. */
public record RowDigest(long rows, String digest) {
    public enum Comparison {
        EXACT,
        /** More rows than the source has, for example after a retried put. The digest is then inconclusive. */
        EXTRA_ROWS,
        MISMATCH
    }

    /** Combines the digests of several tables, in list order. */
    static RowDigest combine(List<RowDigest> tables) {
        if (tables.size() == 1) {
            return tables.get(0);
        }
        var hash = Hashing.farmHashFingerprint64().hashString(tables.toString(), UTF_8);
        return new RowDigest(tables.stream().mapToLong(RowDigest::rows).sum(), hash.toString());
    }

    public Comparison compareWithSource(RowDigest source) {
        if (equals(source)) {
            return Comparison.EXACT;
        }
        return rows > source.rows ? Comparison.EXTRA_ROWS : Comparison.MISMATCH;
    }
}
