package io.tablestoresync.worker.engine.connector;

/** A response was discarded because the page memory has no room for it. */
public final class ResponseTooLargeException extends RuntimeException {
    private final long byteCount;

    public ResponseTooLargeException(long byteCount) {
        super("a response of " + byteCount + " bytes exceeds the available page memory");
        this.byteCount = byteCount;
    }

    public long getByteCount() {
        return byteCount;
    }
}
