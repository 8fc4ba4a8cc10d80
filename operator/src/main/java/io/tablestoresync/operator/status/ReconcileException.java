package io.tablestoresync.operator.status;

import io.tablestoresync.api.status.Reason;

/** An error that prevents the creation of a Job. It appears in status until its cause is removed. */
public final class ReconcileException extends RuntimeException {
    private final StatusReason statusReason;

    public ReconcileException(Reason reason, String message) {
        super(message, null, false, false);
        statusReason = new StatusReason(reason, message);
    }

    public StatusReason getStatusReason() {
        return statusReason;
    }
}
