package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StateMutation;
import io.tablestoresync.worker.engine.state.UnitRecord;
import io.tablestoresync.worker.engine.state.WorkUnit;
import io.tablestoresync.worker.engine.task.TaskContext;
import io.tablestoresync.worker.engine.task.TaskDispatcher;
import io.tablestoresync.worker.engine.task.TokenRejectedException;
import io.tablestoresync.worker.engine.task.UnitTask;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.event.Level;
import org.slf4j.spi.LoggingEventBuilder;

/**
 * The tasks of the units that this worker leases. A task starts and continues only if a read of the state shows the
 * lease. So a state write of unknown outcome needs no special handling, and a lost lease stops its task.
 */
final class TaskManager {
    private final Map<WorkUnit, UnitTask> tasks = new ConcurrentHashMap<>();
    private final String workerId;
    private final WorkerContext context;
    private final TaskDispatcher dispatcher;
    private final Duration retryInterval;
    private final UnitTask.Coordinator coordinator;
    private @Nullable Deadline drainDeadline;
    private @Nullable Deadline abortDeadline;

    TaskManager(String workerId, TaskContext taskContext, WorkerContext context, UnitTask.Coordinator coordinator) {
        this.workerId = workerId;
        this.context = context;
        this.coordinator = coordinator;
        dispatcher = new TaskDispatcher(taskContext);
        retryInterval = taskContext.job().settings().retryInterval();
    }

    /** Units whose tasks are running, or have ended and are yet to be released. */
    Set<WorkUnit> listHeld() {
        return Set.copyOf(tasks.keySet());
    }

    Set<WorkUnit> listFinished() {
        return tasks.values().stream()
                .filter(TaskManager::isDone)
                .map(UnitTask::unit)
                .collect(Collectors.toSet());
    }

    /** Lets the unit's writes complete. Its task then ends, and the next poll releases it. */
    void drain(WorkUnit unit) {
        UnitTask task = requireNonNull(tasks.get(unit));
        task.cancellation().drain();
        task.signal();
    }

    /** Finished splits are saved together while most tasks are busy. A shard is saved at once, for its children. */
    boolean needsPoll(Stage stage) {
        List<UnitTask> ended =
                tasks.values().stream().filter(UnitTask::hasEnded).toList();
        return !ended.isEmpty()
                && (stage == Stage.REPLICATE
                        || 4 * ended.size() >= tasks.size()
                        || !ended.stream().allMatch(TaskManager::isDone));
    }

    /** An error that another attempt would not fix. */
    Optional<Throwable> findFatalError() {
        return tasks.values().stream()
                .flatMap(task -> Stream.ofNullable(task.cancellation().getFailure()))
                .filter(error -> !FailurePolicy.isRetryable(error))
                .findFirst();
    }

    /** Each unit from its task if this worker has one, or else as its holder last saved it. */
    List<UnitView> listUnits(RunView view) {
        Instant now = context.now();
        Duration lease = context.computeLease();
        Instant oldestFresh = now.minus(context.timing().checkpointInterval().multipliedBy(3));
        return view.units().stream()
                .map(unit -> {
                    UnitTask task = tasks.get(unit);
                    if (task != null && task.step() == view.run().step().number()) {
                        return new UnitView(unit, task.getProgress().checkpoint(), task.getCounters(), now);
                    }
                    UnitRecord record = view.getRecord(unit);
                    Instant savedAt = Comparators.min(now, record.leaseUntil().minus(lease));
                    boolean fresh = record.isLeasedAt(now) && savedAt.isAfter(oldestFresh);
                    return new UnitView(
                            unit, record.checkpoint(), record.checkpoint().counters(), fresh ? savedAt : now);
                })
                .toList();
    }

    /** Saves every checkpoint, renewing the leases of running tasks and releasing the others. */
    List<StateMutation> createCheckpoints(RunView view) {
        Instant now = context.now();
        return tasks.values().stream()
                .map(task -> createCheckpoint(view, task, now))
                .toList();
    }

    /** Starts or extends a task for each lease in {@code view}. None runs past {@code writeDeadline}. */
    void startOrExtend(RunView view, @Nullable Deadline writeDeadline) {
        for (WorkUnit unit : view.units()) {
            UnitRecord record = view.getRecord(unit);
            if (workerId.equals(record.holder())) {
                Deadline leaseDeadline = view.time()
                        .toDeadline(record.leaseUntil())
                        .minus(context.timing().leaseMargin());
                UnitTask task = tasks.computeIfAbsent(unit, key -> createTask(view.run(), unit, record));
                task.cancellation().expireAt(writeDeadline == null ? leaseDeadline : leaseDeadline.min(writeDeadline));
                task.signal();
            }
        }
    }

    /** Cancels and removes the tasks whose leases {@code view} does not show. */
    void cancelLost(RunView view) {
        for (UnitTask task : List.copyOf(tasks.values())) {
            if (task.step() != view.run().step().number()
                    || !workerId.equals(view.getRecord(task.unit()).holder())) {
                boolean released =
                        isDone(task) || (task.hasEnded() && !task.cancellation().hasExpired());
                if (!released && view.run().result() == null) {
                    logUnit(Level.WARN, "lease-lost", task.unit())
                            .log("Lost the lease. Work resumes from the checkpoint.");
                }
                task.cancellation().cancel();
                task.signal();
                tasks.remove(task.unit());
            }
        }
    }

    /**
     * Stops all tasks without blocking. Call it again after the returned delay, or when a task ends, until the result
     * is empty. Requests get time to complete, because the outcome of an aborted one is unknown.
     */
    Optional<Duration> stopAll() {
        if (drainDeadline == null) {
            drainDeadline = Deadline.after(context.timing().checkpointInterval());
            tasks.keySet().forEach(this::drain);
        }
        if (tasks.values().stream().allMatch(UnitTask::hasEnded)) {
            return RepeatingTask.DONE;
        }
        if (!drainDeadline.hasPassed()) {
            return Optional.of(drainDeadline.getRemaining());
        }
        if (abortDeadline == null) {
            abortDeadline = Deadline.after(context.timing().stateTimeout());
            tasks.values().forEach(task -> task.cancellation().cancel());
        }
        return abortDeadline.hasPassed() ? RepeatingTask.DONE : Optional.of(abortDeadline.getRemaining());
    }

    private UnitTask createTask(RunRecord run, WorkUnit unit, UnitRecord claimed) {
        // A step has up to hundreds of splits, so only their takeovers are logged by default.
        boolean notable = claimed.claimCount() > 1 || (run.stage() == Stage.REPLICATE && unit.hasRows());
        logUnit(notable ? Level.INFO : Level.DEBUG, "lease-acquired", unit)
                .addKeyValue("claims", claimed.claimCount())
                .addKeyValue("rowsRead", claimed.checkpoint().counters().rows().read())
                .log("Acquired the lease.");
        long step = run.step().number();
        return new UnitTask(
                step, unit, claimed, coordinator, context.scheduler(), task -> dispatcher.createWork(run, task));
    }

    private StateMutation createCheckpoint(RunView view, UnitTask task, Instant now) {
        // Read first, so that the checkpoint of an ended task is its last.
        boolean ended = task.hasEnded();
        UnitTask.TaskProgress progress = task.getProgress();
        Checkpoint checkpoint = progress.checkpoint();
        UnitRecord stored = view.getRecord(task.unit());
        Instant leaseUntil = now.plus(context.computeLease());
        UnitRecord next = ended || checkpoint.done()
                ? release(stored, checkpoint, task, now)
                : stored.withCheckpoint(workerId, leaseUntil, checkpoint, task.getLateWriteDeadline());
        return context.stateWithoutRetries().createUnitUpdate(view, task.unit(), next, progress.detail());
    }

    private UnitRecord release(UnitRecord stored, Checkpoint checkpoint, UnitTask task, Instant now) {
        UnitRecord released = stored.withCheckpoint(null, now, checkpoint, task.getLateWriteDeadline());
        Throwable error = task.cancellation().getFailure();
        if (error == null || !FailurePolicy.isRetryable(error)) {
            return released;
        }

        String message = requireNonNull(error.getMessage());
        logUnit(Level.WARN, "attempt-failed", task.unit()).log("The attempt failed. {}", message);
        if (error instanceof TokenRejectedException && !checkpoint.done()) {
            return (task.hasOnlyRepeatedWork() ? released.withFailure(message, now) : released).restart();
        }
        return released.withFailure(message, now.plus(retryInterval));
    }

    private LoggingEventBuilder logUnit(Level level, String event, WorkUnit unit) {
        return context.log().atLevel(level, event).addKeyValue("unit", unit.id());
    }

    private static boolean isDone(UnitTask task) {
        return task.getProgress().checkpoint().done();
    }
}
