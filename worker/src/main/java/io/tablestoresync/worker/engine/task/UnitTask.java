package io.tablestoresync.worker.engine.task;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import com.google.common.collect.Comparators;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.concurrent.Scheduler;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.state.UnitRecord;
import io.tablestoresync.worker.engine.state.WorkUnit;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * The execution of one leased unit. Its pages complete in any order, but the checkpoint passes a page only after all
 * earlier ones. It holds a thread only while a step runs.
 */
public final class UnitTask {
    /** {@code detail} is null until this task has one of its own to save. */
    public record TaskProgress(
            Checkpoint checkpoint, @Nullable String detail) {}

    /** The coordinator of the run, which alone writes its run row. */
    public interface Coordinator {
        RunView getView();

        /** The task has ended or rejected a row. */
        void signal();

        /** Completes once a conditional write of {@code run} and {@code plan} has been made, successful or not. */
        CompletableFuture<?> proposeShards(RunView expected, RunRecord run, SplitPlan plan);

        void recordLateWrite(Instant deadline);
    }

    private final long step;
    private final WorkUnit unit;
    private final UnitRecord claimed;
    private final Coordinator coordinator;
    private final RepeatingTask loop;
    private final CancellationToken cancellation = new CancellationToken();
    private final AtomicReference<UnitCounters> rejects;
    private final AtomicReference<Instant> lateWriteDeadline;
    private volatile TaskProgress progress;
    private volatile boolean ended;
    private CompletableFuture<?> pendingPages = CompletableFuture.completedFuture(null);

    /** {@code workFactory} is called in the first step, which the first {@link #signal} starts. */
    public UnitTask(
            long step,
            WorkUnit unit,
            UnitRecord claimed,
            Coordinator coordinator,
            Scheduler scheduler,
            Function<UnitTask, RepeatingTask.Step> workFactory) {
        this.step = step;
        this.unit = unit;
        this.claimed = claimed;
        this.coordinator = coordinator;
        UnitCounters counters = claimed.checkpoint().counters();
        progress = new TaskProgress(claimed.checkpoint(), null);
        rejects = new AtomicReference<>(countRejects(counters.rows().rejected(), counters.firstReject()));
        lateWriteDeadline = new AtomicReference<>(claimed.lateWriteDeadline());
        Supplier<RepeatingTask.Step> work = Suppliers.memoize(() -> workFactory.apply(this));
        loop = scheduler.createTask(() -> runStep(work));
    }

    public long step() {
        return step;
    }

    public WorkUnit unit() {
        return unit;
    }

    public CancellationToken cancellation() {
        return cancellation;
    }

    /** Whether nothing of it is running any more, including its writes. */
    public boolean hasEnded() {
        return ended;
    }

    public TaskProgress getProgress() {
        return progress;
    }

    public Instant getLateWriteDeadline() {
        return requireNonNull(lateWriteDeadline.get());
    }

    /** Whether it read its split from the start, and got no further than an earlier attempt. */
    public boolean hasOnlyRepeatedWork() {
        return getStart().token() == null
                && progress.checkpoint().progress() <= claimed.attempts().maxProgress();
    }

    /** The checkpoint's counters, plus the rows that were rejected beyond it. */
    public UnitCounters getCounters() {
        UnitCounters saved = progress.checkpoint().counters();
        UnitCounters all = requireNonNull(rejects.get());
        return saved.plus(countRejects(all.rows().rejected() - saved.rows().rejected(), all.firstReject()));
    }

    /** Call when the view has changed or the task has been cancelled. */
    public void signal() {
        loop.signal();
    }

    Coordinator coordinator() {
        return coordinator;
    }

    /** For {@link Stage#REPLICATE}: whether the {@link ShardEnumerator} has ended the step. */
    boolean isReplicationEnding() {
        return coordinator.getView().getRecord(WorkUnit.SINGLE).checkpoint().done();
    }

    Checkpoint getStart() {
        return claimed.checkpoint();
    }

    boolean wasClaimedBefore() {
        return claimed.claimCount() > 1;
    }

    void recordRejects(int rowCount, String example) {
        rejects.accumulateAndGet(countRejects(rowCount, example), UnitCounters::plus);
        coordinator.signal();
    }

    void recordLateWrite(Instant deadline) {
        lateWriteDeadline.accumulateAndGet(deadline, Comparators::max);
        coordinator.recordLateWrite(deadline);
    }

    /** Completes when the checkpoint has passed all pages added so far. */
    CompletableFuture<?> getPendingPages() {
        return pendingPages;
    }

    /** Once {@code work} and all earlier pages are complete, {@code advance} moves the checkpoint. */
    <T> void addPage(CompletableFuture<T> work, BiFunction<Checkpoint, T, TaskProgress> advance) {
        CompletableFuture<T> observed = work.whenComplete((outcome, error) -> {
            if (error != null) {
                cancellation.fail(error);
                signal();
            }
        });
        pendingPages = pendingPages.thenAcceptBoth(
                observed, (earlier, outcome) -> progress = advance.apply(progress.checkpoint(), outcome));
    }

    /** Waits for the pending pages first. */
    Checkpoint updateCheckpoint(UnaryOperator<Checkpoint> change) {
        pendingPages.join();
        progress = new TaskProgress(change.apply(progress.checkpoint()), progress.detail());
        return progress.checkpoint();
    }

    /** Marks the unit done. {@code result} is stored for the transition to the next step. */
    Optional<Duration> finish(@Nullable Object result) {
        pendingPages.join();
        progress = new TaskProgress(progress.checkpoint().markDone(), result == null ? null : Json.write(result));
        return RepeatingTask.DONE;
    }

    private Optional<Duration> runStep(Supplier<RepeatingTask.Step> work) {
        try {
            cancellation.throwIfCancelled();
            Optional<Duration> delay = work.get().run();
            if (delay.isPresent()) {
                return delay;
            }
        } catch (RuntimeException | Error e) {
            cancellation.fail(e);
        }
        var unused = pendingPages.whenComplete((outcome, error) -> {
            ended = true;
            coordinator.signal();
        });
        return RepeatingTask.DONE;
    }

    private static UnitCounters countRejects(long rowCount, @Nullable String example) {
        return new UnitCounters(UnitCounters.countRejected(rowCount), 0, 0, 0, 0, example, null);
    }
}
