package io.tablestoresync.emulator.stream;

import static io.tablestoresync.emulator.service.ServiceException.require;
import static io.tablestoresync.emulator.service.ServiceException.trimmedData;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetShardIteratorRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetShardIteratorResponse;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.service.RequestContext;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Handles GetShardIterator. */
final class IteratorHandler {
    /** The response field is required, so an empty string represents no iterator. */
    private static final String NO_ITERATOR = "";

    private IteratorHandler() {}

    static GetShardIteratorResponse getIterator(GetShardIteratorRequest request, RequestContext context) {
        Settings settings = context.settings();
        StreamId id = StreamId.parse(request.getStreamId());
        ChangeStream stream = id.resolveTable(context.instance()).getStream();
        stream.trim(context);
        Shard shard =
                stream.findShard(request.getShardId()).filter(Shard::isListed).orElseThrow(() -> trimmedData(settings));
        var oldest = new ShardIterator(id, shard.getId(), shard.getOldestOffset(), context.nowMicros());
        int step = parseStepCount(request) + 1;
        var response = GetShardIteratorResponse.newBuilder();
        if (!request.hasTimestamp()) {
            return response.setShardIterator(oldest.toString()).build();
        }

        require(request.getTimestamp() >= 0, "The timestamp must not be negative.");
        ReadableRange readableRange = stream.getReadableRange(context);
        if (settings.seekBeforeRetentionFails() && request.getTimestamp() < readableRange.oldestMicros()) {
            throw trimmedData(settings);
        }
        if (step < settings.seekSteps()) {
            return response.setShardIterator(NO_ITERATOR)
                    .setNextToken(buildTokenPrefix(request) + step)
                    .build();
        }
        long offset = shard.seek(request.getTimestamp() - TimeUnit.MICROSECONDS.convert(settings.seekEarlyBy()));
        String iterator = shard.getTail(readableRange).isFinishedAt(offset)
                ? NO_ITERATOR
                : oldest.reissue(offset, context.nowMicros()).toString();
        return response.setShardIterator(iterator).build();
    }

    private static int parseStepCount(GetShardIteratorRequest request) {
        if (!request.hasToken()) {
            return 0;
        }
        Matcher token = Pattern.compile(Pattern.quote(buildTokenPrefix(request)) + "(\\d{1,9})")
                .matcher(request.getToken());
        require(token.matches(), "The token is not of this shard and timestamp.");
        return Integer.parseInt(token.group(1));
    }

    private static String buildTokenPrefix(GetShardIteratorRequest request) {
        return request.getShardId() + "|" + request.getTimestamp() + "|";
    }
}
