package io.tablestoresync.emulator.server;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.GetStreamRecordResponse;
import com.alicloud.openservices.tablestore.core.protocol.PlainBufferConsts;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import io.netty.buffer.ByteBuf;
import io.netty.handler.codec.http.FullHttpResponse;
import io.tablestoresync.emulator.stream.SequenceInfo;
import java.util.Set;

/** Corrupts responses for fault injection. */
final class ResponseCorrupter {
    private static final Set<String> PLAIN_BUFFER_FIELDS = Set.of("data", "rows_data", "rows", "row");
    private static final int CHECKSUM_BYTES = 4;
    private static final int VERSION_BYTES = 9;

    private ResponseCorrupter() {}

    static FullHttpResponse corruptBody(FullHttpResponse response) {
        ByteBuf body = response.content();
        if (body.isReadable()) {
            int middle = body.readableBytes() / 2;
            body.setByte(middle, body.getByte(middle) ^ 1);
        } else {
            body.writeByte(0);
        }
        return response;
    }

    static Message corruptRows(Message response) {
        if (response instanceof GetStreamRecordResponse page && page.getStreamRecordsCount() > 0) {
            var corrupted = page.toBuilder();
            var last = corrupted.getStreamRecordsBuilder(page.getStreamRecordsCount() - 1);
            int deleteMarkerBytes = last.getActionType() == OtsInternalApi.ActionType.DELETE_ROW ? 1 : 0;
            last.setRecord(
                    corruptLastValue(last.getRecord().toByteArray(), deleteMarkerBytes + SequenceInfo.EXTENSION_BYTES));
            return corrupted.build();
        }
        if (response instanceof OtsInternalApi.BatchGetRowResponse batch) {
            var corrupted = batch.toBuilder();
            corrupted.getTablesBuilderList().stream()
                    .flatMap(table -> table.getRowsBuilderList().stream())
                    .filter(row -> !row.getRow().isEmpty())
                    .findFirst()
                    .ifPresent(row -> row.setRow(corruptLastValue(row.getRow().toByteArray(), 0)));
            return corrupted.build();
        }
        Message.Builder corrupted = response.toBuilder();
        response.getAllFields().forEach((field, value) -> {
            if (PLAIN_BUFFER_FIELDS.contains(field.getName()) && value instanceof ByteString rows && !rows.isEmpty()) {
                corrupted.setField(field, corruptLastValue(rows.toByteArray(), 0));
            }
        });
        return corrupted.build();
    }

    /** The structure remains valid, so only a reader that verifies checksums detects the change. */
    private static ByteString corruptLastValue(byte[] rows, int trailerBytes) {
        int valueEnd = rows.length - CHECKSUM_BYTES - trailerBytes;
        if (rows[valueEnd - VERSION_BYTES] == PlainBufferConsts.TAG_CELL_TIMESTAMP) {
            valueEnd -= VERSION_BYTES;
        }
        rows[valueEnd - 1] ^= 1;
        return ByteString.copyFrom(rows);
    }
}
