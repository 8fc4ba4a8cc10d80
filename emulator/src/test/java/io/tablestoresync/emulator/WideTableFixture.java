package io.tablestoresync.emulator;

import com.alicloud.openservices.tablestore.model.BatchGetRowRequest;
import com.alicloud.openservices.tablestore.model.BatchGetRowResponse;
import com.alicloud.openservices.tablestore.model.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.model.CreateTableRequest;
import com.alicloud.openservices.tablestore.model.DescribeTableRequest;
import com.alicloud.openservices.tablestore.model.DescribeTableResponse;
import com.alicloud.openservices.tablestore.model.GetRowRequest;
import com.alicloud.openservices.tablestore.model.MultiRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.Row;
import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import com.alicloud.openservices.tablestore.model.SingleRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.TableMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.UpdateTableRequest;
import com.google.common.collect.Lists;
import io.tablestoresync.emulator.client.WideTableReader;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** Writes and reads a wide table with one string key column. */
record WideTableFixture(EmulatorFixture fixture, String table) {
    static final long MAX_DEVIATION_SECONDS = Long.MAX_VALUE / 1_000_000;

    static PrimaryKey createKey(String id) {
        return createKey(PrimaryKeyValue.fromString(id));
    }

    static PrimaryKey createKey(PrimaryKeyValue id) {
        return new PrimaryKey(List.of(new PrimaryKeyColumn("id", id)));
    }

    /** Formats each cell as {@code name@version=value}. */
    static List<String> formatCells(Row row) {
        return Arrays.stream(row.getColumns())
                .map(cell -> cell.getName() + "@" + cell.getTimestamp() + "=" + cell.getValue())
                .toList();
    }

    CreateTableRequest buildCreateRequest(TableOptions options) {
        var meta = new TableMeta(table);
        meta.addPrimaryKeyColumn("id", PrimaryKeyType.STRING);
        return new CreateTableRequest(meta, options);
    }

    void createTable(TableOptions options) {
        fixture.wideClient.createTable(buildCreateRequest(options));
    }

    DescribeTableResponse describeTable() {
        return fixture.wideClient.describeTable(new DescribeTableRequest(table));
    }

    void updateTable(Consumer<UpdateTableRequest> change) {
        var request = new UpdateTableRequest(table);
        change.accept(request);
        fixture.wideClient.updateTable(request);
    }

    RowPutChange newPut(String id) {
        return new RowPutChange(table, createKey(id));
    }

    RowUpdateChange newUpdate(String id) {
        return new RowUpdateChange(table, createKey(id));
    }

    /** Writes a batch and returns its failures as {@code index code}. */
    List<String> writeBatch(RowChange... changes) {
        var request = new BatchWriteRowRequest();
        Arrays.stream(changes).forEach(request::addRowChange);
        return Lists.transform(
                fixture.wideClient.batchWriteRow(request).getFailedRows(),
                row -> row.getIndex() + " " + row.getError().getCode());
    }

    Row getRow(String id) {
        return getRow(id, criteria -> criteria.setMaxVersions(Integer.MAX_VALUE));
    }

    Row getRow(String id, Consumer<SingleRowQueryCriteria> versions) {
        var criteria = new SingleRowQueryCriteria(table, createKey(id));
        versions.accept(criteria);
        return fixture.wideClient.getRow(new GetRowRequest(criteria)).getRow();
    }

    BatchGetRowResponse getRows(List<PrimaryKey> keys) {
        var criteria = new MultiRowQueryCriteria(table);
        criteria.setMaxVersions(Integer.MAX_VALUE);
        keys.forEach(criteria::addRow);
        var request = new BatchGetRowRequest();
        request.addMultiRowQueryCriteria(criteria);
        return fixture.wideClient.batchGetRow(request);
    }

    List<Row> readRows() {
        return new WideTableReader(fixture.wideClient, table).readRows();
    }
}
