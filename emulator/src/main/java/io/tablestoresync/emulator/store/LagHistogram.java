package io.tablestoresync.emulator.store;

import com.google.common.math.LongMath;
import io.tablestoresync.emulator.point.Row;
import java.math.RoundingMode;
import java.util.Arrays;
import java.util.List;

/** The lag from a point's timestamp to its arrival. Percentiles are at most 1% too high; the maximum is exact. */
public final class LagHistogram {
    /** Each doubling of the lag has 128 buckets. */
    private static final int PRECISION_BITS = 7;

    public record Summary(long count, long p50Micros, long p99Micros, long maxMicros) {}

    private final long[] buckets = new long[Long.SIZE << PRECISION_BITS];
    private long count;
    private long maxMicros;

    synchronized void recordLags(List<Row> rows, long arrivalMicros) {
        for (Row row : rows) {
            long lagMicros = Math.max(0, arrivalMicros - row.timeMicros());
            buckets[getBucketIndex(lagMicros)]++;
            maxMicros = Math.max(maxMicros, lagMicros);
        }
        count += rows.size();
    }

    public synchronized Summary getSummary() {
        return new Summary(count, getPercentile(50), getPercentile(99), maxMicros);
    }

    public synchronized void reset() {
        Arrays.fill(buckets, 0);
        count = 0;
        maxMicros = 0;
    }

    private long getPercentile(int percent) {
        long rank = LongMath.divide(count * percent, 100, RoundingMode.CEILING);
        int bucket = 0;
        long cumulativeCount = buckets[0];
        while (cumulativeCount < rank) {
            bucket++;
            cumulativeCount += buckets[bucket];
        }
        return Math.min(maxMicros, getBucketMax(bucket));
    }

    private static int getBucketIndex(long lagMicros) {
        int droppedBits = Math.max(0, Long.SIZE - 1 - Long.numberOfLeadingZeros(lagMicros) - PRECISION_BITS);
        return (droppedBits << PRECISION_BITS) + (int) (lagMicros >> droppedBits);
    }

    private static long getBucketMax(int bucket) {
        int droppedBits = Math.max(0, (bucket >> PRECISION_BITS) - 1);
        long leadingBits = bucket - ((long) droppedBits << PRECISION_BITS);
        return ((leadingBits + 1) << droppedBits) - 1;
    }
}
