package io.tablestoresync.worker.tablestore.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.TimeRange;
import com.google.common.math.LongMath;
import io.tablestoresync.api.resolve.Selection;
import java.math.RoundingMode;
import java.util.function.Consumer;
import java.util.function.IntConsumer;

/** The versions of each column that a read requests: the newest {@code maxVersions} in [fromMillis, toMillis). */
record VersionRange(int maxVersions, long fromMillis, long toMillis) {
    static VersionRange newest(int maxVersions) {
        return new VersionRange(maxVersions, 0, Long.MAX_VALUE);
    }

    static VersionRange of(int maxVersions, Selection selection) {
        long toMillis = selection.toMicros() == Long.MAX_VALUE ? Long.MAX_VALUE : roundUpToMillis(selection.toMicros());
        return new VersionRange(maxVersions, roundUpToMillis(selection.fromMicros()), toMillis);
    }

    private static long roundUpToMillis(long micros) {
        return LongMath.divide(micros, 1000, RoundingMode.CEILING);
    }

    boolean isBounded() {
        return fromMillis > 0 || toMillis < Long.MAX_VALUE;
    }

    boolean contains(long version) {
        return version >= fromMillis && version < toMillis;
    }

    /** The service rejects an empty range. */
    boolean isEmpty() {
        return fromMillis >= toMillis;
    }

    /** Sets the request's fields as the SDK does: a range of one version is sent as a specific time only. */
    void applyToRequest(IntConsumer setMaxVersions, Consumer<TimeRange> setTimeRange) {
        var range = TimeRange.newBuilder();
        if (toMillis - fromMillis == 1) {
            setTimeRange.accept(range.setSpecificTime(fromMillis).build());
            return;
        }
        setMaxVersions.accept(maxVersions);
        if (isBounded()) {
            setTimeRange.accept(
                    range.setStartTime(fromMillis).setEndTime(toMillis).build());
        }
    }

    /** It is undocumented whether the service returns a row that has no cell in the range. */
    boolean selectsRow(WideRow row) {
        return !isBounded() || row.cellCount() > 0;
    }
}
