package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.worker.engine.state.TableSet;
import java.time.Duration;
import java.util.List;
import java.util.Optional;

/** The report of one table of many. */
public record TableReport(String source, String target, Report report) {
    private static final int MAX_MESSAGE_LENGTH = 400;

    /** In the order in which a status lists tables. */
    enum Priority {
        FAILED,
        NEEDS_ATTENTION,
        BEHIND,
        HAS_NOTES,
        NORMAL
    }

    /** What the job record says about a table overrides the report of its run. */
    public static TableReport of(TableSet.Entry entry, Report runReport) {
        TableSet.Rejection rejection = entry.rejection();
        Report report = runReport;
        if (entry.droppedAt() != null && runReport.phase() != Phase.SUCCEEDED) {
            String message = "The source no longer has this table. Its target is unchanged.";
            report = runReport.withState(Phase.SKIPPED, Reason.TableDropped, message);
        } else if (rejection != null) {
            report = Report.create(Phase.FAILED, rejection.reason(), rejection.message());
        }
        return new TableReport(entry.table(), entry.target(), report);
    }

    public TableStatus toStatus() {
        TableStatus detail = getDetail();
        boolean succeeded = report.phase() == Phase.SUCCEEDED || report.phase() == Phase.PLANNED;
        return new TableStatus(
                source,
                detail.target(),
                report.phase(),
                succeeded ? null : report.reason().name(),
                hasFailed() || isBlocked() ? Ascii.truncate(report.message(), MAX_MESSAGE_LENGTH, "...") : null,
                getRows().read(),
                getRows().rejected(),
                findLag().map(Durations::format).orElse(null),
                detail.created(),
                detail.replaced(),
                detail.series(),
                detail.notes(),
                detail.plan());
    }

    boolean hasFailed() {
        return report.phase() == Phase.FAILED;
    }

    boolean isDropped() {
        return report.reason() == Reason.TableDropped;
    }

    RowCounts getRows() {
        return requireNonNullElse(report.rows(), RowCounts.NONE);
    }

    Optional<Duration> findLag() {
        return Optional.ofNullable(report.stream())
                .filter(stream -> report.phase() == Phase.RUNNING)
                .map(StreamStatus::lagSeconds)
                .map(Duration::ofSeconds);
    }

    Priority getPriority() {
        if (hasFailed()) {
            return Priority.FAILED;
        }
        if (isDropped() || isBlocked() || getRows().rejected() > 0) {
            return Priority.NEEDS_ATTENTION;
        }
        if (report.phase() == Phase.RUNNING && report.reason() != Reason.CaughtUp) {
            return Priority.BEHIND;
        }
        return getDetail().notes().isEmpty() ? Priority.NORMAL : Priority.HAS_NOTES;
    }

    private boolean isBlocked() {
        return report.reason() == Reason.TargetBusy || report.reason() == Reason.Retrying;
    }

    private TableStatus getDetail() {
        List<TableStatus> tables = report.tables();
        return tables == null || tables.isEmpty()
                ? TableStatus.of(source, target, false, false, 0, List.of())
                : tables.get(0);
    }
}
