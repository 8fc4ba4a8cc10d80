package io.tablestoresync.worker.engine.connector;

/** One failed request or row. Its message is safe to log; {@link #getServiceMessage} may quote row data. */
public final class ServiceException extends RuntimeException {
    private final ErrorKind kind;
    private final String code;
    private final String serviceMessage;
    private final RunFailure failure;

    public ServiceException(ErrorKind kind, String code, String serviceMessage, RunFailure failure) {
        super(failure.getMessage(), null, false, false);
        this.kind = kind;
        this.code = code;
        this.serviceMessage = serviceMessage;
        this.failure = failure;
    }

    public ErrorKind getKind() {
        return kind;
    }

    public String getCode() {
        return code;
    }

    public String getServiceMessage() {
        return serviceMessage;
    }

    /** Returns the failure that ends the run if this error is not handled. */
    public RunFailure toFailure() {
        return failure;
    }
}
