package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Throwables;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.task.RetentionChangedException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A worker's part in the runs of one table: the run of a SyncJob, or those of a schedule's invocation. It holds no
 * thread while a {@link RunCoordinator} works.
 */
public final class TableExecutor implements JobExecutor {
    /** The coordinator signals its end, so this only bounds the timer. */
    private static final Optional<Duration> UNTIL_SIGNAL = Optional.of(Duration.ofHours(1));

    private final CancellationToken cancellation = new CancellationToken();
    private final CompletableFuture<Report> result = new CompletableFuture<>();
    private final TableRequest table;
    private final WorkerContext context;
    private final RepeatingTask loop;
    private volatile @Nullable RunCoordinator activeRun;
    private volatile Supplier<Report> progress = () -> STARTING;

    public TableExecutor(TableRequest table, WorkerContext context) {
        this.table = table;
        this.context = context;
        this.loop = context.scheduler().createTask(this::runStep);
    }

    public CompletableFuture<Report> start() {
        loop.signal();
        return result;
    }

    /** Makes the result complete with a {@link CancellationException}, once the checkpoints are saved. */
    public void stop() {
        cancellation.cancel();
        loop.signal();
        Optional.ofNullable(activeRun).ifPresent(RunCoordinator::signal);
    }

    @Override
    public Report execute(CancellationToken jobCancellation) {
        try {
            return jobCancellation.runAbortable(this::stop, () -> start().join());
        } catch (CompletionException e) {
            Throwables.throwIfUnchecked(requireNonNull(e.getCause()));
            throw e;
        }
    }

    @Override
    public Report getProgress() {
        return progress.get();
    }

    public TableActivity getActivity() {
        RunCoordinator run = activeRun;
        return run == null ? TableActivity.STARTING : run.getActivity();
    }

    private Optional<Duration> runStep() {
        try {
            RunCoordinator run = activeRun;
            if (run == null) {
                return startNextRun();
            }
            return run.getResult().isDone() ? handleEnd(run) : UNTIL_SIGNAL;
        } catch (RuntimeException | Error e) {
            result.completeExceptionally(e);
            return RepeatingTask.DONE;
        }
    }

    private Optional<Duration> startNextRun() {
        cancellation.throwIfCancelled();
        RunView view = context.state().readView(true, cancellation).orElse(null);
        var decision = new RunScheduler(table, context.timing(), context.now(), false).decideNext(view);
        if (decision instanceof RunScheduler.Done done) {
            return complete(done.report());
        }
        if (!(decision instanceof RunScheduler.Run next)) {
            progress = () -> RunReportBuilder.buildWaiting(table.request());
            return Optional.of(context.timing().checkpointInterval());
        }

        ScheduledRun scheduled = next.scheduled();
        ResolvedJob job = table.resolve(scheduled.scheduledAt());
        WorkerContext runContext = context.forCopy(job.copy());
        RunInitializer initializer = new RunInitializer(table, job, scheduled, runContext, cancellation);
        Optional<Report> confirmed = scheduled.action() == ResumePolicy.Action.CONFIRM
                ? initializer.confirmResult(requireNonNull(view).run())
                : Optional.empty();
        if (confirmed.isPresent()) {
            return complete(confirmed.get());
        }
        initializer
                .initialize(view)
                .map(run -> new RunCoordinator(run, scheduled.owner(), runContext, cancellation))
                .ifPresent(this::startCoordinator);
        return RepeatingTask.AGAIN;
    }

    private void startCoordinator(RunCoordinator coordinator) {
        progress = coordinator::getProgress;
        // Set before the first step, so that either that step sees a cancellation, or stop signals it.
        activeRun = coordinator;
        coordinator.start();
        var unused = coordinator.getResult().whenComplete((report, error) -> loop.signal());
    }

    /** A schedule may have another run, or have advanced without this worker. Altered tables are inspected again. */
    private Optional<Duration> handleEnd(RunCoordinator run) {
        try {
            Report report = run.getResult().join();
            if (!table.isSchedule() || report.phase() != Phase.SUCCEEDED) {
                return complete(report);
            }
        } catch (CompletionException e) {
            boolean superseded = e.getCause() instanceof RunFailure failure && failure.getReason() == Reason.Superseded;
            if (!(e.getCause() instanceof RetentionChangedException) && !(table.isSchedule() && superseded)) {
                throw e;
            }
        }
        activeRun = null;
        return RepeatingTask.AGAIN;
    }

    private Optional<Duration> complete(Report report) {
        result.complete(report);
        return RepeatingTask.DONE;
    }
}
