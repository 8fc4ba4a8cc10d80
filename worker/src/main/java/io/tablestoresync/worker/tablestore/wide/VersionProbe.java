package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.BINARY;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.INTEGER;

import com.alicloud.openservices.tablestore.core.protocol.OtsFilter;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.tablestore.client.ApiRequest;
import io.tablestoresync.worker.tablestore.client.BatchResponse;
import io.tablestoresync.worker.tablestore.client.BatchSender;
import io.tablestoresync.worker.tablestore.client.TableClient;
import io.tablestoresync.worker.tablestore.codec.PlainBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * Distinguishes a table that rejects all explicit versions from rows that are invalid for another reason, since both
 * get the same error code. Its writes have an unsatisfiable condition, so they change nothing.
 */
record VersionProbe(TableClient table, CancellationToken cancellation) {
    private static final String COLUMN = "_tablestore_sync_probe";

    /** Throws {@code OldVersionsRefused} if the table rejects every explicit version. */
    void requireVersionsAccepted(WideDescriptor descriptor) {
        List<Cell> key = descriptor.getKeySchema().stream()
                .map(VersionProbe::createKeyCell)
                .toList();
        if (isInvalid(key, table.getServiceTimeMillis()) && !isInvalid(key, Cell.NO_VERSION)) {
            throw new RunFailure(
                    Reason.OldVersionsRefused,
                    ("%s rejects every cell that has an explicit version, as a table with a secondary index may. Drop"
                                    + " the index for the copy, or let cells take the time of their write with target.allow:"
                                    + " [NewVersions].")
                            .formatted(table.ref()));
        }
    }

    private static Cell createKeyCell(OtsInternalApi.PrimaryKeySchema column) {
        Object value = switch (column.getType()) {
            case INTEGER -> 0L;
            case BINARY -> ByteString.copyFromUtf8(COLUMN);
            case PK_BOOLEAN -> false;
            default -> COLUMN;
        };
        return Cell.of(column.getName(), value);
    }

    private boolean isInvalid(List<Cell> key, long version) {
        var request = OtsInternalApi.BatchWriteRowRequest.newBuilder();
        request.addTablesBuilder()
                .setTableName(table.getTableName())
                .addRowsBuilder()
                .setType(OtsInternalApi.OperationType.PUT)
                .setRowChange(WideRow.of(key, List.of(new Cell(COLUMN, true, version)))
                        .encode())
                .setCondition(createUnsatisfiableCondition());
        ApiRequest apiRequest = table.createRequest("BatchWriteRow", request);
        List<BatchSender.RowError> invalid = new ArrayList<>();
        new BatchSender(table, () -> {}, cancellation)
                .sendAll(new int[] {0}, rows -> send(apiRequest), invalid::addAll);
        return !invalid.isEmpty();
    }

    private List<BatchSender.RowError> send(ApiRequest apiRequest) {
        return BatchResponse.send(table.client(), apiRequest, 1, cancellation).stream()
                .filter(failure -> failure.error().getKind() != ErrorKind.CONDITION_FAILED)
                .toList();
    }

    private static OtsInternalApi.Condition createUnsatisfiableCondition() {
        var comparison = OtsFilter.SingleColumnValueFilter.newBuilder()
                .setComparator(OtsFilter.ComparatorType.CT_EQUAL)
                .setColumnName(COLUMN)
                .setColumnValue(ByteString.copyFrom(new byte[] {PlainBuffer.BOOLEAN, 0}))
                .setFilterIfMissing(true)
                .setLatestVersionOnly(true);
        return OtsInternalApi.Condition.newBuilder()
                .setRowExistence(OtsInternalApi.RowExistenceExpectation.EXPECT_EXIST)
                .setColumnCondition(OtsFilter.Filter.newBuilder()
                        .setType(OtsFilter.FilterType.FT_SINGLE_COLUMN_VALUE)
                        .setFilter(comparison.build().toByteString())
                        .build()
                        .toByteString())
                .build();
    }
}
