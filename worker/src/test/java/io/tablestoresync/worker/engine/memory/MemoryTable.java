package io.tablestoresync.worker.engine.memory;

import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ChangeSource;
import io.tablestoresync.worker.engine.connector.ChangeSource.ListedShard;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.PageMemory;
import io.tablestoresync.worker.engine.connector.SinkWriter;
import io.tablestoresync.worker.engine.connector.SnapshotSource;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableHandle;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.engine.memory.MemoryBatch.Row;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;

/** A sorted map, with a list of its changes as a stream of one shard. */
final class MemoryTable
        implements TableHandle, SnapshotSource<MemoryBatch>, ChangeSource<MemoryBatch>, SinkWriter<MemoryBatch> {
    private static final int SPLIT_COUNT = 4;
    private static final int MAX_PAGE_ROWS = 10;

    private final PageMemory memory = new PageMemory(48 << 20);
    private final NavigableMap<Long, String> rows = new TreeMap<>();
    private final List<Row> changes = new ArrayList<>();
    private final TableRef ref;
    private final InstantSource clock;
    private TableDescriptor descriptor;
    private int scannedPageCount;

    /** The table does not exist until {@link #create} is called. */
    MemoryTable(TableRef ref, InstantSource clock) {
        this.ref = ref;
        this.clock = clock;
    }

    synchronized TableDescriptor create() {
        if (descriptor == null) {
            descriptor = new MemoryDescriptor(UUID.randomUUID().toString());
        }
        return descriptor;
    }

    synchronized void put(long key, String value) {
        rows.put(key, value);
        changes.add(new Row(key, value, SourceTime.from(now()).micros()));
    }

    synchronized void remove(long key) {
        rows.remove(key);
        changes.add(new Row(key, null, SourceTime.from(now()).micros()));
    }

    synchronized Map<Long, String> getRows() {
        return Map.copyOf(rows);
    }

    synchronized int getScannedPageCount() {
        return scannedPageCount;
    }

    @Override
    public TableRef ref() {
        return ref;
    }

    @Override
    public synchronized Optional<TableDescriptor> describe(TableKind kind, CancellationToken cancellation) {
        return Optional.ofNullable(descriptor).filter(existing -> existing.kind() == kind);
    }

    @Override
    public Optional<TableDescriptor> detect(TableKind likelyKind, CancellationToken cancellation) {
        return describe(TableKind.WIDE, cancellation);
    }

    @Override
    public Instant now() {
        return clock.instant();
    }

    @Override
    public void startGracePeriod(Duration remaining, boolean acceptsWrites) {}

    /** A split is a remainder of the key, and a page token is the last key that was returned. */
    @Override
    public List<String> createSplits(int maxCount, CancellationToken cancellation) {
        return LongStream.range(0, SPLIT_COUNT).mapToObj(Long::toString).toList();
    }

    @Override
    public Page<MemoryBatch> readPage(String split, String token, CancellationToken cancellation) {
        List<Row> scanned = scan(Long.parseLong(split), token == null ? Long.MIN_VALUE : Long.parseLong(token));
        String nextToken = scanned.size() < MAX_PAGE_ROWS
                ? null
                : Long.toString(scanned.get(MAX_PAGE_ROWS - 1).key());
        return createPage(scanned, nextToken, cancellation);
    }

    @Override
    public StreamDescription describeStream(CancellationToken cancellation) {
        return new StreamDescription(Duration.ofDays(1), List.of(new ListedShard("shard", List.of())));
    }

    /** An iterator is an index in the list of changes. */
    @Override
    public synchronized Optional<String> seek(String shardId, SourceTime time, CancellationToken cancellation) {
        long skippedCount = changes.stream()
                .takeWhile(change -> time != null && change.writeTimeMicros() < time.micros())
                .count();
        return Optional.of(Long.toString(skippedCount));
    }

    @Override
    public ChangePage<MemoryBatch> readChanges(String iterator, long maxCount, CancellationToken cancellation) {
        int fromIndex = Integer.parseInt(iterator);
        // Taken before the read, so that no earlier change can follow an empty page.
        SourceTime readTime = SourceTime.from(now());
        List<Row> read = listChanges(fromIndex, Math.min(maxCount, MAX_PAGE_ROWS));
        return new ChangePage<>(
                createPage(read, Integer.toString(fromIndex + read.size()), cancellation),
                read.isEmpty() ? readTime : null);
    }

    @Override
    public CompletableFuture<RowCounts> write(
            MemoryBatch batch, int[] indexes, WriteListener listener, CancellationToken cancellation) {
        for (int index : indexes) {
            Row row = batch.get(index);
            if (row.value() == null) {
                remove(row.key());
            } else {
                put(row.key(), row.value());
            }
        }
        return CompletableFuture.completedFuture(new RowCounts(indexes.length, indexes.length, 0, 0, 0, 0));
    }

    @Override
    public CompletableFuture<RowCounts> delete(
            MemoryBatch batch, List<Integer> indexes, WriteListener listener, CancellationToken cancellation) {
        indexes.forEach(index -> remove(batch.get(index).key()));
        return CompletableFuture.completedFuture(new RowCounts(indexes.size(), indexes.size(), 0, 0, 0, 0));
    }

    private synchronized List<Row> scan(long remainder, long afterKey) {
        scannedPageCount++;
        return rows.tailMap(afterKey, false).entrySet().stream()
                .filter(row -> Math.floorMod(row.getKey(), SPLIT_COUNT) == remainder)
                .limit(MAX_PAGE_ROWS)
                .map(row -> new Row(row.getKey(), row.getValue(), 0))
                .toList();
    }

    private synchronized List<Row> listChanges(int fromIndex, long maxCount) {
        return changes.stream().skip(fromIndex).limit(maxCount).toList();
    }

    /** Blocks until the engine has closed enough pages, so the caller must not hold the table's lock. */
    private Page<MemoryBatch> createPage(List<Row> content, String nextToken, CancellationToken cancellation) {
        Page<MemoryBatch> page = memory.reserve(MemoryBatch.class, MemoryBatch::new, 0, cancellation);
        page.rows().addAll(content);
        page.setContent(content.size() * Long.BYTES, nextToken);
        return page;
    }
}
