package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.concurrent.Scheduler;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.task.TaskContext;
import io.tablestoresync.worker.engine.task.UnitTask;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Periodically checks that the tables are still those of the run, so that a long copy into a new table fails early. */
final class TableMonitor {
    private final CancellationToken cancellation = new CancellationToken();
    private final TaskContext context;
    private final UnitTask.Coordinator coordinator;
    private final RepeatingTask loop;
    private volatile @Nullable Throwable error;

    TableMonitor(TaskContext context, Scheduler scheduler, UnitTask.Coordinator coordinator) {
        this.context = context;
        this.coordinator = coordinator;
        this.loop = scheduler.createTask(this::runStep);
    }

    void start() {
        loop.signalAfter(context.timing().tableCheckInterval());
    }

    void stop() {
        cancellation.cancel();
        loop.signal();
    }

    Optional<Throwable> findError() {
        return Optional.ofNullable(error);
    }

    /** A stream or table that is gone may have been recreated, which is the more useful cause to report. */
    RunFailure refine(RunFailure failure, CancellationToken callerCancellation) {
        if (failure.getReason() == Reason.StreamLost || failure.getReason() == Reason.TableNotFound) {
            checkTables(callerCancellation);
            // An aborted check has not ruled that out, so the failure must not be stored.
            callerCancellation.throwIfCancelled();
        }
        return error instanceof RunFailure cause ? cause : failure;
    }

    private Optional<Duration> runStep() {
        if (!cancellation.isCancelled()) {
            checkTables(cancellation);
        }
        return cancellation.isCancelled() || error != null
                ? RepeatingTask.DONE
                : Optional.of(context.timing().tableCheckInterval());
    }

    private void checkTables(CancellationToken token) {
        RunView view = coordinator.getView();
        // During its setup, the run may itself be replacing the target.
        if (view.run().stage().isSetup()) {
            return;
        }
        try {
            TableDescriptor target = context.checkTablesUnchanged(view.run(), token);
            if (view.run().stage() == Stage.REPLICATE) {
                saveOffset(view, target, token);
            }
        } catch (ServiceException | CancellationException e) {
            // The tasks get the same errors, and the run checks again before it succeeds.
        } catch (RuntimeException e) {
            error = e;
            coordinator.signal();
        }
    }

    /** For a job that takes over under another name or spec. The tables were unchanged up to this offset. */
    private void saveOffset(RunView view, TableDescriptor target, CancellationToken token) {
        StreamWindow window = requireNonNull(view.run().window());
        SourceTime copiedThrough =
                window.computeWatermark(view.listShardCheckpoints()).time().min(window.end());
        SourceTime settledThrough = window.keepFrom()
                .max(copiedThrough.minus(context.job().settings().settleTime()));
        context.guard().advanceOffset(view.run(), target, copiedThrough, settledThrough, token);
    }
}
