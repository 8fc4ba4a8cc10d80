package io.tablestoresync.worker.engine.history;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.StateRow;
import io.tablestoresync.worker.engine.state.StateStore;
import io.tablestoresync.worker.engine.state.TargetRecord;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads and writes the records of target tables in one state store. */
record TargetStore(StateStore store, HistoryMigration migration) {
    private static final String RECORD = "record";
    private static final String LINK_PREFIX = "source/";

    /** A history, and the rows that it was read from, whose revisions are the preconditions of a write. */
    record Snapshot(
            TargetHistory history,
            @Nullable StateRow<TargetRecord> recordRow,
            @Nullable StateRow<SourceLink> linkRow) {}

    TargetStore(StateStore store) {
        this(store, new HistoryMigration(store));
    }

    /** The history of the target of {@code copy}, which {@code descriptor} describes, with the link from its source. */
    Snapshot read(CopyConfig copy, TableDescriptor descriptor, CancellationToken cancellation) {
        String scope = formatScope(copy.target());
        var recordRow = store.read(scope, RECORD, TargetRecord.class, cancellation);
        var linkRow = store.read(scope, LINK_PREFIX + copy.source().toId(), SourceLink.class, cancellation);
        String identity = descriptor.identity();
        var record = recordRow.map(StateRow::value).filter(value -> identity.equals(value.identity()));
        var link = linkRow.map(StateRow::value).filter(value -> identity.equals(value.targetIdentity()));
        TargetHistory stored = new TargetHistory(record.orElse(null), link.orElse(null));
        TargetHistory history = migration.migrateHistory(stored, copy, descriptor, cancellation);
        return new Snapshot(history, recordRow.orElse(null), linkRow.orElse(null));
    }

    /** The links from all sources of {@code target}, except those that only the rows of release 0.1.0 imply. */
    List<SourceLink> listLinks(TableRef target, TableDescriptor descriptor, CancellationToken cancellation) {
        var range = StateStore.Range.ofPrefix(formatScope(target), LINK_PREFIX);
        return store.readAll(range, SourceLink.class, cancellation)
                .map(StateRow::value)
                .filter(link -> link.targetIdentity().equals(descriptor.identity()))
                .toList();
    }

    /** Returns false if a row has changed since {@code snapshot} was read. */
    boolean write(TableRef target, Snapshot snapshot, TargetHistory next, CancellationToken cancellation) {
        SourceLink link = requireNonNull(next.link());
        return writeRow(target, LINK_PREFIX + link.source(), snapshot.linkRow(), link, cancellation)
                && writeRow(target, RECORD, snapshot.recordRow(), requireNonNull(next.record()), cancellation);
    }

    private <T> boolean writeRow(
            TableRef target, String entry, @Nullable StateRow<T> row, T value, CancellationToken cancellation) {
        return (row != null && row.value().equals(value))
                || store.replace(formatScope(target), entry, row, value, cancellation);
    }

    private static String formatScope(TableRef target) {
        return "table/" + target.toId();
    }
}
