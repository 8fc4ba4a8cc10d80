package io.tablestoresync.worker.engine.job;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.run.JobExecutor;
import io.tablestoresync.worker.engine.run.JobRunner;
import io.tablestoresync.worker.engine.run.TableActivity;
import io.tablestoresync.worker.engine.run.TableExecutor;
import io.tablestoresync.worker.engine.state.TableSet;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** One table of a job in this worker: queued, running or ended. */
final class TableRunHandle {
    private static final Report QUEUED = Report.create(Phase.PENDING, Reason.Queued, "Waiting for other tables.");

    private volatile TableSet.Entry entry;
    private volatile @Nullable TableExecutor executor;

    /** During a retry, the failure of the previous attempt. */
    private volatile @Nullable Report result;

    private @Nullable CompletableFuture<Report> pendingResult;
    private boolean queued = true;

    TableRunHandle(TableSet.Entry entry) {
        this.entry = entry;
    }

    TableSet.Entry getEntry() {
        return entry;
    }

    /** A table that has become runnable again is queued. */
    void update(TableSet.Entry next) {
        queued |= !isActive() && !entry.isRunnable() && next.isRunnable();
        entry = next;
    }

    /** A failure before anything was stored, such as a missing stream, may have been fixed since. */
    void requeueIfNeverStarted() {
        Report last = result;
        queued |= !isActive() && last != null && last.phase() == Phase.FAILED && last.startTime() == null;
    }

    boolean isRetry() {
        return result != null;
    }

    boolean isQueued() {
        return queued && entry.isRunnable();
    }

    boolean isActive() {
        return pendingResult != null;
    }

    void start(TableExecutor started, Runnable onEnd) {
        queued = false;
        executor = started;
        pendingResult = started.start().exceptionally(error -> JobRunner.toReport(started.getProgress(), error));
        var unused = pendingResult.whenComplete((report, error) -> onEnd.run());
    }

    /** The executor's result, if it has one. The table appears to be running until {@link #end}. */
    Optional<Report> pollResult() {
        return Optional.ofNullable(pendingResult)
                .filter(CompletableFuture::isDone)
                .map(CompletableFuture::join);
    }

    void end(Report report) {
        queued = false;
        result = report;
        executor = null;
        pendingResult = null;
    }

    void stop() {
        Optional.ofNullable(executor).ifPresent(TableExecutor::stop);
    }

    void awaitEnd() {
        if (pendingResult != null) {
            end(pendingResult.join());
        }
    }

    /** For an active table. */
    TableActivity getActivity() {
        return requireNonNull(executor).getActivity();
    }

    TableReport getReport() {
        TableExecutor current = executor;
        Report progress = current == null ? QUEUED : current.getProgress();
        boolean started = current != null && !progress.equals(JobExecutor.STARTING);
        return TableReport.of(entry, started ? progress : requireNonNullElse(result, progress));
    }
}
