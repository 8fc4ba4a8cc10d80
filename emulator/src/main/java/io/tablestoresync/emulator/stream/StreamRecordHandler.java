package io.tablestoresync.emulator.stream;

import static io.tablestoresync.emulator.service.ServiceException.require;
import static io.tablestoresync.emulator.service.ServiceException.trimmedData;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetStreamRecordRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetStreamRecordResponse;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import java.util.function.Predicate;

/** Handles GetStreamRecord. */
final class StreamRecordHandler {
    /** Reached by a table name of 239 characters, which every other call accepts. */
    private static final int MAX_STREAM_ID_LENGTH = 255;

    private StreamRecordHandler() {}

    static GetStreamRecordResponse getRecords(GetStreamRecordRequest request, RequestContext context) {
        Settings settings = context.settings();
        ShardIterator iterator = ShardIterator.parse(request.getShardIterator());
        require(iterator.stream().toString().length() <= MAX_STREAM_ID_LENGTH, "Invalid stream id.");
        StreamedTable table = iterator.stream().resolveTable(context.instance());
        Predicate<StreamChange> filter = createTableFilter(request, table);
        int limit = request.hasLimit() ? request.getLimit() : Integer.MAX_VALUE;
        require(limit > 0, "The limit must be greater than 0.");

        ReadableRange readableRange = table.getStream().getReadableRange(context);
        Shard shard = table.getStream().findShard(iterator.shardId()).orElseThrow(() -> trimmedData(settings));
        shard.trim(readableRange);
        if (iterator.offset() < shard.getOldestOffset()
                || (settings.iteratorsExpire() && iterator.issuedMicros() < readableRange.oldestMicros())) {
            throw trimmedData(settings);
        }

        Shard.Tail tail = shard.getTail(readableRange);
        // Without mayMoreRecord, an empty page is valid only once the reader has caught up.
        boolean mayBeEmpty = settings.mayMoreRecord() != Settings.MayMoreRecord.ABSENT;
        int scanLimit = mayBeEmpty && iterator.offset() < tail.offset()
                ? context.nextPageRowLimit(limit)
                : Math.min(limit, settings.pageRows());
        var page = new RecordPage(filter, scanLimit, mayBeEmpty, settings);
        long nextOffset = page.fill(shard, iterator.offset(), tail.offset());

        GetStreamRecordResponse.Builder response = page.toResponse();
        boolean hasMore = nextOffset < tail.offset();
        switch (settings.mayMoreRecord()) {
            case ABSENT -> response.clearMayMoreRecord();
            case EXACT -> response.setMayMoreRecord(hasMore);
            case TRUE_WITH_LAST_RECORD -> response.setMayMoreRecord(hasMore || response.getStreamRecordsCount() > 0);
        }
        if (!tail.isFinishedAt(nextOffset)) {
            boolean unchanged = nextOffset == iterator.offset() && !settings.iteratorsExpire();
            response.setNextShardIterator(
                    (unchanged ? iterator : iterator.reissue(nextOffset, context.nowMicros())).toString());
        } else if (settings.emptyFinishedIterator()) {
            response.setNextShardIterator("");
        }
        return response.build();
    }

    private static Predicate<StreamChange> createTableFilter(GetStreamRecordRequest request, StreamedTable table) {
        if (!request.hasTableName()) {
            return change -> true;
        }
        String name = request.getTableName();
        if (!table.getAllNames().contains(name)) {
            throw ServiceException.noSuchTable();
        }
        return change -> change.table().equals(name);
    }
}
