package io.tablestoresync.emulator.wide;

import static io.tablestoresync.emulator.service.ServiceException.invalidParameter;
import static io.tablestoresync.emulator.service.ServiceException.require;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchWriteRowResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.Condition;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ConsumedCapacity;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.OperationType;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.ReturnContent;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.RowInBatchWriteRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.RowInBatchWriteRowResponse;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import com.google.common.collect.Multimaps;
import io.tablestoresync.emulator.RowWrite;
import io.tablestoresync.emulator.service.CapacityUnits;
import io.tablestoresync.emulator.service.Command;
import io.tablestoresync.emulator.service.RequestContext;
import io.tablestoresync.emulator.service.RowFaults;
import io.tablestoresync.emulator.service.ServiceException;
import io.tablestoresync.emulator.service.Table;
import java.io.IOException;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Handles PutRow, UpdateRow, DeleteRow and BatchWriteRow. */
final class RowWriteHandler {
    private static final int MAX_BATCH_ROWS = 200;
    private static final int MAX_REQUEST_BYTES = 4 << 20;

    private record TableChanges(String table, List<RowMutation> changes) {}

    private RowWriteHandler() {}

    static Command decodePut(byte[] body) throws IOException {
        var request = OtsInternalApi.PutRowRequest.parseFrom(body);
        var change =
                decodeMutation(OperationType.PUT, request.getRow(), request.getCondition(), request.getReturnContent());
        var response = OtsInternalApi.PutRowResponse.newBuilder();
        return createSingleRowCommand(
                request.getTableName(),
                change,
                (consumed, row) -> response.setConsumed(consumed).setRow(row));
    }

    static Command decodeUpdate(byte[] body) throws IOException {
        var request = OtsInternalApi.UpdateRowRequest.parseFrom(body);
        var change = decodeMutation(
                OperationType.UPDATE, request.getRowChange(), request.getCondition(), request.getReturnContent());
        var response = OtsInternalApi.UpdateRowResponse.newBuilder();
        return createSingleRowCommand(
                request.getTableName(),
                change,
                (consumed, row) -> response.setConsumed(consumed).setRow(row));
    }

    static Command decodeDelete(byte[] body) throws IOException {
        var request = OtsInternalApi.DeleteRowRequest.parseFrom(body);
        var change = decodeMutation(
                OperationType.DELETE, request.getPrimaryKey(), request.getCondition(), request.getReturnContent());
        var response = OtsInternalApi.DeleteRowResponse.newBuilder();
        return createSingleRowCommand(
                request.getTableName(),
                change,
                (consumed, row) -> response.setConsumed(consumed).setRow(row));
    }

    static Command decodeBatch(byte[] body) throws IOException {
        var request = BatchWriteRowRequest.parseFrom(body);
        require(!request.getIsAtomic(), "Atomic batches are not emulated.");
        List<TableChanges> tables = request.getTablesList().stream()
                .map(table -> new TableChanges(
                        NameValidator.checkTableName(table.getTableName()),
                        table.getRowsList().stream().map(RowMutation::decode).toList()))
                .toList();
        return createCommand(tables, context -> applyBatch(tables, context));
    }

    private static RowMutation decodeMutation(
            OperationType type, ByteString row, Condition condition, ReturnContent returnContent) {
        return RowMutation.decode(RowInBatchWriteRowRequest.newBuilder()
                .setType(type)
                .setRowChange(row)
                .setCondition(condition)
                .setReturnContent(returnContent)
                .build());
    }

    private static Command createSingleRowCommand(
            String table, RowMutation change, BiFunction<ConsumedCapacity, ByteString, Message.Builder> response) {
        return createCommand(
                List.of(new TableChanges(NameValidator.checkTableName(table), List.of(change))), context -> {
                    checkSize("the", change.getDataSize());
                    ByteString row = getWritableTable(table, context).write(context, writer -> writer.apply(change));
                    return response.apply(CapacityUnits.ofWrite(change.getDataSize()), row)
                            .build();
                });
    }

    private static Command createCommand(List<TableChanges> tables, Function<RequestContext, Message> action) {
        Supplier<List<RowWrite>> writes = () -> tables.stream()
                .flatMap(batch -> batch.changes().stream().map(change -> change.toRowWrite(batch.table())))
                .toList();
        return new Command(tables.isEmpty() ? "" : tables.get(0).table(), countRows(tables), List::of, writes, action);
    }

    private static BatchWriteRowResponse applyBatch(List<TableChanges> tables, RequestContext context) {
        require(countRows(tables) > 0, "No row specified in the request of BatchWriteRow.");
        require(countRows(tables) <= MAX_BATCH_ROWS, "Rows count exceeds the upper limit: 200.");
        Stream<RowMutation> changes = tables.stream().flatMap(tableChanges -> tableChanges.changes().stream());
        checkSize("BatchWriteRow", changes.mapToLong(RowMutation::getDataSize).sum());
        long distinctTableCount =
                tables.stream().map(TableChanges::table).distinct().count();
        require(distinctTableCount == tables.size(), "Duplicated table name in the batch.");
        for (TableChanges tableChanges : tables) {
            var definition =
                    context.findTable(tableChanges.table(), WideTable.class).map(WideTable::getDefinition);
            boolean indexed = definition.isPresent() && definition.get().restrictsWrites(context.settings());
            checkDuplicateKeys(tableChanges.changes(), indexed);
            if (definition.isPresent() && context.settings().badVersionsFailRequest()) {
                tableChanges.changes().forEach(change -> definition.get().checkVersions(change, context));
            }
        }
        var response = BatchWriteRowResponse.newBuilder();
        int firstIndex = 0;
        for (TableChanges tableChanges : tables) {
            response.addTablesBuilder()
                    .setTableName(tableChanges.table())
                    .addAllRows(applyToTable(tableChanges, firstIndex, context));
            firstIndex += tableChanges.changes().size();
        }
        return response.build();
    }

    private static List<RowInBatchWriteRowResponse> applyToTable(
            TableChanges batch, int firstIndex, RequestContext context) {
        List<RowMutation> changes = batch.changes();
        try {
            WideTable table = getWritableTable(batch.table(), context);
            return table.write(
                    context,
                    writer -> IntStream.range(0, changes.size())
                            .mapToObj(row -> applyRow(changes.get(row), writer, firstIndex + row, context.rowFaults()))
                            .toList());
        } catch (ServiceException e) {
            return Collections.nCopies(changes.size(), buildFailedRow(e.getError()));
        }
    }

    private static RowInBatchWriteRowResponse applyRow(
            RowMutation change, Function<RowMutation, ByteString> writer, int index, RowFaults faults) {
        OtsInternalApi.Error injectedError = faults.getError(index);
        if (injectedError != null) {
            return buildFailedRow(injectedError);
        }
        try {
            ByteString row = faults.isDropped(index) ? ByteString.EMPTY : writer.apply(change);
            return RowInBatchWriteRowResponse.newBuilder()
                    .setIsOk(true)
                    .setConsumed(CapacityUnits.ofWrite(change.getDataSize()))
                    .setRow(row)
                    .build();
        } catch (ServiceException e) {
            return buildFailedRow(e.getError());
        }
    }

    private static RowInBatchWriteRowResponse buildFailedRow(OtsInternalApi.Error error) {
        return RowInBatchWriteRowResponse.newBuilder()
                .setIsOk(false)
                .setError(error)
                .build();
    }

    private static WideTable getWritableTable(String table, RequestContext context) {
        require(
                context.findTable(table, WideTable.class).isPresent()
                        || context.instance().findIndexOwner(table, Table.class).isEmpty(),
                "An index table cannot be written.");
        return context.getReadyTable(table, WideTable.class);
    }

    private static void checkDuplicateKeys(List<RowMutation> changes, boolean indexed) {
        if (!indexed && changes.stream().noneMatch(RowMutation::isConditional)) {
            return;
        }
        var changesByKey = Multimaps.index(changes, change -> change.key().toPrimaryKey());
        for (Collection<RowMutation> sameKey : changesByKey.asMap().values()) {
            if (sameKey.size() > 1 && !sameKey.iterator().next().key().hasPlaceholder()) {
                require(!indexed, "Duplicate rows detected in a batch for a table with a secondary index.");
                require(
                        sameKey.stream().noneMatch(RowMutation::isConditional),
                        "Duplicate rows with conditions detected in the batch.");
            }
        }
    }

    private static void checkSize(String request, long bytes) {
        if (bytes > MAX_REQUEST_BYTES) {
            throw invalidParameter("The total data size of %s request exceeds the limit, limit size: %s, data size: %s."
                    .formatted(request, MAX_REQUEST_BYTES, bytes));
        }
    }

    private static int countRows(List<TableChanges> tables) {
        return tables.stream().mapToInt(batch -> batch.changes().size()).sum();
    }
}
