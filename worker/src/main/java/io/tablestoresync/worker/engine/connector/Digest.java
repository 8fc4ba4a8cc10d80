package io.tablestoresync.worker.engine.connector;

import com.fasterxml.jackson.annotation.JsonCreator;
import com.fasterxml.jackson.annotation.JsonValue;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Base64;
import java.util.stream.IntStream;

/**
 * A row count and a sum of row hashes for each of 256 groups of series or keys. Sums are order-independent, so partial
 * digests can be added, and two tables can be compared regardless of how they are split.
 */
public final class Digest {
    private static final int GROUP_COUNT = 256;
    public static final Digest EMPTY = new Digest(new long[2 * GROUP_COUNT + 1]);

    /** The row counts, then the hash sums, then {@link #getScannedCount}. */
    private final long[] counters;

    private Digest(long[] counters) {
        this.counters = counters;
    }

    public static final class Builder {
        private final long[] counters = EMPTY.counters.clone();

        /** {@code group} is a hash of the row's series or key. */
        public void add(long group, long rowHash) {
            counters[toGroupIndex(group)]++;
            counters[GROUP_COUNT + toGroupIndex(group)] += rowHash;
        }

        /** {@code scannedCount} includes rows that were not added. */
        public Digest build(long scannedCount) {
            counters[2 * GROUP_COUNT] = scannedCount;
            return new Digest(counters);
        }
    }

    @JsonCreator(mode = JsonCreator.Mode.DELEGATING)
    public static Digest parse(String encoded) {
        long[] counters = EMPTY.counters.clone();
        ByteBuffer.wrap(Base64.getDecoder().decode(encoded)).asLongBuffer().get(counters);
        return new Digest(counters);
    }

    @JsonValue
    public String encode() {
        ByteBuffer bytes = ByteBuffer.allocate(counters.length * Long.BYTES);
        bytes.asLongBuffer().put(counters);
        return Base64.getEncoder().encodeToString(bytes.array());
    }

    public Digest plus(Digest other) {
        long[] sum = new long[counters.length];
        Arrays.setAll(sum, index -> counters[index] + other.counters[index]);
        return new Digest(sum);
    }

    /** Less than the number of rows read if some were read while verification was disabled. */
    public long getScannedCount() {
        return counters[2 * GROUP_COUNT];
    }

    public long getRowCount() {
        return Arrays.stream(counters, 0, GROUP_COUNT).sum();
    }

    /** Whether any non-empty group of this digest differs from the same group of {@code other}. */
    public boolean hasRowsDifferingFrom(Digest other) {
        return IntStream.range(0, GROUP_COUNT).anyMatch(group -> counters[group] > 0 && differsAt(other, group));
    }

    boolean differsInGroup(Digest other, long group) {
        return differsAt(other, toGroupIndex(group));
    }

    boolean isGroupEmpty(long group) {
        return counters[toGroupIndex(group)] == 0;
    }

    private boolean differsAt(Digest other, int index) {
        return counters[index] != other.counters[index]
                || counters[GROUP_COUNT + index] != other.counters[GROUP_COUNT + index];
    }

    private static int toGroupIndex(long group) {
        return (int) (group >>> 56);
    }
}
