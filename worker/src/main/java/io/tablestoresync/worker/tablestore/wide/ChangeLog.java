package io.tablestoresync.worker.tablestore.wide;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeyType;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.google.common.hash.HashCode;
import com.google.common.hash.Hashing;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.ChangeLogWriter;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.MemoryBudget;
import io.tablestoresync.worker.engine.connector.Operation;
import io.tablestoresync.worker.engine.connector.RejectedRow;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.Sequence;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.wide.RowWriter.Write;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.regex.Pattern;

/**
 * Appends changes to a wide table. An entry's key and versions depend only on its change, so a replay writes the same
 * entry again. docs/reference/change-log.md lists the columns.
 */
public record ChangeLog(
        TableClient table, TableRef source, Encryption encryption, MemoryBudget memoryBudget, TimingConfig timing)
        implements ChangeLogWriter {
    private static final List<String> KEY_COLUMNS = List.of("_row", "_sequence");
    /** A matching column name gets one more leading underscore, so it collides with no other column of the log. */
    private static final Pattern RESERVED_NAME =
            Pattern.compile("_+(row|sequence|operation|table|key|write_time|deleted)");

    private static final ObjectMapper JSON = new ObjectMapper();

    public ChangeLog {
        // Another worker of the run may be about to create the table.
        table.gracePeriod().start(timing.creationGracePeriod());
    }

    /** Rejects a table that is not a change log, or lacks the source's encryption. Returns whether it exists. */
    @Override
    public boolean checkTable(CancellationToken cancellation) {
        Optional<WideDescriptor> existing = new WideAdminClient(table).describe(cancellation);
        if (existing.isPresent()
                && !existing.get().getKeySchema().equals(createDescriptor().getKeySchema())) {
            throw new RunFailure(
                    Reason.IncompatibleTarget,
                    "%s does not have the key of a change log (_row and _sequence, both strings). Choose another target.changeLog."
                            .formatted(table.ref()));
        }
        existing.ifPresent(log -> encryption.checkTable(table.ref(), log));
        return existing.isPresent();
    }

    @Override
    public void createIfMissing(CancellationToken cancellation) {
        if (!checkTable(cancellation)) {
            new WideAdminClient(table).create(createDescriptor(), cancellation);
            // A region without encryption support may ignore the encryption option.
            checkTable(cancellation);
            table.gracePeriod().start(timing.creationGracePeriod());
        }
    }

    @Override
    public CompletableFuture<?> append(List<DecodedRow> changes, CancellationToken cancellation) {
        WideRowBatch entries = new WideRowBatch();
        changes.forEach(change -> entries.add(createEntry(change)));
        var writer = new RowWriter(
                table, createDescriptor(), memoryBudget.requests(), new FailOnReject(table.ref()), cancellation);
        IntFunction<Write> toWrite = index -> new Write(index, entries.get(index), false);
        Function<int[], RowCounts> writeBatch =
                batch -> writer.write(Arrays.stream(batch).mapToObj(toWrite).toList());
        return writer.writeInParallel(entries, entries.allIndexes(), writeBatch);
    }

    private WideRow createEntry(DecodedRow change) {
        Sequence sequence = change.sequence();
        long version = sequence.writeTimeMicros() / 1000;
        String key = JSON.valueToTree(change.key()).toString();
        List<Cell> cells = new ArrayList<>(List.of(
                new Cell("_operation", change.operation().name(), version),
                new Cell("_table", source.table(), version),
                new Cell("_key", key, version),
                new Cell("_write_time", sequence.writeTimeMicros(), version)));
        ArrayNode deleted = JSON.createArrayNode();
        for (Cell cell : change.cells()) {
            if (!cell.isDelete()) {
                String name = RESERVED_NAME.matcher(cell.name()).matches() ? "_" + cell.name() : cell.name();
                cells.add(new Cell(name, cell.value(), cell.version() == Cell.NO_VERSION ? version : cell.version()));
            } else if (cell.version() == Cell.NO_VERSION) {
                deleted.addObject().put("column", cell.name());
            } else {
                deleted.addObject().put("column", cell.name()).put("version", cell.version());
            }
        }
        if (!deleted.isEmpty()) {
            cells.add(new Cell("_deleted", deleted.toString(), version));
        }
        HashCode rowHash = Hashing.sha256().hashString(source.toId() + "\n" + key, UTF_8);
        String sequenceKey = String.format(
                Locale.ROOT, "%010d-%019d-%010d", sequence.epoch(), sequence.writeTimeMicros(), sequence.rowIndex());
        List<Cell> entryKey = List.of(
                Cell.of(KEY_COLUMNS.get(0), rowHash.toString().substring(0, 32)),
                Cell.of(KEY_COLUMNS.get(1), sequenceKey));
        WideRow entry = RowEncoder.encode(Operation.PUT, entryKey, cells, sequence);
        // A put that is committed late would erase the later chunks.
        return RowChunker.needsSplit(entry) ? entry.withOperation(Operation.UPDATE) : entry;
    }

    private WideDescriptor createDescriptor() {
        var description = OtsInternalApi.DescribeTableResponse.newBuilder();
        var meta = description.getTableMetaBuilder().setTableName(table.getTableName());
        KEY_COLUMNS.forEach(name -> meta.addPrimaryKeyBuilder().setName(name).setType(PrimaryKeyType.STRING));
        description.getTableOptionsBuilder().setTimeToLive(-1).setMaxVersions(Integer.MAX_VALUE);
        var throughput = description.getReservedThroughputDetailsBuilder().setLastIncreaseTime(0);
        throughput.getCapacityUnitBuilder().setRead(0);
        encryption.applyTo(description);
        return new WideDescriptor(description.build());
    }

    /** A change log must be complete, so errorLimit does not apply. A late write only repeats an entry. */
    private record FailOnReject(TableRef log) implements WriteListener {
        @Override
        public void onRejected(List<RejectedRow> rejectedRows) {
            if (!rejectedRows.isEmpty()) {
                throw new RunFailure(
                        Reason.RequestRefused,
                        "The change log %s rejected an entry with %s."
                                .formatted(log, rejectedRows.get(0).code()));
            }
        }

        @Override
        public void onUnknownOutcome() {}

        @Override
        public Instant getLateWriteDeadline() {
            return Instant.EPOCH;
        }
    }
}
