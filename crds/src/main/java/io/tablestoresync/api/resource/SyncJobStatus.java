package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Retention;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.TableCounts;
import io.tablestoresync.api.status.TableStatus;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.api.status.Window;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

public record SyncJobStatus(
        @JsonPropertyDescription("Generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription("Phase of the run.") @Nullable
        Phase phase,

        @JsonPropertyDescription("Reason code of the phase.") @Nullable
        String reason,

        @JsonPropertyDescription("Human-readable description of the phase.") @Nullable
        String message,

        @JsonPropertyDescription("Row counts, summed over all workers.") @Nullable
        RowCounts rows,

        @JsonPropertyDescription("Percentage of the work completed, such as 42%.") @Nullable
        String progress,

        @JsonPropertyDescription("Recent throughput, while the run is in progress.") @Nullable
        Long rowsPerSecond,

        @JsonPropertyDescription("Replication lag, such as 1s, while changes are replicated.") @Nullable
        String lag,

        @JsonPropertyDescription("Range of write times that the run covers.") @Nullable
        Window window,

        @JsonPropertyDescription("Parameter values of the run.") @Nullable
        Map<String, String> parameters,

        @JsonPropertyDescription("Once the run has succeeded, the write time up to which it copied.") @Nullable
        String syncedThrough,

        @JsonPropertyDescription("Determines when the stored stream offset expires.") @Nullable
        Retention retention,

        @JsonPropertyDescription("Result of comparing source and target.") @Nullable
        Verification verification,

        @JsonPropertyDescription("Up to 50 tables of the run, those with errors first.") @Nullable
        List<TableStatus> tables,

        @JsonPropertyDescription("Number of tables of source.tables in each phase.") @Nullable
        TableCounts tableCounts,

        @JsonPropertyDescription("When the run started, by Tablestore's clock.") @Nullable
        String startTime,

        @JsonPropertyDescription("When the run ended, by Tablestore's clock.") @Nullable
        String completionTime,

        @JsonPropertyDescription("Name of the run's Job.") @Nullable
        String jobName,

        @JsonPropertyDescription("Values of the kubectl get columns.") @Nullable
        Summary summary,

        @JsonPropertyDescription("The operator's internal record of the run. Not a stable interface.") @Nullable
        RunRecord run,

        @JsonPropertyDescription(
                "Ready is always present; Reconciling, Stalled, Complete, Failed, Finished and RetentionLow"
                        + " only while they are true.")
        @Nullable
        List<Condition> conditions)
        implements ResourceStatus {

    static final SyncJobStatus INITIAL = new SyncJobStatus(
            -1, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
            null, null, null);

    public record Summary(
            @JsonPropertyDescription("spec.mode, or its default.")
            String mode,

            @JsonPropertyDescription("Source DataSource and table.")
            String source,

            @JsonPropertyDescription("Target DataSource and table.")
            String target,

            @JsonPropertyDescription("Rows read, such as 8.4M.") @Nullable
            String rows,

            @JsonPropertyDescription("Rows per second, such as 310k/s.") @Nullable
            String rate) {}
}
