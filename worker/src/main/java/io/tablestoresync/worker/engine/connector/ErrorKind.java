package io.tablestoresync.worker.engine.connector;

/** What an error means for the caller. It applies to errors of whole requests and of single rows. */
public enum ErrorKind {
    /** Retry at a lower rate. */
    THROTTLED,
    /** Retry. Nothing was written. */
    UNAVAILABLE,
    /** Retry. A write may have been committed, or may be committed later. */
    TRANSIENT,
    /** Part of the request will never be accepted: for a write, possibly a single row. */
    INVALID,
    NOT_FOUND,
    ALREADY_EXISTS,
    CONDITION_FAILED,
    UNAUTHENTICATED,
    DENIED,
    /** The stream no longer retains the offset. */
    TRIMMED,
    /** Any other error that a retry would not change. */
    REJECTED;

    /** Whether it may only mean that the region, the access policy or the kind of table does not offer the call. */
    public boolean isCallUnavailable() {
        return !isRetryable() && this != UNAUTHENTICATED;
    }

    public boolean isRetryable() {
        return this == THROTTLED || this == UNAVAILABLE || this == TRANSIENT;
    }
}
