package io.tablestoresync.worker.tablestore.client;

import static java.util.Objects.requireNonNull;

import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import java.util.concurrent.atomic.AtomicReference;

/**
 * One API request.
 *
 * @param table used in error messages; empty if the operation has no table
 * @param lastRequestId the unsanitized request ID of the latest attempt; empty if that attempt received none
 */
public record ApiRequest(String operation, String table, Message body, AtomicReference<String> lastRequestId) {
    public ApiRequest(String operation, String table, Message body) {
        this(operation, table, body, new AtomicReference<>(""));
    }

    String getRequestId() {
        return requireNonNull(lastRequestId.get());
    }

    /** Whether the service's error message for this operation can quote keys or values. */
    boolean mayContainRowData() {
        return !operation.matches("(Create|Describe|List|Split).*|(Update|Delete)(Timeseries)?Table");
    }
}
