package io.tablestoresync.api.resource;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Retention;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record SyncScheduleStatus(
        @JsonPropertyDescription("Generation of the spec that this status describes.")
        long observedGeneration,

        @JsonPropertyDescription(
                "Phase of the active run, or else of the last result. Failed persists until a run succeeds.")
        @Nullable
        Phase phase,

        @JsonPropertyDescription("Reason code of the phase.") @Nullable
        String reason,

        @JsonPropertyDescription("Human-readable description of the phase.") @Nullable
        String message,

        @JsonPropertyDescription("Every change written before this time has been copied.") @Nullable
        String syncedThrough,

        @JsonPropertyDescription("The next scheduled time, unless the schedule is suspended or blocked.") @Nullable
        String nextRunTime,

        @JsonPropertyDescription(
                "The oldest scheduled time that no successful run has covered, unless the schedule is suspended or blocked.")
        @Nullable
        String owedRunTime,

        @JsonPropertyDescription("When the latest successful run ended.") @Nullable
        String lastSuccessTime,

        @JsonPropertyDescription("The run that finished last. A Skipped run replaces only another Skipped run.")
        @Nullable
        ScheduledRun lastResult,

        @JsonPropertyDescription("The last 10 runs, newest first.") @Nullable
        List<ScheduledRun> runs,

        @JsonPropertyDescription("Determines when the stored stream offset expires.") @Nullable
        Retention retention,

        @JsonPropertyDescription("The CronJob that starts the runs.") @Nullable
        String cronJobName,

        @JsonPropertyDescription("Name of the active run's Job.") @Nullable
        String jobName,

        @JsonPropertyDescription("Hash of the fields that define the copy. Not a stable interface.") @Nullable
        String copy,

        @JsonPropertyDescription("No scheduled time up to this instant is pending. Not a stable interface.") @Nullable
        String coveredThrough,

        @JsonPropertyDescription("The latest value of the annotation tablestoresync.io/run-now that has started a Job.")
        @Nullable
        String runNow,

        @JsonPropertyDescription("The ConfigMaps from which runs read the spec. Not a stable interface.") @Nullable
        List<Request> requests,

        @JsonPropertyDescription(
                "Ready is always present; Reconciling, Stalled and RetentionLow only while they are true.")
        @Nullable
        List<Condition> conditions)
        implements ResourceStatus {

    static final SyncScheduleStatus INITIAL = new SyncScheduleStatus(
            -1, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null);

    @Override
    public @Nullable String completionTime() {
        return lastResult == null ? null : lastResult.completionTime();
    }

    public record Request(
            @JsonPropertyDescription("Name of the ConfigMap.")
            String name,

            @JsonPropertyDescription("When the CronJob stopped referencing it.") @Nullable
            String retiredTime) {}
}
