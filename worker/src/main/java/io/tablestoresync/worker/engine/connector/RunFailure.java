package io.tablestoresync.worker.engine.connector;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import java.util.Objects;

/** Fails the run. The message names the cause and the remedy, and contains no row data or credentials. */
public final class RunFailure extends RuntimeException {

    private final Reason reason;

    public RunFailure(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Report toReport() {
        return Report.create(Phase.FAILED, reason, Objects.requireNonNull(getMessage()));
    }

    public Reason getReason() {
        return reason;
    }
}
