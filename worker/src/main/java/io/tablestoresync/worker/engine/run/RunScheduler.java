package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Comparators;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.CronSchedule;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.run.ResumePolicy.Action;
import io.tablestoresync.worker.engine.run.ResumePolicy.Outcome;
import io.tablestoresync.worker.engine.state.Invocation;
import io.tablestoresync.worker.engine.state.Owner;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.StreamWindow;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Turns the decision of {@link ResumePolicy} into a table's next run. A SyncJob has one run. A schedule's CronJob is
 * only a timer: its invocation finishes what an earlier one left, then makes a run for each pending slot.
 *
 * @param dryRun if true, the workers of a SyncJob or of another copy are not waited for
 */
record RunScheduler(TableRequest table, TimingConfig timing, Instant now, boolean dryRun) {
    sealed interface Decision {}

    record Done(Report report) implements Decision {}

    record Wait() implements Decision {}

    record Run(ScheduledRun scheduled) implements Decision {}

    Decision decideNext(@Nullable RunView view) {
        ResolvedJob job = Resolver.resolve(table.request());
        Owner requester = table.createOwner(job);
        if (view == null) {
            return start(job, requester);
        }

        RunRecord run = view.run();
        var membership = table.membership();
        ResumePolicy.StoredRun stored = describeRun(view, run.belongsTo(job.hash(), requester.jobRunId()));
        boolean repeatsSuccess = membership == null || membership.repeatsSuccess();
        String invocationId = table.isSchedule() ? table.invocationId() : null;
        Action action = new ResumePolicy(job, requester, invocationId, repeatsSuccess).decide(stored);
        if (!stored.sameCopy()) {
            Decision first = start(job, requester);
            return action == Action.WAIT && first instanceof Run ? new Wait() : first;
        }
        return switch (action) {
            case WAIT -> new Wait();
            case REPORT -> new Done(buildReport(run));
            case REPORT_HISTORY ->
                new Done(getInvocation(run).findResult(table.invocationId()).orElseThrow());
            case ADVANCE -> advance(job, run);
            case CONTINUE, RECOVER -> startInvocation(job, run, requester, action);
            case START, JOIN, RESUME, CONFIRM -> new Run(scheduleStoredRun(view, requester, action));
        };
    }

    /** For a dry run: the next run, even if it is not due yet or would have to wait. */
    ScheduledRun predictNext(@Nullable RunView view) {
        Decision decision = decideNext(view);
        if (decision instanceof Run run) {
            return run.scheduled();
        }
        if (decision instanceof Done done && done.report().phase() == Phase.FAILED) {
            throw new RunFailure(done.report().reason(), done.report().message());
        }
        if (decision instanceof Wait) {
            RunRecord running = requireNonNull(view).run();
            return new ScheduledRun(running.identity().scheduledAt(), running.owner(), Action.JOIN, true);
        }

        CronSchedule cron = createCron();
        Instant startAt = requireNonNullElse(cron.getStartAt(), Instant.EPOCH);
        Instant from = Comparators.max(getDueUntil(), startAt.minusNanos(1));
        ResolvedJob job = Resolver.resolve(table.request());
        Owner requester = table.createOwner(job);
        boolean continues = view != null && view.run().belongsTo(job.hash(), requester.jobRunId());
        return new ScheduledRun(
                cron.findSlotAfter(from).orElse(from), requester, continues ? Action.CONTINUE : Action.START, false);
    }

    private ScheduledRun scheduleStoredRun(RunView view, Owner requester, Action action) {
        RunRecord run = view.run();
        if (table.isSchedule()) {
            Owner owner = action == Action.JOIN ? run.owner() : createOwner(run, requester, true);
            return new ScheduledRun(run.identity().scheduledAt(), owner, action, hasPeers(view));
        }
        // A CLI run that follows a complete one has its own time. All others repeat the stored values.
        Instant baseTime = getBaseTime(requester.uid() == null && run.isComplete() ? null : run);
        return new ScheduledRun(baseTime, requester, action, hasPeers(view));
    }

    private ResumePolicy.StoredRun describeRun(RunView view, boolean sameCopy) {
        RunRecord run = view.run();
        // Between two steps no worker holds a lease for a moment.
        Duration gracePeriod = timing.checkpointInterval().multipliedBy(2);
        boolean active = (sameCopy && table.isSchedule())
                ? now.isBefore(view.getLastActiveTime().plus(gracePeriod))
                : hasPeers(view);
        boolean endMoved =
                sameCopy && !table.isSchedule() && RunResumer.isEndMoved(table.resolve(getBaseTime(run)), run);
        boolean verified = run.totals().comparison() != null;
        return new ResumePolicy.StoredRun(sameCopy, run.owner(), getOutcome(run), verified, endMoved, active);
    }

    private static Outcome getOutcome(RunRecord run) {
        if (run.result() == null) {
            return Outcome.UNFINISHED;
        }
        if (run.hasSucceeded()) {
            return Outcome.SUCCEEDED;
        }
        if (run.isComplete()) {
            return Outcome.COMPLETED_WITH_FAILURE;
        }
        return run.hasLostChanges() ? Outcome.BLOCKED : Outcome.INTERRUPTED;
    }

    private Decision start(ResolvedJob job, Owner requester) {
        if (!table.isSchedule()) {
            return toDecision(Optional.of(getBaseTime(null)), requester, Action.START);
        }
        Invocation invocation = Invocation.create(table.invocationId(), getDueUntil(), false, List.of());
        return toDecision(findFirstSlot(job), requester.withInvocation(invocation), Action.START);
    }

    private Optional<Instant> findFirstSlot(ResolvedJob job) {
        Instant dueUntil = getDueUntil();
        CronSchedule cron = createCron();
        Instant startAt = cron.getStartAt();
        Instant absentAt =
                table.membership() == null ? null : table.membership().absentAt();
        if (!job.hasTimeExpressions()) {
            return Optional.of(now).filter(time -> startAt == null || !startAt.isAfter(dueUntil));
        }
        if (absentAt != null && (startAt == null || !startAt.isAfter(absentAt))) {
            return findDueSlot(cron, absentAt, dueUntil);
        }
        return startAt == null
                ? cron.findSlotAtOrBefore(dueUntil)
                : findDueSlot(cron.checkPendingSlotCount(dueUntil), startAt.minusNanos(1), dueUntil);
    }

    private Decision advance(ResolvedJob job, RunRecord run) {
        Invocation invocation = getInvocation(run);
        Optional<Instant> slot = job.hasTimeExpressions()
                ? findPendingSlot(run, invocation.dueUntil())
                : Optional.of(now).filter(time -> invocation.inherited());
        if (!run.hasSucceeded() || slot.isEmpty()) {
            return new Done(buildReport(run));
        }
        Invocation next = invocation.afterRun(
                requireNonNull(run.result()).rows(), run.totals().rejectSteps());
        return toDecision(slot, run.owner().withInvocation(next), Action.CONTINUE);
    }

    private Decision startInvocation(ResolvedJob job, RunRecord run, Owner requester, Action action) {
        Optional<Instant> storedSlot = Optional.of(run.identity().scheduledAt());
        Optional<Instant> slot = Optional.of(now);
        if (job.hasTimeExpressions()) {
            slot = run.hasLostChanges() ? storedSlot : findPendingSlot(run, getDueUntil());
        }
        Owner owner = createOwner(run, requester, false);
        return toDecision(action == Action.RECOVER ? slot.or(() -> storedSlot) : slot, owner, action);
    }

    /** The first slot after the run's own whose window the run has not already covered. */
    private Optional<Instant> findPendingSlot(RunRecord run, Instant dueUntil) {
        CronSchedule cron = createCron();
        CopyConfig previous = table.resolve(run.identity().scheduledAt()).copy();
        Optional<Instant> slot = findDueSlot(cron, run.identity().scheduledAt(), dueUntil);
        while (slot.isPresent() && isCovered(table.resolve(slot.get()).copy(), run.window(), previous)) {
            slot = findDueSlot(cron, slot.get(), dueUntil);
        }
        return slot;
    }

    private static Optional<Instant> findDueSlot(CronSchedule cron, Instant after, Instant dueUntil) {
        return cron.findSlotAfter(after).filter(slot -> !slot.isAfter(dueUntil));
    }

    private static boolean isCovered(CopyConfig copy, @Nullable StreamWindow window, CopyConfig previous) {
        return window != null
                && copy.toMicros() != null
                && copy.toMicros() <= window.getReachedEnd().micros()
                && RunFactory.writeSameRows(copy, previous);
    }

    /** For a new invocation after the one that owns {@code run}. */
    private Owner createOwner(RunRecord run, Owner requester, boolean inheritsRun) {
        Report previous = run.result() != null ? buildReport(run) : RunReportBuilder.TAKEN_OVER;
        List<Invocation.PastResult> history = getInvocation(run).appendToHistory(previous);
        return requester.withInvocation(Invocation.create(table.invocationId(), getDueUntil(), inheritsRun, history));
    }

    private boolean hasPeers(RunView view) {
        return !dryRun
                && view.run().result() == null
                && !view.findLeaseHolders(now).isEmpty();
    }

    /** The base of a SyncJob's time expressions. */
    private Instant getBaseTime(@Nullable RunRecord continued) {
        Instant ownTime = continued == null ? now : continued.identity().scheduledAt();
        return table.membership() != null ? table.membership().scheduledAt() : ownTime;
    }

    private Instant getDueUntil() {
        return table.membership() != null ? table.membership().scheduledAt() : Invocation.computeDueUntil(now);
    }

    private Report buildReport(RunRecord run) {
        return new RunReportBuilder(table.resolve(run.identity().scheduledAt())).buildFinal(run);
    }

    private CronSchedule createCron() {
        RunRequest request = table.request();
        return CronSchedule.of(
                requireNonNull(request.schedule()), request.spec().timeZone());
    }

    private static Invocation getInvocation(RunRecord run) {
        return requireNonNull(run.owner().invocation());
    }

    private static Decision toDecision(Optional<Instant> slot, Owner owner, Action action) {
        return slot.<Decision>map(time -> new Run(new ScheduledRun(time, owner, action, false)))
                .orElse(new Done(RunReportBuilder.NOT_DUE));
    }
}
