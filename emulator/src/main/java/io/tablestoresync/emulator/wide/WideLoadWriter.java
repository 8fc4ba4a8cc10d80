package io.tablestoresync.emulator.wide;

import static com.google.common.base.Preconditions.checkArgument;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.OperationType;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.RowExistenceExpectation;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferCell;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferConsts;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.google.common.collect.Lists;
import com.google.common.collect.Streams;
import com.google.common.primitives.Longs;
import io.tablestoresync.emulator.point.Hashes;
import io.tablestoresync.emulator.service.LoadWriter;
import io.tablestoresync.emulator.service.RequestContext;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Inserts rows into a stored wide table with any key schema, and cycles through its rows to update or delete them. */
public final class WideLoadWriter implements LoadWriter {
    private static final int MAX_BATCH_ROWS = 200;

    private enum Kind {
        INSERT,
        OVERWRITE,
        UPDATE,
        DELETE_COLUMN,
        DELETE_VERSION,
        DELETE
    }

    private static final List<Kind> OPERATION_MIX = List.of(
            Kind.INSERT,
            Kind.UPDATE,
            Kind.INSERT,
            Kind.DELETE_COLUMN,
            Kind.UPDATE,
            Kind.OVERWRITE,
            Kind.INSERT,
            Kind.DELETE_VERSION,
            Kind.UPDATE,
            Kind.DELETE);

    private final WideTable table;
    private @Nullable RowKey lastVisited;

    public WideLoadWriter(WideTable table) {
        String name = table.getIdentity().name();
        checkArgument(table.isStored(), "%s is generated or discards its rows, so it does not support a load", name);
        this.table = table;
    }

    @Override
    public long writeChanges(long first, long end, RequestContext context) {
        long last = Math.min(end, first + MAX_BATCH_ROWS);
        return table.write(context, writer -> {
            for (long number = first; number < last; number++) {
                var unused = writer.apply(generateMutation(number, context));
            }
            return last - first;
        });
    }

    private RowMutation generateMutation(long number, RequestContext context) {
        Kind kind = OPERATION_MIX.get((int) (number % OPERATION_MIX.size()));
        Optional<WideRow> visited = kind == Kind.INSERT ? Optional.empty() : visitNext(table.createView(context.now()));
        List<PlainBufferCell> values = List.of(
                createUnversionedCell("live_count", ColumnValue.fromLong(number)),
                createUnversionedCell("live_note", ColumnValue.fromString(kind.name())));
        return visited.map(row -> mutateRow(row, kind, values))
                .orElseGet(() ->
                        createMutation(OperationType.PUT, newKey(number), values, RowExistenceExpectation.IGNORE));
    }

    private RowMutation mutateRow(WideRow row, Kind kind, List<PlainBufferCell> values) {
        OperationType type = OperationType.UPDATE;
        List<PlainBufferCell> cells = values;
        if (kind == Kind.DELETE) {
            type = OperationType.DELETE;
            cells = List.of();
        } else if (kind == Kind.OVERWRITE || !table.getDefinition().options().getAllowUpdate()) {
            type = OperationType.PUT;
        } else if (kind != Kind.UPDATE && !row.columns().isEmpty()) {
            cells = List.of(createDeleteCell(row.columns(), kind));
        }
        return createMutation(type, row.key(), cells, RowExistenceExpectation.EXPECT_EXIST);
    }

    private static PlainBufferCell createUnversionedCell(String name, ColumnValue value) {
        var cell = new PlainBufferCell();
        cell.setCellName(name);
        cell.setCellValue(value);
        return cell;
    }

    /** Deletes the column with the most versions, or only its oldest version. */
    private PlainBufferCell createDeleteCell(Columns columns, Kind kind) {
        PlainBufferCell oldest = Collections.max(
                Lists.reverse(columns.cells()),
                Comparator.comparing(
                        cell -> columns.getValues(cell.getCellName()).size()));
        var deletion = new PlainBufferCell();
        deletion.setCellName(oldest.getCellName());
        deletion.setCellType(PlainBufferConsts.DELETE_ALL_VERSION);
        if (kind == Kind.DELETE_VERSION && table.getIndexNames().isEmpty()) {
            deletion.setCellType(PlainBufferConsts.DELETE_ONE_VERSION);
            deletion.setCellTimestamp(oldest.getCellTimestamp());
        }
        return Cells.initializeCaches(deletion);
    }

    private Optional<WideRow> visitNext(TableView view) {
        Optional<WideRow> next = Optional.ofNullable(lastVisited)
                .flatMap(view::findRowAfter)
                .or(() -> Streams.stream(view.scanAll()).findFirst());
        lastVisited = next.map(WideRow::key).orElse(null);
        return next;
    }

    /** Keys are pseudo-random, so new rows are inserted both behind and ahead of a running scan. */
    private RowKey newKey(long number) {
        long random = Hashes.mix(number);
        return new RowKey(table.getDefinition().meta().getPrimaryKeyList().stream()
                .map(column -> Cells.createKeyCell(
                        column.getName(),
                        switch (column.getType()) {
                            case INTEGER ->
                                column.hasOption() ? PrimaryKeyValue.AUTO_INCREMENT : PrimaryKeyValue.fromLong(random);
                            case STRING ->
                                PrimaryKeyValue.fromString(Long.toUnsignedString(random, Character.MAX_RADIX));
                            case BINARY -> PrimaryKeyValue.fromBinary(Longs.toByteArray(random));
                            case PK_BOOLEAN -> PrimaryKeyValue.fromBoolean(random < 0);
                        }))
                .toList());
    }

    private static RowMutation createMutation(
            OperationType type, RowKey key, List<PlainBufferCell> cells, RowExistenceExpectation existence) {
        var condition = OtsInternalApi.Condition.newBuilder().setRowExistence(existence);
        return new RowMutation(type, key, cells, condition.build(), OtsInternalApi.ReturnContent.getDefaultInstance());
    }
}
