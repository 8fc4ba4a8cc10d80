package io.tablestoresync.worker.app.cli;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Retention;
import java.time.Instant;
import java.util.Optional;

/** The CLI's counterpart of the operator's RetentionLow condition. Warns once each time that it becomes true. */
final class RetentionWarning {
    private final boolean schedule;
    private boolean low;

    /** A {@code schedule} needs its stream offset even after a successful run. */
    RetentionWarning(boolean schedule) {
        this.schedule = schedule;
    }

    synchronized Optional<String> check(Report report, Instant now) {
        Retention retention = Retention.of(report.stream());
        if (retention == null || (report.phase().isDone() && !schedule)) {
            return Optional.empty();
        }
        boolean wasLow = low;
        low = now.isAfter(retention.computeWarningTime());
        return low && !wasLow
                ? Optional.of(
                        "Warning (RetentionLow): Changes since %s have not been read yet, and the stream retains them only until %s. After that, a full copy is required."
                                .formatted(retention.readThrough(), retention.computeExpiryTime()))
                : Optional.empty();
    }
}
