package io.tablestoresync.worker.tablestore.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchGetRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchGetRowResponse;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.MalformedResponseException;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.table.PageReader;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.IntStream;

/** Reads rows of a wide table by key. */
record WideRowLookup(PageReader<WideRowBatch> pages, WideDescriptor descriptor, VersionRange versions) {
    static final int MAX_BATCH_ROWS = 100;

    interface ResultConsumer {
        /** {@code row} is empty if the key at {@code keyIndex} does not exist. */
        void accept(int keyIndex, Optional<WideRow> row);
    }

    TableClient getTable() {
        return pages.getTable();
    }

    /** A row is valid until {@code consumer} returns. It must not start a lookup, because the row holds its memory. */
    void findRows(List<List<Cell>> keys, CancellationToken cancellation, ResultConsumer consumer) {
        if (versions.isEmpty()) {
            IntStream.range(0, keys.size()).forEach(keyIndex -> consumer.accept(keyIndex, Optional.empty()));
            return;
        }
        for (int keyIndex = 0; keyIndex < keys.size(); ) {
            List<Optional<WideRow>> rows = new ArrayList<>();
            try (Page<WideRowBatch> unused = readBatch(keys.subList(keyIndex, keys.size()), rows, cancellation)) {
                for (Optional<WideRow> row : rows) {
                    consumer.accept(keyIndex++, row);
                }
            }
            if (rows.isEmpty()) {
                var reader =
                        new WideSnapshotSource(pages, KeyRanges.all(descriptor.getKeySchema()), versions, List.of());
                Optional<WideRow> largeRow = reader.readRow(keys.get(keyIndex), cancellation);
                consumer.accept(keyIndex++, largeRow.filter(versions::selectsRow));
            }
        }
    }

    private Page<WideRowBatch> readBatch(
            List<List<Cell>> keys, List<Optional<WideRow>> rows, CancellationToken cancellation) {
        PageReader.Decoder<WideRowBatch, Page<WideRowBatch>> decoder = (request, response, length, time, page) -> {
            rows.clear();
            rows.addAll(parseLeadingRows(BatchGetRowResponse.parser().parseFrom(response, 0, length), request));
            page.rows().clear();
            rows.forEach(row -> row.ifPresent(page.rows()::add));
            page.setContent(length, null);
            return page;
        };
        return pages.read(
                "BatchGetRow", limit -> createRequest(keys, Math.min(limit, MAX_BATCH_ROWS)), decoder, cancellation);
    }

    private BatchGetRowRequest.Builder createRequest(List<List<Cell>> keys, int maxCount) {
        var request = BatchGetRowRequest.newBuilder();
        var table = request.addTablesBuilder().setTableName(getTable().getTableName());
        versions.applyToRequest(table::setMaxVersions, table::setTimeRange);
        // The service rejects a request with a duplicate key.
        Set<List<Cell>> distinct = new HashSet<>();
        for (int index = 0; index < Math.min(maxCount, keys.size()) && distinct.add(keys.get(index)); index++) {
            table.addPrimaryKey(WideRow.encodeKey(keys.get(index))).addToken(ByteString.EMPTY);
        }
        return request;
    }

    /** The rows before the first failed or truncated result. The caller requests the rest again. */
    private List<Optional<WideRow>> parseLeadingRows(BatchGetRowResponse response, ApiRequest apiRequest) {
        int requestedCount =
                ((BatchGetRowRequest) apiRequest.body()).getTables(0).getPrimaryKeyCount();
        if (response.getTablesCount() != 1 || response.getTables(0).getRowsCount() != requestedCount) {
            throw new MalformedResponseException("the response does not have one result for each requested row");
        }
        var results = response.getTables(0).getRowsList();
        if (!results.get(0).getIsOk()) {
            var error = results.get(0).getError();
            throw getTable().client().createRowError(apiRequest, error.getCode(), error.getMessage());
        }
        return results.stream()
                .takeWhile(result -> result.getIsOk() && result.getNextToken().isEmpty())
                .map(result -> Optional.of(result.getRow())
                        .filter(row -> !row.isEmpty())
                        .map(RowParser::parseSingle)
                        .filter(versions::selectsRow))
                .toList();
    }
}
