package io.tablestoresync.emulator;

import com.aliyun.ots.thirdparty.com.google.protobuf.Message;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.function.UnaryOperator;

/** What a {@link Fault} does to a request. */
public sealed interface Outcome {
    /** Passes the request to the next fault, or to normal handling. */
    static Outcome pass() {
        return new Pass();
    }

    /** Returns an error without applying the request. */
    static Outcome error(int status, String code, String message) {
        return new Reject(status, code, message, false);
    }

    /** Applies the request, then returns an error. */
    static Outcome errorAfterApplying(int status, String code, String message) {
        return new Reject(status, code, message, true);
    }

    /** Fails the rows in {@code codeByIndex} within an HTTP 200 response, and applies the rest of the batch. */
    static Outcome failRows(Map<Integer, String> codeByIndex) {
        return new FailOrDropRows(Map.copyOf(codeByIndex), Set.of());
    }

    /** Acknowledges the batch rows at {@code indexes} without storing them. */
    static Outcome dropRows(Set<Integer> indexes) {
        return new FailOrDropRows(Map.of(), Set.copyOf(indexes));
    }

    /** Resets the connection without applying the request. */
    static Outcome reset() {
        return new Reset(false);
    }

    /** Applies the request, then resets the connection. */
    static Outcome resetAfterApplying() {
        return new Reset(true);
    }

    /** Neither applies the request nor responds. */
    static Outcome hang() {
        return new Hang();
    }

    /** Applies the request immediately and responds after {@code duration}. */
    static Outcome delay(Duration duration) {
        return new Delay(duration);
    }

    /** Returns 503 {@code OTSTimeout} immediately and applies the request after {@code duration}. */
    static Outcome applyLate(Duration duration) {
        return new ApplyLate(duration);
    }

    /** Applies the request and flips a response bit after the MD5 is computed. An empty body gains one byte. */
    static Outcome corruptBody() {
        return CorruptResponse.CORRUPT_BODY;
    }

    /** Flips a bit of a value in the response's rows, if any. The MD5 and signature remain valid. */
    static Outcome corruptRows() {
        return CorruptResponse.CORRUPT_ROWS;
    }

    /** Applies the request, sends half of the response body and closes the connection. */
    static Outcome truncateBody() {
        return CorruptResponse.TRUNCATE_BODY;
    }

    /** Applies the request and sends the response that {@code rewriter} returns, as a newer service might. */
    static Outcome rewriteResponse(UnaryOperator<Message> rewriter) {
        return new RewriteResponse(rewriter);
    }

    record Pass() implements Outcome {}

    record Reject(int status, String code, String message, boolean applied) implements Outcome {}

    record FailOrDropRows(Map<Integer, String> errorCodeByIndex, Set<Integer> droppedIndexes) implements Outcome {}

    record Reset(boolean applied) implements Outcome {}

    record Hang() implements Outcome {}

    record Delay(Duration duration) implements Outcome {}

    record ApplyLate(Duration duration) implements Outcome {}

    record RewriteResponse(UnaryOperator<Message> rewriter) implements Outcome {}

    enum CorruptResponse implements Outcome {
        CORRUPT_BODY,
        CORRUPT_ROWS,
        TRUNCATE_BODY
    }
}
