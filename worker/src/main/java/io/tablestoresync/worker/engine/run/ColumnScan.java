package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.expression.Column;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.spec.FieldMapping.Role;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Connector;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Lists the columns of one source table incrementally: first those of its descriptor, then those of each page. */
final class ColumnScan {
    /** Splits are read round-robin, because the rows that have a column are often adjacent. */
    private static final int MAX_SPLITS = 16;

    private record Cursor(
            RowPipeline<?> pipeline, String split, @Nullable String token) {}

    private final CopyConfig copy;
    private final Connector connector;
    private final CancellationToken cancellation;
    private final Deque<Selection> pendingSelections;
    private final Deque<Cursor> cursors = new ArrayDeque<>();
    private @Nullable TableDescriptor descriptor;
    private @Nullable RuntimeException error;
    private long rowCount;

    /** Each of {@code selections} must contain the previous one. */
    ColumnScan(CopyConfig copy, List<Selection> selections, Connector connector, CancellationToken cancellation) {
        this.copy = copy;
        this.connector = connector.forTables(copy.source(), copy.target());
        this.cancellation = cancellation;
        pendingSelections = new ArrayDeque<>(new LinkedHashSet<>(selections));
    }

    CopyConfig getCopy() {
        return copy;
    }

    /** Rows read from the latest selection. */
    long getRowCount() {
        return rowCount;
    }

    /** The error, specific to this table, that ended the scan. */
    Optional<RuntimeException> getError() {
        return Optional.ofNullable(error);
    }

    boolean hasNext() {
        return error == null && !(cursors.isEmpty() && pendingSelections.isEmpty());
    }

    Set<Column> readNext() {
        try {
            if (descriptor == null) {
                return describeTable();
            }
            if (cursors.isEmpty()) {
                openSelection(descriptor, pendingSelections.remove());
            }
            Cursor cursor = cursors.poll();
            return cursor == null ? Set.of() : readPage(cursor.pipeline(), cursor);
        } catch (ServiceException e) {
            if (!e.getKind().isCallUnavailable()) {
                throw e;
            }
            error = e;
        } catch (RunFailure e) {
            error = e;
        }
        return Set.of();
    }

    private Set<Column> describeTable() {
        descriptor = connector
                .source()
                .detect(TableKind.TIME_SERIES, cancellation)
                .orElseThrow(() -> new RunFailure(Reason.TableNotFound, copy.source() + " no longer exists."));
        return descriptor.listDeclaredColumns();
    }

    private void openSelection(TableDescriptor table, Selection selection) {
        RowPipeline<?> pipeline = connector.openRaw(connector.source(), table, copy, selection);
        rowCount = 0;
        List<String> splits = pipeline.source().createSplits(MAX_SPLITS, cancellation);
        splits.forEach(split -> cursors.add(new Cursor(pipeline, split, null)));
    }

    private <R extends RowBatch> Set<Column> readPage(RowPipeline<R> pipeline, Cursor cursor) {
        Set<Column> columns = new LinkedHashSet<>();
        try (Page<R> page = pipeline.source().readPage(cursor.split(), cursor.token(), cancellation)) {
            for (int index = 0; index < page.rows().size(); index++) {
                DecodedRow row = pipeline.format().decode(page.rows(), index);
                Map<String, String> tags = requireNonNullElse(row.key().tags(), Map.of());
                tags.keySet().forEach(name -> columns.add(new Column(Role.TAG, name)));
                row.cells().forEach(cell -> columns.add(new Column(Role.FIELD, cell.name())));
            }
            rowCount += page.rows().size();
            if (page.nextToken() != null) {
                cursors.add(new Cursor(pipeline, cursor.split(), page.nextToken()));
            }
        }
        return columns;
    }
}
