package io.tablestoresync.worker.tablestore.wide;

import com.google.common.primitives.Ints;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.BufferPool;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.engine.connector.TimeToLive;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.tablestore.client.BatchResponse;
import io.tablestoresync.worker.tablestore.client.BatchSender;
import io.tablestoresync.worker.tablestore.client.BatchSender.RowError;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.table.BatchSplitter;
import io.tablestoresync.worker.tablestore.table.RejectedRows;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Writes rows to a wide table, in chunks if necessary, and counts the outcome of each row. */
record RowWriter(
        TableClient table,
        WideDescriptor descriptor,
        BufferPool buffers,
        WriteListener listener,
        CancellationToken cancellation) {
    private static final int MAX_BATCH_ROWS = 200;

    /** The service rejects expired versions, so those within this margin of expiry are omitted. */
    private static final long EXPIRY_MARGIN_MILLIS = 5000;

    /** {@code index} is that of the row in its page. An {@code ifAbsent} write to an existing row counts as kept. */
    record Write(int index, WideRow change, boolean ifAbsent) {
        @SuppressWarnings("ReferenceEquality") // Most rows are sent unchanged and need no allocation.
        Write withChange(WideRow chunk) {
            return chunk == change ? this : new Write(index, chunk, ifAbsent);
        }
    }

    private enum WriteOutcome {
        WRITTEN,
        EXPIRED,
        KEPT,
        REJECTED,
        /** Rejected, but possibly only because a version expired during retries. */
        RETRY
    }

    /** Blocks until every row has an outcome. The keys of {@code writes} must be distinct. */
    RowCounts write(List<Write> writes) {
        return write(writes, kept -> {});
    }

    /** {@code onKept} receives each {@code ifAbsent} write whose row already exists. */
    RowCounts write(List<Write> writes, Consumer<Write> onKept) {
        long oldestVersion = getOldestAcceptedVersion();
        Write[] nextWrites = new Write[writes.size()];
        WriteOutcome[] outcomes = new WriteOutcome[nextWrites.length];
        Map<Integer, Iterator<WideRow>> laterChunks = new TreeMap<>();
        int[] pending = new int[nextWrites.length];
        int pendingCount = 0;
        for (int index = 0; index < nextWrites.length; index++) {
            Write write = writes.get(index);
            WideRow first = removeExpired(write.change(), oldestVersion);
            outcomes[index] = first == null ? WriteOutcome.EXPIRED : WriteOutcome.WRITTEN;
            if (first != null) {
                // Without updates, a row cannot be chunked: it is accepted or rejected as a whole.
                if (RowChunker.needsSplit(first) && descriptor.allowsUpdates()) {
                    Iterator<WideRow> chunks = RowChunker.split(first).iterator();
                    first = chunks.next();
                    laterChunks.put(index, chunks);
                }
                nextWrites[index] = write.withChange(first);
                pending[pendingCount++] = index;
            }
        }
        writeBatches(Arrays.copyOf(pending, pendingCount), nextWrites, outcomes);
        writeLaterChunks(laterChunks, nextWrites, outcomes);
        return countOutcomes(writes, outcomes, onKept);
    }

    /** Splits the rows at {@code indexes} into batches, and passes them to {@code writeBatch} in parallel. */
    CompletableFuture<RowCounts> writeInParallel(
            WideRowBatch rows, int[] indexes, Function<int[], RowCounts> writeBatch) {
        return BatchSplitter.processInParallel(
                rows.split(indexes, MAX_BATCH_ROWS), writeBatch, RowCounts.NONE, RowCounts::plus, table, cancellation);
    }

    /** Null if nothing remains to be written. */
    @Nullable
    WideRow removeExpired(WideRow change) {
        return removeExpired(change, getOldestAcceptedVersion());
    }

    /** A put from the stream removes the row's previous cells, even if all its own cells have expired. */
    private static @Nullable WideRow removeExpired(WideRow change, long oldestVersion) {
        WideRow unexpired = change.withVersionsSince(oldestVersion);
        return unexpired == null
                        && change.operation() == Operation.PUT
                        && !change.sequence().equals(Sequence.NONE)
                ? change.withCells(Operation.DELETE, List.of())
                : unexpired;
    }

    private void writeLaterChunks(
            Map<Integer, Iterator<WideRow>> laterChunks, Write[] nextWrites, WriteOutcome[] outcomes) {
        while (true) {
            laterChunks.keySet().removeIf(index -> outcomes[index] != WriteOutcome.WRITTEN);
            laterChunks.values().removeIf(chunks -> !chunks.hasNext());
            if (laterChunks.isEmpty()) {
                return;
            }
            laterChunks.forEach(
                    (index, chunks) -> nextWrites[index] = new Write(nextWrites[index].index(), chunks.next(), false));
            if (laterChunks.keySet().stream()
                    .anyMatch(index -> nextWrites[index].change().sequence().equals(Sequence.NONE))) {
                waitForLateWrites();
            }
            writeBatches(Ints.toArray(laterChunks.keySet()), nextWrites, outcomes);
        }
    }

    private void writeBatches(int[] pending, Write[] writes, WriteOutcome[] outcomes) {
        for (int[] batch : BatchSplitter.split(
                pending, MAX_BATCH_ROWS, index -> writes[index].change().getByteCount())) {
            writeBatch(batch, writes, outcomes);
        }
    }

    private RowCounts countOutcomes(List<Write> writes, WriteOutcome[] outcomes, Consumer<Write> onKept) {
        List<WriteOutcome> allOutcomes = Arrays.asList(outcomes);
        List<Write> retries = new ArrayList<>();
        for (int index = 0; index < outcomes.length; index++) {
            if (outcomes[index] == WriteOutcome.RETRY) {
                retries.add(writes.get(index));
            } else if (outcomes[index] == WriteOutcome.KEPT) {
                onKept.accept(writes.get(index));
            }
        }
        RowCounts rows = new RowCounts(
                (long) outcomes.length - retries.size(),
                Collections.frequency(allOutcomes, WriteOutcome.WRITTEN),
                0,
                Collections.frequency(allOutcomes, WriteOutcome.REJECTED),
                Collections.frequency(allOutcomes, WriteOutcome.EXPIRED),
                Collections.frequency(allOutcomes, WriteOutcome.KEPT));
        return retries.isEmpty() ? rows : rows.plus(write(retries, onKept));
    }

    private long getOldestAcceptedVersion() {
        TimeToLive timeToLive = descriptor.timeToLive();
        return timeToLive.isFinite()
                ? timeToLive.computeHorizonMicros(table.getServiceTimeMillis() + EXPIRY_MARGIN_MILLIS) / 1000
                : Long.MIN_VALUE;
    }

    /** A late first chunk would erase the others. A stream is replayed in that case, but a snapshot is not. */
    private void waitForLateWrites() {
        cancellation.sleep(Duration.ofMillis(
                Math.max(0, listener.getLateWriteDeadline().toEpochMilli() - table.getServiceTimeMillis())));
    }

    private void writeBatch(int[] batch, Write[] writes, WriteOutcome[] outcomes) {
        List<RowError> errors = new ArrayList<>();
        new BatchSender(table, listener::onUnknownOutcome, cancellation)
                .sendAll(batch, pending -> send(pending, writes, outcomes), errors::addAll);
        List<RejectedRow> rejectedRows = new ArrayList<>();
        for (RowError error : errors) {
            Write write = writes[error.row()];
            if (write.change().hasVersionsBefore(getOldestAcceptedVersion())) {
                outcomes[error.row()] = WriteOutcome.RETRY;
            } else {
                outcomes[error.row()] = WriteOutcome.REJECTED;
                rejectedRows.add(RejectedRows.of(
                        write.index(), error.error(), write.change().decode()));
            }
        }
        if (!rejectedRows.isEmpty() && !descriptor.indexNames().isEmpty()) {
            requireVersionsAccepted(batch, writes, outcomes);
        }
        listener.onRejected(rejectedRows);
    }

    /** A table with a secondary index is documented to reject explicit versions, which is not a row error. */
    private void requireVersionsAccepted(int[] batch, Write[] writes, WriteOutcome[] outcomes) {
        int[] versioned = Arrays.stream(batch)
                .filter(index -> writes[index].change().hasVersionsBefore(Long.MAX_VALUE))
                .toArray();
        if (versioned.length > 0
                && Arrays.stream(versioned).allMatch(index -> outcomes[index] == WriteOutcome.REJECTED)) {
            new VersionProbe(table, cancellation).requireVersionsAccepted(descriptor);
        }
    }

    private List<RowError> send(int[] batch, Write[] writes, WriteOutcome[] outcomes) {
        List<Write> sent = new ArrayList<>(batch.length);
        for (int index : batch) {
            sent.add(writes[index]);
        }
        String tableName = table.getTableName();
        byte[] buffer = buffers.acquire(BatchCodec.computeMaxBytes(tableName, sent));
        try {
            var request = table.createRequest("BatchWriteRow", BatchCodec.encodeRequest(tableName, sent, buffer));
            List<RowError> errors = new ArrayList<>();
            for (RowError failure : BatchResponse.send(table.client(), request, batch.length, cancellation)) {
                int index = batch[failure.row()];
                if (failure.error().getKind() == ErrorKind.CONDITION_FAILED && writes[index].ifAbsent()) {
                    outcomes[index] = WriteOutcome.KEPT;
                } else {
                    errors.add(new RowError(index, failure.error()));
                }
            }
            return errors;
        } finally {
            buffers.release(buffer);
        }
    }
}
