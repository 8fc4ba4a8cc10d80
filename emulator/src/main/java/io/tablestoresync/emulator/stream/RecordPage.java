package io.tablestoresync.emulator.stream;

import static io.tablestoresync.emulator.service.ServiceException.trimmedData;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetStreamRecordResponse;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.service.CapacityUnits;
import java.util.function.Predicate;

/** Fills a page from a shard. Other tables' records count against {@code scanLimit}, so it can be short or empty. */
final class RecordPage {
    private static final int MAX_BYTES = 4 << 20;

    private final GetStreamRecordResponse.Builder response = GetStreamRecordResponse.newBuilder();
    private final Predicate<StreamChange> filter;
    private final int scanLimit;
    private final boolean mayBeEmpty;
    private final Settings settings;
    private int byteCount;

    /** Scans at most {@code scanLimit} records, or more while the page is empty and {@code mayBeEmpty} is false. */
    RecordPage(Predicate<StreamChange> filter, int scanLimit, boolean mayBeEmpty, Settings settings) {
        this.filter = filter;
        this.scanLimit = scanLimit;
        this.mayBeEmpty = mayBeEmpty;
        this.settings = settings;
    }

    /** Reads the offsets {@code [from, end)} and returns the next offset to read. */
    long fill(Shard shard, long from, long end) {
        long offset = from;
        while (offset < end) {
            Commit commit = shard.findCommit(offset).orElseThrow(() -> trimmedData(settings));
            for (; offset < commit.getEndOffset(); offset++) {
                boolean limitReached = offset - from >= scanLimit && (mayBeEmpty || byteCount > 0);
                if (limitReached || !offer(commit, offset)) {
                    return offset;
                }
            }
        }
        return offset;
    }

    GetStreamRecordResponse.Builder toResponse() {
        return response.setConsumed(CapacityUnits.ofRead(byteCount));
    }

    /** Adds or skips a record. Returns false if it does not fit; the first record always fits. */
    private boolean offer(Commit commit, long offset) {
        StreamChange change = commit.getChange(offset);
        if (!filter.test(change)) {
            return true;
        }
        ByteString row = change.encode(commit.getSequence(offset), settings);
        if (byteCount > 0 && byteCount + row.size() > Math.min(MAX_BYTES, settings.pageBytes())) {
            return false;
        }
        byteCount += row.size();
        response.addStreamRecords(GetStreamRecordResponse.StreamRecord.newBuilder()
                .setActionType(change.action())
                .setRecord(row));
        return true;
    }
}
