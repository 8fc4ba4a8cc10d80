package io.tablestoresync.emulator.client;

import com.alicloud.openservices.tablestore.SyncClient;
import com.alicloud.openservices.tablestore.model.DescribeTableRequest;
import com.alicloud.openservices.tablestore.model.GetRangeRequest;
import com.alicloud.openservices.tablestore.model.GetRangeResponse;
import com.alicloud.openservices.tablestore.model.PrimaryKey;
import com.alicloud.openservices.tablestore.model.PrimaryKeyColumn;
import com.alicloud.openservices.tablestore.model.PrimaryKeySchema;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RangeRowQueryCriteria;
import com.alicloud.openservices.tablestore.model.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** Reads all of a wide table, with every version, through the plain SDK. */
public record WideTableReader(SyncClient client, String table) {
    /** Iterates in key order. */
    public void forEachRow(Consumer<Row> action) {
        List<PrimaryKeySchema> keys = client.describeTable(new DescribeTableRequest(table))
                .getTableMeta()
                .getPrimaryKeyList();
        var range = new RangeRowQueryCriteria(table);
        range.setMaxVersions(Integer.MAX_VALUE);
        // Without a limit, the SDK hangs when it has to continue within a row.
        range.setLimit(Integer.MAX_VALUE);
        range.setExclusiveEndPrimaryKey(createBound(keys, PrimaryKeyValue.INF_MAX));
        PrimaryKey next = createBound(keys, PrimaryKeyValue.INF_MIN);
        while (next != null) {
            range.setInclusiveStartPrimaryKey(next);
            GetRangeResponse page = client.getRange(new GetRangeRequest(range));
            page.getRows().forEach(action);
            next = page.getNextStartPrimaryKey();
        }
    }

    public List<Row> readRows() {
        List<Row> rows = new ArrayList<>();
        forEachRow(rows::add);
        return rows;
    }

    private static PrimaryKey createBound(List<PrimaryKeySchema> keys, PrimaryKeyValue infinite) {
        return new PrimaryKey(keys.stream()
                .map(key -> new PrimaryKeyColumn(key.getName(), infinite))
                .toList());
    }
}
