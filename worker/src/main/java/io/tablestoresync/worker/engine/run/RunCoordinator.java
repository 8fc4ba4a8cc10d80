package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Throwables;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RetentionOptions;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.Owner;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StateMutation;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.task.RetentionChangedException;
import io.tablestoresync.worker.engine.task.TaskContext;
import io.tablestoresync.worker.engine.task.UnitTask;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One worker's poll loop for one run. Each poll writes checkpoints and claims, reads the state back, and starts or
 * stops tasks to match. There is no leader: any worker that sees a step done stores the next with a conditional write.
 */
final class RunCoordinator implements UnitTask.Coordinator {
    private static final int MAX_FINAL_WRITE_ATTEMPTS = 3;

    private record ShardProposal(RunView expected, RunRecord run, SplitPlan plan, CompletableFuture<Boolean> written) {}

    /** State calls must outlive a cancellation, to save the last checkpoint. Their timeout bounds them. */
    private final CancellationToken stateCalls = new CancellationToken();

    private final CompletableFuture<Report> result = new CompletableFuture<>();
    private final AtomicReference<@Nullable ShardProposal> shardProposal = new AtomicReference<>();
    private final ResolvedJob job;
    private final Owner owner;
    private final WorkerContext context;
    private final CancellationToken cancellation;
    private final JobStateStore state;
    private final RepeatingTask loop;
    private final TaskManager tasks;
    private final LeaseManager leases;
    private final TableMonitor monitor;
    private final ProgressReporter reporter;
    private final StallDetector stallDetector;
    private final RetentionOptions retention;
    private volatile RunView view;
    private Deadline nextPoll = Deadline.now();
    private int idlePollCount;

    /** Null unless the last poll failed. */
    private RetryPolicy.@Nullable Backoff backoff;

    /** Set once the worker is leaving the run. It is called when the tasks have stopped. */
    private @Nullable Supplier<Report> finisher;

    RunCoordinator(RunInitializer.Initialized run, Owner owner, WorkerContext context, CancellationToken cancellation) {
        TaskContext taskContext = run.taskContext();
        this.job = taskContext.job();
        this.owner = owner;
        this.context = context;
        this.cancellation = cancellation;
        String workerId = UUID.randomUUID().toString();
        view = run.view();
        state = context.stateWithoutRetries();
        loop = context.scheduler().createControlTask(this::runStep);
        tasks = new TaskManager(workerId, taskContext, context, this);
        leases = new LeaseManager(workerId, owner, taskContext, context, view, tasks);
        monitor = new TableMonitor(taskContext, context.scheduler(), this);
        reporter = new ProgressReporter(job, context, tasks, leases);
        stallDetector = new StallDetector(job.settings(), context.timing(), System.nanoTime());
        retention = RetentionOptions.ofBoth(taskContext.admin().source(), taskContext.expectedTarget());
    }

    void start() {
        monitor.start();
        signal();
    }

    /** Completes when the run has ended, or exceptionally after a cancellation and a {@link #signal}. */
    CompletableFuture<Report> getResult() {
        return result;
    }

    Report getProgress() {
        return reporter.getProgress(view);
    }

    TableActivity getActivity() {
        return reporter.getActivity(view);
    }

    @Override
    public RunView getView() {
        return view;
    }

    @Override
    public void signal() {
        loop.signal();
    }

    @Override
    public CompletableFuture<?> proposeShards(RunView expected, RunRecord run, SplitPlan plan) {
        ShardProposal proposal = new ShardProposal(expected, run, plan, new CompletableFuture<>());
        shardProposal.set(proposal);
        signal();
        return proposal.written();
    }

    @Override
    public void recordLateWrite(Instant deadline) {
        leases.recordLateWrite(deadline);
    }

    private Optional<Duration> runStep() {
        if (finisher == null) {
            try {
                Optional<Duration> delay = pollIfDue();
                if (delay.isPresent()) {
                    return delay;
                }
            } catch (RuntimeException | Error e) {
                finisher = () -> {
                    throw e;
                };
            }
        }
        monitor.stop();
        Optional<Duration> delay = tasks.stopAll();
        if (delay.isEmpty()) {
            result.completeAsync(this::leaveRun, Runnable::run);
        }
        return delay;
    }

    /** Returns the delay until the next poll, or sets {@link #finisher}. */
    private Optional<Duration> pollIfDue() {
        cancellation.throwIfCancelled();
        if (view.run().result() != null) {
            finisher = () -> new RunReportBuilder(job).buildFinal(view.run());
            return RepeatingTask.DONE;
        }
        Optional<RunFailure> failure = findFailure().map(cause -> monitor.refine(cause, cancellation));
        if (failure.isPresent()) {
            finisher = () -> saveFailure(failure.get());
            return RepeatingTask.DONE;
        }

        boolean requested = backoff == null
                && (shardProposal.get() != null || tasks.needsPoll(view.run().stage()));
        if (!nextPoll.hasPassed() && !requested) {
            return Optional.of(nextPoll.getRemaining());
        }
        try {
            poll();
            backoff = null;
            stallDetector.recordPoll(view, leases.findConflict().isPresent());
            nextPoll = Deadline.after(computePollDelay());
        } catch (ServiceException e) {
            if (!e.getKind().isRetryable()) {
                throw e;
            }
            stallDetector.recordError(e);
            backoff = backoff != null ? backoff : context.retries().createBackoff();
            // At most a checkpoint interval, so that a brief error costs no lease.
            nextPoll = Deadline.after(backoff.recordFailure(e, context.timing().checkpointInterval()));
        }
        return RepeatingTask.AGAIN;
    }

    private Optional<RunFailure> findFailure() {
        Optional<Throwable> error = tasks.findFatalError().or(monitor::findError);
        error.ifPresent(cause -> Throwables.throwIfInstanceOf(cause, RetentionChangedException.class));
        return error.map(FailurePolicy::toFailure)
                .or(() -> FailurePolicy.evaluate(
                        job, view, UnitView.sumCounters(tasks.listUnits(view)), context.readClocks()))
                .or(() -> stallDetector.check(System.nanoTime()));
    }

    private void poll() {
        leases.renew(view, stateCalls, cancellation);
        List<StateMutation> mutations = leases.createMutations(view);
        try {
            state.store().write(mutations, stateCalls);
            saveShardProposal();
        } finally {
            // Even a failed write may have been committed, wholly or in part. Only a read tells.
            readView();
            if (view.run().result() == null) {
                leases.applyView(view);
            }
        }
        if (view.run().result() == null && view.isStepDone()) {
            saveNextStep();
        }
    }

    private void saveShardProposal() {
        ShardProposal proposal = shardProposal.get();
        if (proposal != null) {
            boolean saved = state.saveRun(proposal.expected(), proposal.run(), proposal.plan(), stateCalls);
            shardProposal.compareAndSet(proposal, null);
            proposal.written().complete(saved);
        }
    }

    private void readView() {
        RunView next = state.readView(false, stateCalls)
                .orElseThrow(() -> new RunFailure(
                        Reason.StateUnusable,
                        "The state of this run has been deleted from %s. Set a new rerun value to start over."
                                .formatted(job.state())));
        RunRecord run = next.run();
        Owner storedOwner = run.owner();
        if (run.id() != view.run().id() || storedOwner.supersedes(owner) || !storedOwner.hasSameInvocation(owner)) {
            throw FailurePolicy.superseded();
        }
        tasks.cancelLost(next);
        reporter.logTransition(view, next);
        view = next;
        if (run.result() == null
                && !requireNonNullElse(run.tables().retention(), retention).equals(retention)) {
            throw new RetentionChangedException();
        }
    }

    private void saveNextStep() {
        String revision = view.runRow().revision();
        RunView detailed = state.readView(true, stateCalls).orElse(null);
        if (detailed != null && detailed.runRow().revision().equals(revision) && detailed.isStepDone()) {
            TimingConfig timing = context.timing();
            Transition next = new StageTransitions(job, detailed, timing, context.readClocks()).computeNext();
            RunRecord.Step step = detailed.inheritLateWrites(
                    next.run().step(), timing.stream().lateWriteWindow());
            state.saveRun(view, next.run().with(step).withUpdatedAt(context.now()), next.plan(), stateCalls);
        }
        readView();
        idlePollCount = 0;
    }

    private Duration computePollDelay() {
        TimingConfig timing = context.timing();
        if (!leases.chooseClaims(view).isEmpty()) {
            return Duration.ZERO;
        }
        if (tasks.listHeld().isEmpty()) {
            // Peers may finish the step at any time. Jitter separates conflicting jobs that both backed off.
            return RetryPolicy.computeBackoff(timing.initialBackoff(), timing.checkpointInterval(), idlePollCount++);
        }
        idlePollCount = 0;
        return timing.checkpointInterval();
    }

    private Report leaveRun() {
        try {
            return requireNonNull(finisher).get();
        } finally {
            releaseLeases();
        }
    }

    /** Stores the failure, so that the other workers stop and report the same. */
    private Report saveFailure(RunFailure failure) {
        RunReportBuilder reports = new RunReportBuilder(job);
        RowCounts rows = reports.countRows(view.run(), tasks.listUnits(view));
        for (int attempt = 0; attempt < MAX_FINAL_WRITE_ATTEMPTS && view.run().result() == null; attempt++) {
            RunRecord run = view.run();
            if (run.stage() == Stage.REPLICATE) {
                StreamWindow window = requireNonNull(run.window());
                run = run.with(window.withWatermark(window.computeWatermark(view.listShardCheckpoints()), null));
            }
            try {
                state.saveRun(view, run.withUpdatedAt(context.now()).withFailure(failure, rows), null, stateCalls);
                readView();
            } catch (ServiceException e) {
                context.log().atWarn("state").log("Cannot store the run's failure. {}", e.getMessage());
            }
        }
        RunRecord last = view.run();
        return reports.buildFinal(
                last.result() != null ? last : last.withUpdatedAt(context.now()).withFailure(failure, rows));
    }

    /** Also saves the last checkpoints. If that fails, the leases expire. */
    private void releaseLeases() {
        for (int attempt = 1; attempt <= MAX_FINAL_WRITE_ATTEMPTS; attempt++) {
            try {
                if (attempt > 1) {
                    readView();
                }
                if (leases.release(view, stateCalls)) {
                    return;
                }
            } catch (ServiceException | RunFailure | RetentionChangedException e) {
                if (attempt == MAX_FINAL_WRITE_ATTEMPTS) {
                    context.log()
                            .atWarn("state")
                            .log("The last checkpoint may not have been saved. {}", e.getMessage());
                }
            }
        }
    }
}
