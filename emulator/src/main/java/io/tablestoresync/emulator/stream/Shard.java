package io.tablestoresync.emulator.stream;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.StreamShard;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** The commit log of one key range. Record offsets start at 0 and do not change when older records are trimmed. */
final class Shard {
    private static final long STILL_OPEN = Long.MAX_VALUE;

    /**
     * The current end of the readable records.
     *
     * @param isFinal whether the shard will never have another record
     */
    record Tail(long offset, boolean isFinal) {
        boolean isFinishedAt(long position) {
            return isFinal && position >= offset;
        }
    }

    private final StreamShard description;
    private final KeyRange keyRange;
    private final NavigableMap<Long, Commit> commits = new TreeMap<>();
    private long endOffset;
    private int epoch;
    private long clockLagMicros;
    private long closedMicros = STILL_OPEN;
    private boolean expired;

    Shard(String id, KeyRange keyRange, List<Shard> parents) {
        var builder = StreamShard.newBuilder().setShardId(id);
        if (!parents.isEmpty()) {
            builder.setParentId(parents.get(0).getId());
        }
        if (parents.size() > 1) {
            builder.setParentSiblingId(parents.get(1).getId());
        }
        this.description = builder.build();
        this.keyRange = keyRange;
    }

    String getId() {
        return description.getShardId();
    }

    StreamShard getDescription() {
        return description;
    }

    KeyRange getKeyRange() {
        return keyRange;
    }

    synchronized void append(List<StreamChange> changes, long nowMicros) {
        if (!changes.isEmpty()) {
            commits.put(endOffset, new Commit(endOffset, nowMicros, epoch, nowMicros - clockLagMicros, changes));
            endOffset += changes.size();
        }
    }

    synchronized void startEpoch(Duration clockLag) {
        epoch++;
        clockLagMicros = TimeUnit.MICROSECONDS.convert(clockLag);
    }

    synchronized void close(long nowMicros) {
        closedMicros = nowMicros;
    }

    synchronized void trim(ReadableRange readableRange) {
        while (!commits.isEmpty() && commits.firstEntry().getValue().writtenMicros() < readableRange.oldestMicros()) {
            commits.pollFirstEntry();
        }
        expired |= closedMicros < readableRange.oldestMicros();
    }

    /** False once the shard has been closed for longer than the retention. */
    synchronized boolean isListed() {
        return !expired;
    }

    synchronized long getOldestOffset() {
        return commits.isEmpty() ? endOffset : commits.firstKey();
    }

    /** Finds the first offset at or after {@code timestampMicros}, linearly because timestamps are not monotonic. */
    synchronized long seek(long timestampMicros) {
        return commits.values().stream()
                .filter(commit -> commit.timestampMicros() >= timestampMicros)
                .mapToLong(Commit::firstOffset)
                .findFirst()
                .orElse(endOffset);
    }

    synchronized Tail getTail(ReadableRange readableRange) {
        long visibleEndOffset = endOffset;
        for (Commit commit : commits.descendingMap().values()) {
            if (commit.writtenMicros() <= readableRange.newestMicros()) {
                break;
            }
            visibleEndOffset = commit.firstOffset();
        }
        return new Tail(visibleEndOffset, closedMicros != STILL_OPEN && visibleEndOffset == endOffset);
    }

    /** Returns the commit that contains {@code offset}, or empty if it has been trimmed. */
    synchronized Optional<Commit> findCommit(long offset) {
        return Optional.ofNullable(commits.floorEntry(offset)).map(Map.Entry::getValue);
    }
}
