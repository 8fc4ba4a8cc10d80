package io.tablestoresync.worker.tablestore.timeseries;

import com.alicloud.openservices.tablestore.core.protocol.timeseries.Timeseries;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedInputStream;
import io.tablestoresync.worker.tablestore.codec.PointBatch;
import io.tablestoresync.worker.tablestore.codec.Series;
import java.io.IOException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReferenceArray;

/**
 * Caches the time at which the service last updated each series' metadata. Sending it back, as the SDK does, saves the
 * service a write. A cache miss costs only that write, so the cache is direct-mapped.
 */
final class MetaUpdateTimes {
    private static final int SLOT_COUNT = 1 << 16;

    private static final int ROW_TAG = Timeseries.MetaUpdateStatus.ROW_IDS_FIELD_NUMBER << 3;
    private static final int TIME_TAG = Timeseries.MetaUpdateStatus.META_UPDATE_TIMES_FIELD_NUMBER << 3;

    private record Entry(int tableId, long seriesHash, int seconds) {}

    /** All tables share the slots, so that their memory does not grow with the number of tables. */
    private static final AtomicReferenceArray<Entry> ENTRIES = new AtomicReferenceArray<>(SLOT_COUNT);

    private static final AtomicInteger TABLE_COUNTER = new AtomicInteger();

    private final int tableId = TABLE_COUNTER.incrementAndGet();

    int get(Series series) {
        Entry entry = ENTRIES.get(getSlot(series));
        return entry != null && entry.tableId() == tableId && entry.seriesHash() == series.getHash()
                ? entry.seconds()
                : 0;
    }

    /** Reads a MetaUpdateStatus: indexes into {@code sent}, then their times. Packed fields are skipped. */
    void readUpdateStatus(CodedInputStream in, PointBatch points, int[] sent) throws IOException {
        int outerLimit = in.pushLimit(in.readRawVarint32());
        int[] indexes = new int[sent.length];
        int indexCount = 0;
        int timeCount = 0;
        for (int tag = in.readTag(); tag != 0; tag = in.readTag()) {
            if (tag == ROW_TAG && indexCount < sent.length) {
                indexes[indexCount++] = in.readUInt32();
            } else if (tag == TIME_TAG
                    && timeCount < indexCount
                    && Integer.compareUnsigned(indexes[timeCount], sent.length) < 0) {
                put(points.getSeries(sent[indexes[timeCount++]]), in.readUInt32());
            } else {
                in.skipField(tag);
            }
        }
        in.popLimit(outerLimit);
    }

    private void put(Series series, int seconds) {
        if (Integer.compareUnsigned(seconds, get(series)) > 0) {
            ENTRIES.lazySet(getSlot(series), new Entry(tableId, series.getHash(), seconds));
        }
    }

    private int getSlot(Series series) {
        return (series.hashCode() + tableId) & (SLOT_COUNT - 1);
    }
}
