package io.tablestoresync.worker.app.selftest;

import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DescribeTableRequest;
import com.alicloud.openservices.tablestore.model.DescribeTableResponse;
import com.alicloud.openservices.tablestore.model.GetRangeRequest;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RangeRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.google.common.collect.Lists;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.state.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A temporary wide table with a key column of each type, accessed through the {@link ReferenceClient}. */
record WideTable(ReferenceClient sdk, String name) {
    private static final int MAX_BATCH_ROWS = 100;

    static PrimaryKey createKey(int index) {
        return createKey(
                PrimaryKeyValue.fromString(EdgeCaseValues.getText(index)),
                PrimaryKeyValue.fromLong(index % 2 == 0 ? Long.MIN_VALUE + index : Long.MAX_VALUE - index),
                PrimaryKeyValue.fromBinary(new byte[] {0, (byte) index, -1}));
    }

    CreateTableRequest buildCreateRequest(TableOptions options) {
        TableMeta meta = new TableMeta(name);
        meta.addPrimaryKeyColumn("text", PrimaryKeyType.STRING);
        meta.addPrimaryKeyColumn("number", PrimaryKeyType.INTEGER);
        meta.addPrimaryKeyColumn("bytes", PrimaryKeyType.BINARY);
        return new CreateTableRequest(meta, options);
    }

    /** Blocks until the table is readable. */
    void create(CreateTableRequest request) {
        TempTables.runIgnoringError(ErrorKind.ALREADY_EXISTS, () -> sdk.call(client -> client.createTable(request)));
        Optional<Duration> elapsed =
                sdk.waitUntil(() -> ReferenceClient.captureError(this::readRows).isEmpty());
        AssumptionViolation.require(elapsed.isPresent(), "Timed out waiting for the new table to become readable.");
    }

    DescribeTableResponse describe() {
        return sdk.call(client -> client.describeTable(new DescribeTableRequest(name)));
    }

    RowPutChange createPut(int index) {
        return new RowPutChange(name, createKey(index));
    }

    RowUpdateChange createUpdate(int index) {
        return new RowUpdateChange(name, createKey(index));
    }

    /** Writes a change for each index from {@code from}, inclusive, to {@code to}, exclusive. */
    void write(int from, int to, IntFunction<RowChange> changes) {
        write(IntStream.range(from, to).mapToObj(changes).toList());
    }

    /** {@code changes} must have distinct keys. */
    void write(List<? extends RowChange> changes) {
        for (List<? extends RowChange> batch : Lists.partition(changes, MAX_BATCH_ROWS)) {
            var request = new BatchWriteRowRequest();
            batch.forEach(request::addRowChange);
            sdk.writeBatch(client ->
                    client.batchWriteRow(request).getFailedRows().stream().map(row -> row.getError()));
        }
    }

    /** Includes every version of every cell. */
    List<String> readRows() {
        return readRange(range -> {}).stream().map(WideTable::encode).toList();
    }

    List<Row> readRange(Consumer<RangeRowQueryCriteria> customizer) {
        var range = new RangeRowQueryCriteria(name);
        range.setMaxVersions(Integer.MAX_VALUE);
        // Without a limit, the SDK hangs when a page ends in the middle of a row.
        range.setLimit(MAX_BATCH_ROWS);
        customizer.accept(range);
        range.setExclusiveEndPrimaryKey(
                createKey(PrimaryKeyValue.INF_MAX, PrimaryKeyValue.INF_MAX, PrimaryKeyValue.INF_MAX));
        List<Row> rows = new ArrayList<>();
        for (PrimaryKey next = createKey(PrimaryKeyValue.INF_MIN, PrimaryKeyValue.INF_MIN, PrimaryKeyValue.INF_MIN);
                next != null; ) {
            range.setInclusiveStartPrimaryKey(next);
            var page = sdk.call(client -> client.getRange(new GetRangeRequest(range)));
            rows.addAll(page.getRows());
            next = page.getNextStartPrimaryKey();
        }
        return rows;
    }

    private static String encode(Row row) {
        var cells = Arrays.stream(row.getColumns())
                .map(cell -> List.of(cell.getName(), cell.getTimestamp(), EdgeCaseValues.encode(cell.getValue())));
        return Json.write(List.of(row.getPrimaryKey().jsonize(), cells.toList()));
    }

    private static PrimaryKey createKey(PrimaryKeyValue text, PrimaryKeyValue index, PrimaryKeyValue bytes) {
        return PrimaryKeyBuilder.createPrimaryKeyBuilder()
                .addPrimaryKeyColumn("text", text)
                .addPrimaryKeyColumn("number", index)
                .addPrimaryKeyColumn("bytes", bytes)
                .build();
    }
}
