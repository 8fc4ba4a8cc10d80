package io.tablestoresync.api.pod;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyOrder;
import io.tablestoresync.api.status.Percent;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.api.status.Verification;
import java.util.List;
import java.util.Map;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A worker's view of the whole run, aggregated over all pods. It never contains row values or credentials. Its fields
 * are copied to the status of the SyncJob or SyncSchedule. The JSON has the fields of bounded size first, because the
 * kubelet may keep only a prefix.
 *
 * @param phase Pending until the worker has joined the run and while it waits for the target; Suspended after SIGTERM
 * @param startTime RFC 3339, by the service's clock, like {@code completionTime}
 * @param parameters the resolved values for this run
 * @param stream null unless the run reads a stream
 * @param tableCounts null unless the job has {@code source.tables}; then {@code tables} may be a subset, errors first
 */
@JsonPropertyOrder({
    "phase",
    "reason",
    "rows",
    "verification",
    "stream",
    "tableCounts",
    "startTime",
    "completionTime",
    "progress",
    "rowsPerSecond",
    "message",
    "parameters",
    "tables"
})
public record Report(
        @JsonProperty("phase") Phase phase,
        @JsonProperty("reason") Reason reason,
        @JsonProperty("message") String message,
        @JsonProperty("rows") @Nullable RowCounts rows,
        @JsonProperty("progress") @Nullable Percent progress,
        @JsonProperty("rowsPerSecond") @Nullable Long rowsPerSecond,
        @JsonProperty("verification") @Nullable Verification verification,
        @JsonProperty("tables") @Nullable List<TableStatus> tables,
        @JsonProperty("startTime") @Nullable String startTime,
        @JsonProperty("completionTime") @Nullable String completionTime,
        @JsonProperty("parameters") @Nullable Map<String, String> parameters,
        @JsonProperty("stream") @Nullable StreamStatus stream,
        @JsonProperty("tableCounts") @Nullable TableCounts tableCounts) {

    public static Report create(Phase phase, Reason reason, String message) {
        return new Report(phase, reason, message, null, null, null, null, null, null, null, null, null, null);
    }

    public Report withState(Phase phase, Reason reason, String message) {
        return copyWith(phase, reason, message, null, tables);
    }

    /** Unlike {@link #withState}, preserves {@code rowsPerSecond}. */
    public Report withReason(Reason reason, String message) {
        return copyWith(phase, reason, message, rowsPerSecond, tables);
    }

    /** Removes detail until {@code sizeFunction} returns at most {@code maxSize}. The counts are always preserved. */
    public Report truncateToFit(int maxSize, ToIntFunction<Report> sizeFunction) {
        Report report = this;
        while (sizeFunction.applyAsInt(report) > maxSize && ReportTruncator.canTruncate(report)) {
            report = ReportTruncator.truncateOnce(report);
        }
        return report;
    }

    Report withMessageAndTables(String message, @Nullable List<TableStatus> tables) {
        return copyWith(phase, reason, message, rowsPerSecond, tables);
    }

    private Report copyWith(
            Phase phase,
            Reason reason,
            String message,
            @Nullable Long rowsPerSecond,
            @Nullable List<TableStatus> tables) {
        return new Report(
                phase,
                reason,
                message,
                rows,
                progress,
                rowsPerSecond,
                verification,
                tables,
                startTime,
                completionTime,
                parameters,
                stream,
                tableCounts);
    }
}
