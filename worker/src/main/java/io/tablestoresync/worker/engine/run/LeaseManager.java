package io.tablestoresync.worker.engine.run;

import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.history.TargetGuard;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.Owner;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StateMutation;
import io.tablestoresync.worker.engine.state.TargetLease;
import io.tablestoresync.worker.engine.state.UnitRecord;
import io.tablestoresync.worker.engine.state.WorkUnit;
import io.tablestoresync.worker.engine.task.TaskContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Decides which leases a worker acquires, renews and releases in each poll: that of the target, and those of units. */
final class LeaseManager {
    private final String workerId;
    private final Owner owner;
    private final ResolvedJob job;
    private final TargetGuard guard;
    private final WorkerContext context;
    private final JobStateStore state;
    private final TaskManager tasks;
    private final TargetLease targetLease;

    private final Instant joinedAt;
    private Set<String> peers = Set.of();
    private long authorizedAcquisition;
    private volatile TargetLease.@Nullable Conflict conflict;

    LeaseManager(
            String workerId,
            Owner owner,
            TaskContext taskContext,
            WorkerContext context,
            RunView joined,
            TaskManager tasks) {
        this.workerId = workerId;
        this.owner = owner;
        this.context = context;
        this.tasks = tasks;
        job = taskContext.job();
        state = context.stateWithoutRetries();
        targetLease = new TargetLease(state, job.copy(), joined.run().id(), workerId, context.timing());
        guard = taskContext.guard();
        joinedAt = joined.time().getResponseTime();
    }

    /** Renews the target's lease, and drains the shards beyond this worker's share. */
    void renew(RunView view, CancellationToken stateCalls, CancellationToken cancellation) {
        if (writesTarget(view)) {
            acquireOrRenewTarget(view.run(), stateCalls, cancellation);
        }
        boolean balancesShards =
                view.run().stage() == Stage.REPLICATE && job.settings().workers() > 1;
        peers = balancesShards ? targetLease.listPeers(stateCalls) : Set.of();
        if (balancesShards) {
            createAssigner(view).chooseSurplusShards().forEach(tasks::drain);
        }
    }

    /** The checkpoints, claims and cleanup of one poll. */
    List<StateMutation> createMutations(RunView view) {
        List<StateMutation> mutations = createCheckpointsAndCleanup(view);
        Instant leaseUntil = context.now().plus(context.computeLease());
        for (WorkUnit unit : chooseClaims(view)) {
            UnitRecord claimed = view.getRecord(unit)
                    .claim(workerId, leaseUntil, context.timing().stream().lateWriteWindow());
            mutations.add(state.createUnitUpdate(view, unit, claimed, null));
        }
        return mutations;
    }

    List<WorkUnit> chooseClaims(RunView view) {
        return writesTarget(view) && !isAuthorized()
                ? List.of()
                : createAssigner(view).chooseClaims(context.now());
    }

    void applyView(RunView view) {
        // The workers of one table of many are not all those that share the limits.
        if (owner.jobRunId() == null) {
            context.limits().setWorkerCount(countWorkers(view));
        }
        tasks.startOrExtend(view, writesTarget(view) ? targetLease.getWriteDeadline() : null);
    }

    /** Call once the tasks have stopped. Returns false if a checkpoint was not saved. */
    boolean release(RunView view, CancellationToken stateCalls) {
        boolean saved = state.store().write(createCheckpointsAndCleanup(view), stateCalls);
        targetLease.release(stateCalls);
        return saved;
    }

    /** What this worker is waiting for. May be called from any thread, like {@link #recordLateWrite}. */
    Optional<TargetLease.Conflict> findConflict() {
        return Optional.ofNullable(conflict);
    }

    void recordLateWrite(Instant deadline) {
        targetLease.recordLateWrite(deadline);
    }

    /** Checks the target's history after each acquisition, and throws if the target has become the primary. */
    private void acquireOrRenewTarget(RunRecord run, CancellationToken stateCalls, CancellationToken cancellation) {
        targetLease.acquireOrRenew(stateCalls);
        boolean acquired = targetLease.isHeld() && !isAuthorized();
        Optional<TargetLease.Conflict> opposite =
                acquired && TargetGuard.mayWrite(job, run) ? authorizeWrites(run, cancellation) : Optional.empty();
        TargetLease.Conflict current = opposite.or(targetLease::findConflict).orElse(null);
        if (current != null && !current.equals(conflict)) {
            context.log().atInfo("target-busy").log(RunReportBuilder.describeConflict(current));
        }
        conflict = current;
        if (opposite.isPresent()) {
            targetLease.release(stateCalls);
            return;
        }
        authorizedAcquisition = targetLease.getAcquisitionCount();
        if (acquired) {
            context.log()
                    .atInfo("lease-acquired")
                    .addKeyValue("target", job.copy().target())
                    .log("Acquired the target's lease.");
        }
    }

    private boolean isAuthorized() {
        return targetLease.isHeld() && authorizedAcquisition == targetLease.getAcquisitionCount();
    }

    private Optional<TargetLease.Conflict> authorizeWrites(RunRecord run, CancellationToken cancellation) {
        BooleanSupplier isCurrent = () -> context.state()
                .readRun(cancellation)
                .filter(stored -> stored.id() == run.id() && TargetGuard.mayWrite(job, stored))
                .isPresent();
        // Another job may have created the table that this run expects to create.
        return context.findSameTarget(run.tables(), cancellation)
                .flatMap(target -> guard.authorize(run, target, isCurrent, cancellation));
    }

    private List<StateMutation> createCheckpointsAndCleanup(RunView view) {
        List<StateMutation> mutations = new ArrayList<>(tasks.createCheckpoints(view));
        mutations.addAll(state.createCleanup(view));
        return mutations;
    }

    private UnitAssigner createAssigner(RunView view) {
        return new UnitAssigner(
                workerId, countWorkers(view), joinedAt, context.timing(), view, tasks.listHeld(), tasks.listFinished());
    }

    /** Until the other pods have had time to claim units, they are assumed to be present. */
    private int countWorkers(RunView view) {
        Instant now = context.now();
        Set<String> present = new HashSet<>(view.findLeaseHolders(now));
        present.addAll(peers);
        present.add(workerId);
        boolean starting = owner.uid() != null
                && now.isBefore(joinedAt.plus(context.timing().leaseDuration().dividedBy(2)));
        return Math.max(present.size(), starting ? job.settings().workers() : 1);
    }

    private boolean writesTarget(RunView view) {
        return job.copy().mode() != Mode.VERIFY
                || job.settings().repair()
                || view.run().stage() == Stage.REPAIR;
    }
}
