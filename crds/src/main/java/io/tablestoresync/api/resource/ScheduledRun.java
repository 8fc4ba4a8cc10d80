package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.api.status.Window;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** One Job of a SyncSchedule, which covers every pending scheduled time. */
public record ScheduledRun(
        @JsonPropertyDescription("Name of the run's Job.") String jobName,

        @JsonPropertyDescription("Phase of the run.") Phase phase,

        @JsonPropertyDescription("Reason code of the phase.")
        String reason,

        @JsonPropertyDescription("Human-readable description of the phase.")
        String message,

        @JsonPropertyDescription("When the Job was created.")
        String startTime,

        @JsonPropertyDescription("When the run ended.") @Nullable
        String completionTime,

        @JsonPropertyDescription("Row counts, summed over all workers.") @Nullable
        RowCounts rows,

        @JsonPropertyDescription("Percentage of the work completed, such as 42%.") @Nullable
        String progress,

        @JsonPropertyDescription("Result of comparing source and target.") @Nullable
        Verification verification,

        @JsonPropertyDescription("Range of write times that the run covers.") @Nullable
        Window window,

        @JsonPropertyDescription("Parameter values for the run's latest scheduled time.") @Nullable
        Map<String, String> parameters,

        @JsonPropertyDescription(
                "Up to 50 tables, those with errors first. Omitted once the run has finished and a later run is listed.")
        @Nullable
        List<TableStatus> tables,

        @JsonPropertyDescription("Number of tables of source.tables in each phase.") @Nullable
        TableCounts tableCounts) {

    public ScheduledRun withoutTables() {
        return new ScheduledRun(
                jobName,
                phase,
                reason,
                message,
                startTime,
                completionTime,
                rows,
                progress,
                verification,
                window,
                parameters,
                null,
                tableCounts);
    }

    public boolean hasFinished() {
        return completionTime != null;
    }
}
