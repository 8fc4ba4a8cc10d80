package io.tablestoresync.operator.schedule;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.ScheduledRun;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Retention;
import io.tablestoresync.operator.status.StatusBuilder;
import io.tablestoresync.operator.status.StatusReason;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An immutable builder of a SyncSchedule's status.
 *
 * @param runTimes null while the schedule is suspended or blocked
 */
record ScheduleStatusBuilder(
        Report report,
        RunHistory history,
        RequestConfigMaps requests,
        @Nullable String cronJobName,
        @Nullable String runNow,
        @Nullable RunTimes runTimes)
        implements StatusBuilder<SyncScheduleStatus> {

    /** The next scheduled time, and the oldest that no run has covered. */
    record RunTimes(Instant next, Instant oldestPending) {}

    @Override
    public boolean runsToCompletion() {
        return false;
    }

    /** A schedule is in its desired state both between runs and during a run. */
    @Override
    public boolean isSteady() {
        return report.reason() != Reason.WaitingForDependency;
    }

    @Override
    public Optional<Retention> findRetention() {
        return Optional.ofNullable(history.watermark().retention());
    }

    /** Used when the CronJob could not be written, so the next run time is cleared. */
    @Override
    public ScheduleStatusBuilder withState(Phase phase, StatusReason cause) {
        return new ScheduleStatusBuilder(cause.toReport(phase), history, requests, cronJobName, runNow, null);
    }

    @Override
    public SyncScheduleStatus toStatus(long generation, List<Condition> conditions) {
        ScheduleWatermark watermark = history.watermark();
        return new SyncScheduleStatus(
                generation,
                report.phase(),
                report.reason().name(),
                report.message(),
                watermark.syncedThrough(),
                runTimes == null ? null : runTimes.next().toString(),
                runTimes == null ? null : runTimes.oldestPending().toString(),
                watermark.lastSuccessTime(),
                history.lastResult(),
                history.runs(),
                watermark.retention(),
                cronJobName,
                history.findActiveRun().map(ScheduledRun::jobName).orElse(null),
                watermark.copyHash(),
                watermark.coveredThrough(),
                runNow,
                requests.entries(),
                conditions);
    }
}
