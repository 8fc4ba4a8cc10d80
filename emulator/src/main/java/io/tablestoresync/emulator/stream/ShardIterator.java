package io.tablestoresync.emulator.stream;

import static io.tablestoresync.emulator.service.ServiceException.require;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A position in a shard. The emulator keeps no state for it, so it can be saved and reused.
 *
 * @param offset the number of records appended to the shard before this position
 */
record ShardIterator(StreamId stream, String shardId, long offset, long issuedMicros) {
    private static final Pattern PATTERN = Pattern.compile("(\\w+)\\|([\\w-]+)\\|(\\d{1,18})\\|(\\d{1,18})");

    static ShardIterator parse(String text) {
        Matcher match = PATTERN.matcher(text);
        require(match.matches(), "Invalid shard iterator.");
        StreamId streamId = StreamId.parse(match.group(1));
        long offset = Long.parseLong(match.group(3));
        return new ShardIterator(streamId, match.group(2), offset, Long.parseLong(match.group(4)));
    }

    ShardIterator reissue(long newOffset, long nowMicros) {
        return new ShardIterator(stream, shardId, newOffset, nowMicros);
    }

    @Override
    public String toString() {
        return stream + "|" + shardId + "|" + offset + "|" + issuedMicros;
    }
}
