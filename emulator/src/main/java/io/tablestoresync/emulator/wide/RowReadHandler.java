package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchGetRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchGetRowResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetRangeRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetRangeResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetRowResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.RowInBatchGetRowResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.TableInBatchGetRowRequest;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.ServiceException;
import java.util.Iterator;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Handles GetRow, BatchGetRow and GetRange. */
final class RowReadHandler {
    private static final int MAX_RANGE_ROWS = 5_000;
    private static final int MAX_BATCH_ROWS = 100;

    private static final String NO_VERSIONS_MESSAGE = "No version condition is specified.";

    private RowReadHandler() {}

    static GetRowResponse getRow(GetRowRequest request, RequestContext context) {
        var selection = Selection.of(
                request.getColumnsToGetList(),
                request.getTimeRange(),
                request.getMaxVersions(),
                request.getStartColumn(),
                request.getEndColumn(),
                request.getFilter());
        selection.requireVersions(NO_VERSIONS_MESSAGE);
        RowKey key = decodeKey(request.getPrimaryKey()).requireFinite();
        RowPage page = readRow(request.getTableName(), key, selection, request.getToken(), context);
        var response = GetRowResponse.newBuilder()
                .setConsumed(page.getConsumedCapacity())
                .setRow(page.encode());
        page.getToken().ifPresent(response::setNextToken);
        return response.build();
    }

    static String getFirstTableName(BatchGetRowRequest request) {
        return request.getTablesCount() == 0 ? "" : request.getTables(0).getTableName();
    }

    static BatchGetRowResponse batchGetRow(BatchGetRowRequest request, RequestContext context) {
        int rowCount = request.getTablesList().stream()
                .mapToInt(TableInBatchGetRowRequest::getPrimaryKeyCount)
                .sum();
        require(rowCount > 0, "No row specified in the request of BatchGetRow.");
        require(rowCount <= MAX_BATCH_ROWS, "Rows count exceeds the upper limit: 100.");
        var response = BatchGetRowResponse.newBuilder();
        int index = 0;
        for (TableInBatchGetRowRequest table : request.getTablesList()) {
            var results = response.addTablesBuilder().setTableName(NameValidator.checkTableName(table.getTableName()));
            var selection = Selection.of(
                    table.getColumnsToGetList(),
                    table.getTimeRange(),
                    table.getMaxVersions(),
                    table.getStartColumn(),
                    table.getEndColumn(),
                    table.getFilter());
            selection.requireVersions("No version condition is specified while querying row.");
            for (int row = 0; row < table.getPrimaryKeyCount(); row++) {
                RowKey key = decodeKey(table.getPrimaryKey(row)).requireFinite();
                ByteString token = row < table.getTokenCount() ? table.getToken(row) : ByteString.EMPTY;
                results.addRows(readBatchRow(
                        () -> readRow(table.getTableName(), key, selection, token, context),
                        context.rowFaults().getError(index++)));
            }
        }
        return response.build();
    }

    static GetRangeResponse getRange(GetRangeRequest request, RequestContext context) {
        NameValidator.checkTableName(request.getTableName());
        require(!request.hasLimit() || request.getLimit() > 0, "The limit must be greater than 0.");
        var selection = Selection.of(
                request.getColumnsToGetList(),
                request.getTimeRange(),
                request.getMaxVersions(),
                request.getStartColumn(),
                request.getEndColumn(),
                request.getFilter());
        selection.requireVersions(NO_VERSIONS_MESSAGE);
        RowKey start = decodeKey(request.getInclusiveStartPrimaryKey());
        RowKey end = decodeKey(request.getExclusiveEndPrimaryKey());
        Iterator<WideRow> range = TableView.open(request.getTableName(), context)
                .scanRange(start, end, request.getDirection() == OtsInternalApi.Direction.BACKWARD);
        Optional<RowToken> token = RowToken.parse(request.getToken(), start);
        int maxRows = context.nextPageRowLimit(request.hasLimit() ? request.getLimit() : MAX_RANGE_ROWS);

        var page = new RowPage(context.settings().pageBytes());
        var response = GetRangeResponse.newBuilder();
        // Filtered-out rows count as scanned, so a selective read can return empty pages.
        for (int scanned = 0; range.hasNext(); scanned++) {
            WideRow row = range.next();
            if (page.getRowCount() == maxRows || scanned == MAX_RANGE_ROWS || !offerRow(row, selection, token, page)) {
                response.setNextStartPrimaryKey(row.key().encode());
                boolean stillInsideRow = page.getRowCount() == 0 && row.key().compareTo(start) == 0;
                (stillInsideRow ? token.map(RowToken::encode) : page.getToken()).ifPresent(response::setNextToken);
                break;
            }
        }
        return response.setConsumed(page.getConsumedCapacity())
                .setRows(page.encode())
                .build();
    }

    private static RowInBatchGetRowResponse readBatchRow(
            Supplier<RowPage> read, OtsInternalApi.@Nullable Error injectedError) {
        var result = RowInBatchGetRowResponse.newBuilder();
        if (injectedError != null) {
            return result.setIsOk(false).setError(injectedError).build();
        }
        try {
            RowPage page = read.get();
            page.getToken().ifPresent(result::setNextToken);
            return result.setIsOk(true)
                    .setConsumed(page.getConsumedCapacity())
                    .setRow(page.encode())
                    .build();
        } catch (ServiceException e) {
            return result.setIsOk(false).setError(e.getError()).build();
        }
    }

    private static RowPage readRow(
            String table, RowKey key, Selection selection, ByteString token, RequestContext context) {
        var page = new RowPage(context.settings().pageBytes());
        TableView.open(table, context)
                .getRow(key)
                .ifPresent(row -> offerRow(row, selection, RowToken.parse(token, key), page));
        return page;
    }

    private static boolean offerRow(WideRow row, Selection selection, Optional<RowToken> token, RowPage page) {
        Optional<WideRow> selected = selection.select(row);
        return selected.isEmpty()
                || page.offer(token.isPresent() ? token.get().skipReadCells(selected.get()) : selected.get());
    }

    private static RowKey decodeKey(ByteString bytes) {
        return RowKey.of(PlainBuffers.decodeRow(bytes));
    }
}
