package io.tablestoresync.worker.tablestore.client;

import io.tablestoresync.worker.engine.connector.ErrorKind;

/** Maps the errors of Tablestore to their {@link ErrorKind}. */
public final class ErrorClassifier {
    /** The status given to errors of single rows, which arrive inside an HTTP 200. */
    public static final int ROW_STATUS = 200;

    private ErrorClassifier() {}

    public static ErrorKind classify(int status, String code, String message) {
        // The service also sends this code as a message prefix, with an unrelated error code.
        if (code.equals("OTSTrimmedDataAccess") || message.startsWith("OTSTrimmedDataAccess")) {
            return ErrorKind.TRIMMED;
        }
        return switch (code) {
            case "OTSServerBusy",
                    "OTSCapacityUnitExhausted",
                    "OTSFlowControl",
                    "OTSNotEnoughCapacityUnit",
                    "OTSStorageServerBusy",
                    "OTSOperationThrottled" -> ErrorKind.THROTTLED;
            case "OTSQuotaExhausted" -> message.startsWith("Too frequent") ? ErrorKind.THROTTLED : ErrorKind.REJECTED;
            case "OTSTableNotReady", "OTSPartitionUnavailable", "OTSRowOperationConflict" -> ErrorKind.UNAVAILABLE;
            case "OTSRequestTimeout", "OTSTimeout", "OTSServerUnavailable", "OTSInternalServerError" ->
                ErrorKind.TRANSIENT;
            case "OTSParameterInvalid",
                    "OTSInvalidPK",
                    "OTSOutOfRowSizeLimit",
                    "OTSOutOfColumnCountLimit",
                    "OTSRequestBodyTooLarge" -> ErrorKind.INVALID;
            case "OTSObjectNotExist" -> ErrorKind.NOT_FOUND;
            case "OTSObjectAlreadyExist" -> ErrorKind.ALREADY_EXISTS;
            case "OTSConditionCheckFail" -> ErrorKind.CONDITION_FAILED;
            case "OTSAuthFailed" -> ErrorKind.UNAUTHENTICATED;
            case "OTSNoPermissionAccess" -> ErrorKind.DENIED;
            default -> classifyStatus(status);
        };
    }

    /** An unknown row error is retried, which may fail the run but never drops the row. */
    private static ErrorKind classifyStatus(int status) {
        return switch (status) {
            case 429 -> ErrorKind.THROTTLED;
            case 413 -> ErrorKind.INVALID;
            case 408, ROW_STATUS -> ErrorKind.TRANSIENT;
            default -> status >= 500 ? ErrorKind.TRANSIENT : ErrorKind.REJECTED;
        };
    }
}
