package io.tablestoresync.worker.engine.connector;

import java.time.Instant;
import java.util.List;

/** Receives, on any thread, the outcomes of a write that its row counts do not contain. */
public interface WriteListener {
    void onRejected(List<RejectedRow> rows);

    /** A request timed out or was aborted, and may still be committed after later writes to its rows. */
    void onUnknownOutcome();

    /** Until when such a request, of this worker or an earlier one, may be committed. */
    Instant getLateWriteDeadline();
}
