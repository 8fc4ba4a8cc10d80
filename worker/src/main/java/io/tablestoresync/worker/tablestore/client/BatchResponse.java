package io.tablestoresync.worker.tablestore.client;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.BatchWriteRowResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.RowInBatchWriteRowResponse;
import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.TableInBatchWriteRowResponse;
import com.aliyun.ots.thirdparty.com.google.protobuf.CodedInputStream;
import com.aliyun.ots.thirdparty.com.google.protobuf.WireFormat;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.tablestore.client.BatchSender.RowError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Parses a BatchWriteRow response. The generated classes would allocate several objects per row. */
public final class BatchResponse {
    private BatchResponse() {}

    /** Sends {@code request} once. Returns the failed rows, with their indexes in {@code request}. */
    public static List<RowError> send(
            InstanceClient client, ApiRequest request, int rowCount, CancellationToken cancellation) {
        List<RowError> errors = new ArrayList<>();
        client.send(request, (body, length, time) -> parseFailures(body, length, rowCount), cancellation)
                .forEach((index, failure) -> errors.add(
                        new RowError(index, client.createRowError(request, failure.getCode(), failure.getMessage()))));
        return errors;
    }

    /** Returns the errors of the failed rows, keyed by row index in the request. */
    public static Map<Integer, OtsInternalApi.Error> parseFailures(byte[] body, int length, int expectedRowCount)
            throws IOException {
        CodedInputStream input = CodedInputStream.newInstance(body, 0, length);
        Map<Integer, OtsInternalApi.Error> failures = new TreeMap<>();
        int rowCount = 0;
        if (WireFormat.getTagFieldNumber(input.readTag()) == BatchWriteRowResponse.TABLES_FIELD_NUMBER) {
            input.pushLimit(input.readRawVarint32());
            for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
                if (WireFormat.getTagFieldNumber(tag) == TableInBatchWriteRowResponse.ROWS_FIELD_NUMBER) {
                    readResult(input, rowCount++, failures);
                } else {
                    input.skipField(tag);
                }
            }
        }
        if (rowCount != expectedRowCount) {
            throw new MalformedResponseException("the response does not have one result per row");
        }
        return failures;
    }

    /** A row counts as failed unless {@code is_ok} is true. */
    private static void readResult(CodedInputStream input, int rowIndex, Map<Integer, OtsInternalApi.Error> failures)
            throws IOException {
        int outerLimit = input.pushLimit(input.readRawVarint32());
        boolean succeeded = false;
        OtsInternalApi.Error error = OtsInternalApi.Error.getDefaultInstance();
        for (int tag = input.readTag(); tag != 0; tag = input.readTag()) {
            switch (WireFormat.getTagFieldNumber(tag)) {
                case RowInBatchWriteRowResponse.IS_OK_FIELD_NUMBER -> succeeded = input.readBool();
                case RowInBatchWriteRowResponse.ERROR_FIELD_NUMBER ->
                    error = OtsInternalApi.Error.parseFrom(input.readBytes());
                default -> input.skipField(tag);
            }
        }
        input.popLimit(outerLimit);
        if (!succeeded) {
            failures.put(rowIndex, error);
        }
    }
}
