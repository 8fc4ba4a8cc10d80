package io.tablestoresync.worker.tablestore.wide;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchWriteRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.OperationType;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.RowExistenceExpectation;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.RowInBatchWriteRowRequest;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.TableInBatchWriteRowRequest;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedOutputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnknownFieldSet;
import com.aliyun.ots.thirdparty.com.google.protobuf.UnsafeByteOperations;
import com.aliyun.ots.thirdparty.com.google.protobuf.WireFormat;
import io.tablestoresync.worker.tablestore.wide.RowWriter.Write;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.List;

/** Encodes a BatchWriteRow request. The generated classes would allocate several objects per row. */
final class BatchCodec {
    /** The tags, lengths, operation type and condition of a row. */
    private static final int MAX_ROW_OVERHEAD_BYTES = 24;

    private static final ByteString UNCONDITIONAL = encodeCondition(RowExistenceExpectation.IGNORE);
    private static final ByteString IF_ABSENT = encodeCondition(RowExistenceExpectation.EXPECT_NOT_EXIST);

    private BatchCodec() {}

    static int computeMaxBytes(String table, List<Write> writes) {
        int byteCount = MAX_ROW_OVERHEAD_BYTES + table.length();
        for (Write write : writes) {
            byteCount += MAX_ROW_OVERHEAD_BYTES + write.change().getEncodedSize();
        }
        return byteCount;
    }

    /** The request shares {@code buffer}, whose length must be at least {@link #computeMaxBytes}. */
    static BatchWriteRowRequest.Builder encodeRequest(String table, List<Write> writes, byte[] buffer) {
        CodedOutputStream out = CodedOutputStream.newInstance(buffer);
        try {
            out.writeString(TableInBatchWriteRowRequest.TABLE_NAME_FIELD_NUMBER, table);
            for (Write write : writes) {
                writeRow(write, out);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Protobuf serializes an unknown field unchanged, so the encoded table is not parsed or copied.
        var tables = UnknownFieldSet.Field.newBuilder()
                .addLengthDelimited(UnsafeByteOperations.unsafeWrap(buffer, 0, out.getTotalBytesWritten()));
        var fields = UnknownFieldSet.newBuilder().addField(BatchWriteRowRequest.TABLES_FIELD_NUMBER, tables.build());
        return BatchWriteRowRequest.newBuilder().setUnknownFields(fields.build());
    }

    private static void writeRow(Write write, CodedOutputStream out) throws IOException {
        int type = switch (write.change().operation()) {
            case PUT -> OperationType.PUT_VALUE;
            case UPDATE -> OperationType.UPDATE_VALUE;
            case DELETE -> OperationType.DELETE_VALUE;
        };
        ByteString condition = write.ifAbsent() ? IF_ABSENT : UNCONDITIONAL;
        int size = write.change().getEncodedSize();
        out.writeTag(TableInBatchWriteRowRequest.ROWS_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt32NoTag(CodedOutputStream.computeEnumSize(RowInBatchWriteRowRequest.TYPE_FIELD_NUMBER, type)
                + CodedOutputStream.computeUInt32Size(RowInBatchWriteRowRequest.ROW_CHANGE_FIELD_NUMBER, size)
                + size
                + CodedOutputStream.computeBytesSize(RowInBatchWriteRowRequest.CONDITION_FIELD_NUMBER, condition));
        out.writeEnum(RowInBatchWriteRowRequest.TYPE_FIELD_NUMBER, type);
        out.writeTag(RowInBatchWriteRowRequest.ROW_CHANGE_FIELD_NUMBER, WireFormat.WIRETYPE_LENGTH_DELIMITED);
        out.writeUInt32NoTag(size);
        write.change().writeTo(out);
        out.writeBytes(RowInBatchWriteRowRequest.CONDITION_FIELD_NUMBER, condition);
    }

    private static ByteString encodeCondition(RowExistenceExpectation existence) {
        return OtsInternalApi.Condition.newBuilder()
                .setRowExistence(existence)
                .build()
                .toByteString();
    }
}
