package io.tablestoresync.emulator.service;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi;
import io.tablestoresync.emulator.Settings;

/** An error as the service reports it. */
public final class ServiceException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    private final int status;
    private final OtsInternalApi.Error error;

    public ServiceException(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.error = buildError(code, message);
    }

    static OtsInternalApi.Error buildError(String code, String message) {
        var error = OtsInternalApi.Error.newBuilder();
        return error.setCode(code).setMessage(message).build();
    }

    public static ServiceException invalidParameter(String message) {
        return new ServiceException(400, "OTSParameterInvalid", message);
    }

    public static ServiceException authFailed(String message) {
        return new ServiceException(403, "OTSAuthFailed", message);
    }

    public static ServiceException noSuchTable() {
        return new ServiceException(404, "OTSObjectNotExist", "Requested table does not exist.");
    }

    public static ServiceException readOnlyTable() {
        return new ServiceException(403, "OTSNoPermissionAccess", "A generated table cannot be written.");
    }

    public static ServiceException noSuchStream() {
        return new ServiceException(404, "OTSObjectNotExist", "Requested stream does not exist.");
    }

    /** The error for a trimmed stream position, in the two forms that the vendor shows. */
    public static ServiceException trimmedData(Settings settings) {
        String code = "OTSTrimmedDataAccess";
        String message = "Requested stream data is already trimmed or does not exist.";
        return settings.trimmedAsTunnelError()
                ? new ServiceException(400, "OTSTunnelServerUnavailable", code + " " + message)
                : new ServiceException(404, code, message);
    }

    /** Fails with {@code OTSParameterInvalid} unless the condition holds. */
    public static void require(boolean condition, String message) {
        if (!condition) {
            throw invalidParameter(message);
        }
    }

    public int getStatus() {
        return status;
    }

    public OtsInternalApi.Error getError() {
        return error;
    }
}
