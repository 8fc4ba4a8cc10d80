package io.tablestoresync.worker.tablestore.client;

/** A response is corrupt or not from Tablestore. A retry may succeed. The message contains no row data. */
public final class MalformedResponseException extends RuntimeException {
    public MalformedResponseException(String message) {
        super(message);
    }
}
