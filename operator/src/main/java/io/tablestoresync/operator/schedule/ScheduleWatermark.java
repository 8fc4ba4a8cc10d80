package io.tablestoresync.operator.schedule;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Retention;
import io.tablestoresync.api.status.StreamStatus;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * The progress of all runs with one copy hash.
 *
 * @param copyHash the copy hash; null until the schedule is first unblocked
 * @param coveredThrough no scheduled time up to this instant is pending
 */
record ScheduleWatermark(
        @Nullable String copyHash,
        @Nullable String syncedThrough,
        @Nullable Retention retention,
        @Nullable String coveredThrough,
        @Nullable String lastSuccessTime) {

    static ScheduleWatermark of(SyncScheduleStatus status) {
        return new ScheduleWatermark(
                status.copy(),
                status.syncedThrough(),
                status.retention(),
                status.coveredThrough(),
                status.lastSuccessTime());
    }

    boolean hasCopyHash(String hash) {
        return hash.equals(copyHash);
    }

    /** Resets the watermark if {@code hash} differs, because offsets apply to one copy hash only. */
    ScheduleWatermark withCopyHash(String hash, Instant now) {
        if (copyHash != null && !hasCopyHash(hash)) {
            return new ScheduleWatermark(hash, null, null, now.toString(), lastSuccessTime);
        }
        String covered = requireNonNullElse(coveredThrough, now.toString());
        return new ScheduleWatermark(hash, syncedThrough, retention, covered, lastSuccessTime);
    }

    /** A run covers every scheduled time pending at its start. One that predates an edit may have another hash. */
    ScheduleWatermark withRun(ObservedRun run) {
        if (copyHash != null && !copyHash.equals(run.copyHash())) {
            return this;
        }
        Report report = run.report();
        Optional<StreamStatus> stream = Optional.ofNullable(report.stream());
        boolean covers = report.phase().isDone() && report.reason() != Reason.TakenOver;
        return new ScheduleWatermark(
                copyHash,
                stream.map(StreamStatus::syncedThrough).orElse(syncedThrough),
                stream.map(Retention::of).orElse(retention),
                covers ? getLaterTime(coveredThrough, run.startTime()) : coveredThrough,
                report.phase() == Phase.SUCCEEDED
                        ? getLaterTime(lastSuccessTime, String.valueOf(run.endTime()))
                        : lastSuccessTime);
    }

    private static String getLaterTime(@Nullable String previous, String time) {
        return previous != null && Instant.parse(previous).isAfter(Instant.parse(time)) ? previous : time;
    }
}
