package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.EventLog;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionException;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;

/** Runs a {@link JobExecutor}, logs its progress, and converts whatever ends it to a report. */
public final class JobRunner {
    private static final Duration PROGRESS_LOG_INTERVAL = Duration.ofSeconds(10);

    private final CancellationToken cancellation = new CancellationToken();
    private final JobExecutor executor;
    private final WorkerContext context;
    private volatile @Nullable Report result;

    public JobRunner(JobExecutor executor, WorkerContext context) {
        this.executor = executor;
        this.context = context;
    }

    /** The report of an executor that ended with {@code error}. */
    public static Report toReport(Report lastProgress, Throwable error) {
        if (error instanceof CompletionException && error.getCause() != null) {
            return toReport(lastProgress, error.getCause());
        }
        if (error instanceof CancellationException) {
            return lastProgress.withState(Phase.SUSPENDED, Reason.Stopped, "The progress so far is saved.");
        }
        RunFailure failure = FailurePolicy.toFailure(error);
        return lastProgress.withState(Phase.FAILED, failure.getReason(), requireNonNull(failure.getMessage()));
    }

    public Report run() {
        RepeatingTask progressLog = context.scheduler().createControlTask(this::logProgress);
        progressLog.signalAfter(PROGRESS_LOG_INTERVAL);
        Report report;
        try {
            report = executor.execute(cancellation);
        } catch (RuntimeException e) {
            report = toReport(executor.getProgress(), e);
        }
        result = report;
        progressLog.signal();

        return report;
    }

    public Report getProgress() {
        Report last = result;
        if (last != null) {
            return last;
        }
        Report progress = executor.getProgress();
        return context.retries()
                .findPersistentError()
                .filter(error -> progress.reason() != Reason.TableFailed)
                .map(error -> progress.withState(progress.phase(), Reason.Retrying, "Retrying: " + error.getMessage()))
                .orElse(progress);
    }

    public void stop() {
        cancellation.cancel();
    }

    public static void logReport(EventLog log, String event, Report report) {
        RowCounts rows = requireNonNullElse(report.rows(), RowCounts.NONE);
        log.atLevel(report.phase() == Phase.FAILED ? Level.WARN : Level.INFO, event)
                .addKeyValue("phase", report.phase())
                .addKeyValue("rowsRead", rows.read())
                .addKeyValue("rowsWritten", rows.written())
                .addKeyValue("rowsRejected", rows.rejected())
                .addKeyValue("progress", report.progress())
                .addKeyValue(
                        "lagSeconds",
                        report.stream() == null ? null : report.stream().lagSeconds())
                .log("{}: {}", report.reason(), report.message());
    }

    private Optional<Duration> logProgress() {
        if (result != null) {
            return RepeatingTask.DONE;
        }
        logReport(context.log(), "progress", getProgress());
        return Optional.of(PROGRESS_LOG_INTERVAL);
    }
}
