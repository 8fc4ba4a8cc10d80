package io.tablestoresync.worker.app.cli;

import static java.time.temporal.ChronoUnit.SECONDS;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.status.CountFormat;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.TableStatus;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;

/** Formats the final report of a run as text. */
final class SummaryFormatter {
    private SummaryFormatter() {}

    static String formatOutcome(Report report) {
        String outcome = switch (report.phase()) {
            case SUCCEEDED -> "Succeeded";
            case FAILED -> "Failed (" + report.reason() + ")";
            default -> report.reason().name();
        };
        return outcome + ": " + report.message();
    }

    static List<String> formatSummary(Report report) {
        List<String> lines = new ArrayList<>(List.of(formatOutcome(report)));
        if (report.phase() == Phase.PLANNED) {
            lines.addAll(PlanFormatter.formatParametersAndWindow(report));
        }
        for (TableStatus table : requireNonNullElse(report.tables(), List.<TableStatus>of())) {
            if (table.plan() != null || table.message() != null || "TableDropped".equals(table.reason())) {
                lines.addAll(PlanFormatter.formatTable(table));
            } else {
                String prefix = report.tableCounts() == null ? "Note: " : "Note: " + table.source() + ": ";
                table.notes().forEach(note -> lines.add(prefix + note));
            }
        }
        return lines;
    }

    /** Empty if the run has read no rows. */
    static Optional<String> formatTotals(Report report) {
        RowCounts rows = report.rows();
        if (rows == null || rows.read() == 0) {
            return Optional.empty();
        }
        var line = new StringBuilder(
                String.format(Locale.ROOT, "Rows: %,d read, %,d written", rows.read(), rows.written()));
        appendIfNonZero(line, rows.filtered(), "filtered");
        appendIfNonZero(line, rows.rejected(), "rejected");
        appendIfNonZero(line, rows.expired(), "expired");
        appendIfNonZero(line, rows.kept(), "kept");
        if (report.startTime() != null && report.completionTime() != null) {
            long seconds = Instant.parse(report.startTime()).until(Instant.parse(report.completionTime()), SECONDS);
            line.append(seconds == 0 ? "" : " in " + Durations.format(Duration.ofSeconds(seconds)));
        }
        if (report.rowsPerSecond() != null) {
            line.append(" (" + CountFormat.abbreviate(report.rowsPerSecond()) + "/s)");
        }
        return Optional.of(line + ".");
    }

    private static void appendIfNonZero(StringBuilder line, long rowCount, String outcome) {
        line.append(rowCount == 0 ? "" : String.format(Locale.ROOT, ", %,d %s", rowCount, outcome));
    }
}
