package io.tablestoresync.worker.app.selftest;

import com.alicloud.openservices.tablestore.TableStoreException;
import com.google.common.base.Strings;
import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import com.google.common.collect.Multisets;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.tablestore.client.ErrorClassifier;
import java.util.List;

/** The service's behaviour contradicts an {@link Assumption}. */
final class AssumptionViolation extends RuntimeException {
    AssumptionViolation(String observation) {
        super(observation);
    }

    /** Each {@code %s} in {@code template} is replaced by the next of {@code arguments}. */
    static void require(boolean condition, String template, Object... arguments) {
        if (!condition) {
            throw new AssumptionViolation(Strings.lenientFormat(template, arguments));
        }
    }

    /** Compares as multisets. Each element must be a lossless string encoding of a row. */
    static void requireSameElements(String elementName, List<String> expected, List<String> actual) {
        Multiset<String> expectedCounts = HashMultiset.create(expected);
        Multiset<String> actualCounts = HashMultiset.create(actual);
        int missingCount = Multisets.difference(expectedCounts, actualCounts).size();
        int unexpectedCount = Multisets.difference(actualCounts, expectedCounts).size();
        if (missingCount + unexpectedCount > 0) {
            throw new AssumptionViolation("Of %d %s, %d are missing or altered; %d unexpected entries were found."
                    .formatted(expected.size(), elementName, missingCount, unexpectedCount));
        }
    }

    /** Returns the service error of {@code call}. {@code message} describes its unexpected success. */
    static TableStoreException requireError(Runnable call, String message) {
        return ReferenceClient.captureError(call).orElseThrow(() -> new AssumptionViolation(message));
    }

    /** Returns the observation for the report. */
    static String requireRejectedAsInvalid(Runnable write) {
        TableStoreException error = requireError(write, "The write was accepted.");
        String scope = error.getHttpStatus() == ErrorClassifier.ROW_STATUS ? "that row only" : "the entire batch";
        String observation = "The write was rejected with %s, for %s.".formatted(error.getErrorCode(), scope);
        require(ReferenceClient.classifyError(error) == ErrorKind.INVALID, observation);
        return observation;
    }
}
