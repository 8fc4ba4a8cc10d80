package io.tablestoresync.worker.tablestore.client;

import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.ServiceException;
import java.time.Duration;

/** The period after table creation. The error code for a table that is not ready yet is undocumented. */
public final class CreationGracePeriod {
    private volatile long endNanos = System.nanoTime();
    private volatile boolean hasWritten;

    public void start(Duration duration) {
        endNanos = System.nanoTime() + duration.toNanos();
    }

    public void recordWrite() {
        hasWritten = true;
    }

    /** Call before sending: until a write has succeeded, a rejection does not prove that a row is invalid. */
    public boolean mayRejectValidRows() {
        return !hasWritten && isActive();
    }

    public boolean isTableNotReady(ServiceException error) {
        return error.getKind() == ErrorKind.NOT_FOUND && isActive();
    }

    private boolean isActive() {
        return endNanos - System.nanoTime() > 0;
    }
}
