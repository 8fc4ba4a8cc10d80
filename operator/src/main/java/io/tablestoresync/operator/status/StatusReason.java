package io.tablestoresync.operator.status;

import com.google.common.base.Ascii;
import com.google.common.base.Enums;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;

/** The reason code and the message that explain a resource's phase. */
public record StatusReason(Reason reason, String message) {
    public static final StatusReason SUSPENDED =
            new StatusReason(Reason.Suspended, "Set spec.suspend to false to resume.");

    private static final int MAX_MESSAGE_LENGTH = 4096;

    public StatusReason {
        // Messages quote the spec and cluster errors, whose length is unbounded.
        message = Ascii.truncate(message, MAX_MESSAGE_LENGTH, "...");
    }

    /** Maps a {@code code} that this release does not define to Unknown, and preserves it in the message. */
    public static StatusReason parse(String code, String message) {
        return Enums.getIfPresent(Reason.class, code)
                .toJavaUtil()
                .map(reason -> new StatusReason(reason, message))
                .orElseGet(() -> new StatusReason(Reason.Unknown, code + ": " + message));
    }

    public static StatusReason of(Report report) {
        return new StatusReason(report.reason(), report.message());
    }

    public Report toReport(Phase phase) {
        return Report.create(phase, reason, message);
    }
}
