package io.tablestoresync.emulator.stream;

import static com.google.common.base.Preconditions.checkArgument;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MICROSECONDS;

import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.service.RequestContext;
import java.time.Duration;
import java.util.List;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** A table's stream: its shards, their lineage and their key ranges. */
public final class ChangeStream {
    private final NavigableMap<String, Shard> shards = new TreeMap<>();
    private final NavigableMap<Long, Shard> openByFirstKey = new TreeMap<>();
    private final @Nullable Duration retention;
    private StreamId id;
    private int createdShardCount;
    private long latestMicros;
    private long lastWriteMicros;

    /** Creates a stream that uses the {@code streamRetention} setting. */
    public ChangeStream(StreamId id, int shardCount) {
        this(id, shardCount, null);
    }

    public ChangeStream(StreamId id, int shardCount, @Nullable Duration retention) {
        this.id = id;
        this.retention = retention;
        createShards(shardCount);
    }

    /**
     * Appends one write.
     *
     * @param changesIn returns the changes within a key range, as a list that the stream retains
     */
    public synchronized void append(Function<KeyRange, List<StreamChange>> changesIn, long nowMicros) {
        lastWriteMicros = advanceTo(Math.max(nowMicros, lastWriteMicros + 1));
        for (Shard shard : openByFirstKey.values()) {
            shard.append(changesIn.apply(shard.getKeyRange()), lastWriteMicros);
        }
    }

    /** Appends one write to the shards that own its rows, and trims expired records. */
    public void commit(List<StreamChange> changes, RequestContext context) {
        append(
                keys -> changes.stream()
                        .filter(change -> keys.contains(change.sortKey()))
                        .toList(),
                context.nowMicros());
        trim(context);
    }

    public Duration getRetention(Settings settings) {
        return retention == null ? settings.streamRetention() : retention;
    }

    /** Removes the records that are older than the retention. */
    public synchronized void trim(RequestContext context) {
        ReadableRange readableRange = getReadableRange(context);
        shards.values().forEach(shard -> shard.trim(readableRange));
    }

    public synchronized StreamId getId() {
        return id;
    }

    synchronized ReadableRange getReadableRange(RequestContext context) {
        long nowMicros = advanceTo(context.nowMicros());
        return new ReadableRange(
                nowMicros - MICROSECONDS.convert(getRetention(context.settings())),
                nowMicros - MICROSECONDS.convert(context.settings().streamDelay()));
    }

    /** Also finds a shard that is no longer listed, because an iterator at its end has missed no record. */
    synchronized Optional<Shard> findShard(String shardId) {
        return Optional.ofNullable(shards.get(shardId));
    }

    /** Ordered by shard id, which is unrelated to age and keys: a child can precede its parent. */
    synchronized List<Shard> listShardsFrom(String shardId) {
        return shards.tailMap(shardId, true).values().stream()
                .filter(Shard::isListed)
                .toList();
    }

    synchronized List<String> listOpenShards() {
        return openByFirstKey.values().stream().map(Shard::getId).toList();
    }

    synchronized void splitShard(String shardId, long nowMicros) {
        Shard parent = getOpenShard(shardId);
        replaceShards(List.of(parent), parent.getKeyRange().splitInHalf(), nowMicros);
    }

    synchronized void mergeShards(String shardId, String adjacentShardId, long nowMicros) {
        Shard parent = getOpenShard(shardId);
        Shard sibling = getOpenShard(adjacentShardId);
        replaceShards(List.of(parent, sibling), List.of(parent.getKeyRange().merge(sibling.getKeyRange())), nowMicros);
    }

    synchronized void stepClockBack(String shardId, Duration clockLag) {
        checkArgument(!clockLag.isNegative(), "the clock step must not be negative");
        getOpenShard(shardId).startEpoch(clockLag);
    }

    synchronized void dropShard(String shardId) {
        Shard shard = findShard(shardId).orElseThrow(() -> new IllegalArgumentException("no shard '" + shardId + "'"));
        shards.remove(shardId);
        if (openByFirstKey.remove(shard.getKeyRange().first(), shard)) {
            createShard(shard.getKeyRange(), List.of());
        }
    }

    synchronized void recreate(long createdMicros, int shardCount) {
        id = new StreamId(id.table(), createdMicros);
        shards.clear();
        openByFirstKey.clear();
        createShards(shardCount);
    }

    /** Requests read the clock before taking the lock; no write may be timestamped before an earlier read or write. */
    private long advanceTo(long nowMicros) {
        latestMicros = Math.max(latestMicros, nowMicros);
        return latestMicros;
    }

    private Shard getOpenShard(String shardId) {
        return findShard(shardId)
                .filter(openByFirstKey::containsValue)
                .orElseThrow(() -> new IllegalArgumentException("no open shard '" + shardId + "'"));
    }

    private void replaceShards(List<Shard> parents, List<KeyRange> children, long nowMicros) {
        for (Shard parent : parents) {
            parent.close(advanceTo(nowMicros));
            openByFirstKey.remove(parent.getKeyRange().first());
        }
        children.forEach(keys -> createShard(keys, parents));
    }

    private void createShards(int count) {
        for (int index = 0; index < count; index++) {
            createShard(KeyRange.ofPartition(index, count), List.of());
        }
    }

    private void createShard(KeyRange keys, List<Shard> parents) {
        createdShardCount++;
        UUID name = UUID.nameUUIDFromBytes((id.table() + "/" + createdShardCount).getBytes(UTF_8));
        var shard = new Shard(name + "_" + id.createdMicros(), keys, parents);
        shards.put(shard.getId(), shard);
        openByFirstKey.put(keys.first(), shard);
    }
}
