package io.tablestoresync.worker.tablestore.timeseries;

import static io.tablestoresync.worker.tablestore.timeseries.SeriesMetadata.getKey;
import static io.tablestoresync.worker.tablestore.timeseries.SeriesMetadata.hasAttributes;
import static io.tablestoresync.worker.tablestore.timeseries.SeriesMetadata.parseAttributes;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries.TimeseriesMeta;
import com.google.common.hash.Hashing;
import io.tablestoresync.worker.engine.connector.MetadataSync.Difference;
import io.tablestoresync.worker.engine.connector.MetadataSync.Listing;
import io.tablestoresync.worker.engine.connector.RowKey;
import io.tablestoresync.worker.engine.connector.SourceTime;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compares the attributes of the transformed source series with those of the target series, in bounded memory. */
record AttributeComparer(Pages source, Pages target) {
    private static final int BUCKET_COUNT = 4096;
    private static final int MAX_SERIES_IN_MEMORY = 50_000;

    interface Pages {
        Listing<TimeseriesMeta> readPage(@Nullable String token);

        default void forEach(Consumer<TimeseriesMeta> consumer) {
            String token = null;
            do {
                Listing<TimeseriesMeta> listing = readPage(token);
                listing.series().forEach(consumer);
                token = listing.nextToken();
            } while (token != null);
        }
    }

    /** Reports each series of the source whose attributes differ in the target. */
    void compare(Consumer<Difference<TimeseriesMeta>> consumer) {
        long[] checksums = new long[BUCKET_COUNT];
        int[] targetCounts = new int[BUCKET_COUNT];
        source.forEach(series -> checksums[getBucket(series)] += hashAttributes(series));
        target.forEach(series -> {
            checksums[getBucket(series)] -= hashAttributes(series);
            targetCounts[getBucket(series)] += hasAttributes(series) ? 1 : 0;
        });
        BitSet buckets = new BitSet();
        int seriesCount = 0;
        for (int bucket = 0; bucket < BUCKET_COUNT; bucket++) {
            if (checksums[bucket] != 0) {
                buckets.set(bucket);
                seriesCount += targetCounts[bucket];
            }
            if (!buckets.isEmpty() && (seriesCount >= MAX_SERIES_IN_MEMORY || bucket == BUCKET_COUNT - 1)) {
                compareBuckets(buckets, consumer);
                buckets.clear();
                seriesCount = 0;
            }
        }
    }

    private void compareBuckets(BitSet buckets, Consumer<Difference<TimeseriesMeta>> consumer) {
        Map<RowKey, Map<String, String>> targetAttributes = new HashMap<>();
        target.forEach(series -> {
            if (hasAttributes(series) && buckets.get(getBucket(series))) {
                targetAttributes.put(getKey(series), parseAttributes(series));
            }
        });
        source.forEach(series -> {
            if (buckets.get(getBucket(series))) {
                RowKey key = getKey(series);
                Map<String, String> expected = hasAttributes(series) ? parseAttributes(series) : Map.of();
                Map<String, String> actual = targetAttributes.getOrDefault(key, Map.of());
                if (!actual.equals(expected)) {
                    boolean hasAllExpected = actual.entrySet().containsAll(expected.entrySet());
                    consumer.accept(
                            new Difference<>(key, series, new SourceTime(series.getUpdateTime()), hasAllExpected));
                }
            }
        });
    }

    /** Whether the source has no attributes, or the target has the same attributes on the same series. */
    boolean isTargetComplete() {
        long expected = computeDigest(source);
        return expected == 0 || expected == computeDigest(target);
    }

    private static long computeDigest(Pages pages) {
        LongAdder digest = new LongAdder();
        pages.forEach(series -> digest.add(hashAttributes(series)));
        return digest.sum();
    }

    /** Zero for a series without attributes. */
    private static long hashAttributes(TimeseriesMeta series) {
        if (!hasAttributes(series)) {
            return 0;
        }
        return Hashing.farmHashFingerprint64()
                .hashUnencodedChars(getKey(series) + "\n" + parseAttributes(series))
                .asLong();
    }

    private static int getBucket(TimeseriesMeta series) {
        return Math.floorMod(getKey(series).hashCode(), BUCKET_COUNT);
    }
}
