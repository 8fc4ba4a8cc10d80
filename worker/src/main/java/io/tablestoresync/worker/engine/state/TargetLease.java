package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Comparators;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.ServiceTime;
import io.tablestoresync.worker.engine.state.StateMutation.Precondition;
import io.tablestoresync.worker.engine.state.StateStore.Listing;
import io.tablestoresync.worker.engine.state.StateStore.Range;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Keeps two runs from writing the same rows concurrently, where the slower could overwrite new data with old. Each
 * worker has a row under the target's name. It writes its own and then reads the others, so of two conflicting jobs at
 * least one sees the other and backs off. A row outlives its lease while a write of its worker may be committed.
 */
public final class TargetLease {
    /** A job that is writing {@code table}, or has stopped with a write pending until {@code lateWriteDeadline}. */
    public record Conflict(
            String job, TableRef table, @Nullable Instant lateWriteDeadline) {}

    /**
     * @param replaces whether the run recreates the target, and so conflicts with every other
     * @param lateWriteDeadline set by a worker that released the lease after a write of unknown outcome
     */
    record Holder(
            @JsonProperty("job") String job,
            @JsonProperty("run") long run,
            @JsonProperty("source") String source,
            @JsonProperty("selection") Selection selection,
            @JsonProperty("replaces") boolean replaces,
            @JsonProperty("leaseUntil") Instant leaseUntil,
            @JsonProperty("lateWritesUntil") @Nullable Instant lateWriteDeadline) {
        /** A worker that did not release its lease may have had writes in flight. */
        Optional<Conflict> findConflict(TableRef table, Instant now, TimingConfig timing) {
            Instant until = requireNonNullElse(
                    lateWriteDeadline, leaseUntil.plus(timing.stream().lateWriteWindow()));
            return now.isBefore(until)
                    ? Optional.of(new Conflict(job, table, isLeasedAt(now) ? null : until))
                    : Optional.empty();
        }

        boolean isLeasedAt(Instant now) {
            return lateWriteDeadline == null && now.isBefore(leaseUntil);
        }

        boolean isSameRun(Holder other) {
            return job.equals(other.job) && run == other.run;
        }

        boolean conflictsWith(Holder other) {
            boolean overlaps = source.equals(other.source) && selection.overlaps(other.selection);
            return !isSameRun(other) && (replaces || other.replaces || overlaps);
        }
    }

    private final String job;
    private final StateStore store;
    private final CopyConfig copy;
    private final long runId;
    private final String workerId;
    private final TimingConfig timing;
    private final String scope;
    private final AtomicReference<Instant> lateWriteDeadline = new AtomicReference<>(Instant.EPOCH);
    private @Nullable String revision;
    private boolean rowWritten;
    private Deadline writeDeadline = Deadline.now();
    private @Nullable Conflict conflict;
    private long acquisitionCount;

    /** {@code state} must not retry. */
    public TargetLease(JobStateStore state, CopyConfig copy, long runId, String workerId, TimingConfig timing) {
        this.job = state.scope();
        this.store = state.store();
        this.copy = copy;
        this.runId = runId;
        this.workerId = workerId;
        this.timing = timing;
        this.scope = formatScope(copy.target());
    }

    /** A job that copies the target of {@code copy} to its source, if {@code store} has one. */
    public static Optional<Conflict> findOpposite(
            StateStore store, CopyConfig copy, TimingConfig timing, CancellationToken cancellation) {
        Listing listing = store.list(Range.ofPrefix(formatScope(copy.source()), ""), false, cancellation);
        Instant now = listing.time().getResponseTime();
        return listing.rows().stream()
                .map(row -> row.parse(Holder.class).value())
                .filter(holder -> holder.source().equals(copy.target().toId()))
                .flatMap(holder -> holder.findConflict(copy.source(), now, timing).stream())
                .min(Comparator.comparing(opposite -> opposite.lateWriteDeadline() != null));
    }

    /** Does nothing while over half of the lease remains. */
    public void acquireOrRenew(CancellationToken cancellation) {
        Duration halfLease = store.latency().computeLease(timing).dividedBy(2);
        if (writeDeadline.getRemaining().compareTo(halfLease) > 0) {
            return;
        }
        // No other job can have acquired the target while the lease lasts, so a renewal needs no conflict check.
        if (revision != null && isHeld()) {
            Deadline renewed = writeRow(new Precondition(false, revision), cancellation);
            if (revision != null && isHeld()) {
                writeDeadline = renewed;
                return;
            }
        }
        acquire(cancellation);
    }

    public boolean isHeld() {
        return !writeDeadline.hasPassed();
    }

    public Deadline getWriteDeadline() {
        return writeDeadline;
    }

    /** Grows whenever the lease was acquired rather than renewed, so that another run may have held it in between. */
    public long getAcquisitionCount() {
        return acquisitionCount;
    }

    public Optional<Conflict> findConflict() {
        return Optional.ofNullable(conflict);
    }

    /** The workers of this run that hold the target, with or without a unit. */
    public Set<String> listPeers(CancellationToken cancellation) {
        Listing listing = listRows(cancellation);
        Instant now = listing.time().getResponseTime();
        return listing.rows().stream()
                .map(row -> row.parse(Holder.class))
                .filter(row -> row.value().isLeasedAt(now) && row.value().isSameRun(createHolder(now, null)))
                .map(StateRow::entry)
                .collect(Collectors.toSet());
    }

    /** Blocks other runs until {@code deadline}, even after {@link #release}. */
    public void recordLateWrite(Instant deadline) {
        lateWriteDeadline.accumulateAndGet(deadline, Comparators::max);
    }

    public void release(CancellationToken cancellation) {
        writeDeadline = Deadline.now();
        revision = null;
        if (rowWritten) {
            Instant now = store.getTime().now();
            Instant deadline = requireNonNull(lateWriteDeadline.get());
            StateMutation mutation = deadline.isAfter(now)
                    ? StateMutation.overwrite(scope, workerId, createHolder(now, deadline))
                    : StateMutation.delete(scope, workerId);
            store.write(List.of(mutation), cancellation);
            rowWritten = false;
        }
    }

    private void acquire(CancellationToken cancellation) {
        StateRow<String> ownRow = checkConflicts(cancellation);
        if (conflict == null) {
            Deadline acquired = writeRow(Precondition.unchanged(ownRow), cancellation);
            // The lease must not be renewable until the second conflict check has passed.
            String writtenRevision = revision;
            revision = null;
            checkConflicts(cancellation);
            if (conflict == null && writtenRevision != null) {
                revision = writtenRevision;
                writeDeadline = acquired;
                acquisitionCount++;
            }
        }
        if (conflict != null) {
            release(cancellation);
        }
    }

    /** Returns the write deadline that the row grants. Leaves {@link #revision} null unless the write is confirmed. */
    private Deadline writeRow(Precondition precondition, CancellationToken cancellation) {
        ServiceTime time = store.getTime();
        Instant leaseUntil = time.now().plus(store.latency().computeLease(timing));
        StateMutation mutation = StateMutation.put(scope, workerId, precondition, createHolder(leaseUntil, null), null);
        revision = null;
        rowWritten = true;
        if (store.write(List.of(mutation), cancellation)) {
            revision = mutation.revision();
        }
        return time.toDeadline(leaseUntil).minus(timing.leaseMargin());
    }

    /** Sets {@link #conflict}, deletes long-expired rows, and returns this worker's row. */
    private @Nullable StateRow<String> checkConflicts(CancellationToken cancellation) {
        Listing listing = listRows(cancellation);
        Instant now = listing.time().getResponseTime();
        StateRow<String> ownRow = null;
        List<StateMutation> deletions = new ArrayList<>();
        conflict = null;
        for (StateRow<String> row : listing.rows()) {
            Holder other = row.parse(Holder.class).value();
            Conflict active = other.findConflict(copy.target(), now, timing).orElse(null);
            if (row.entry().equals(workerId)) {
                ownRow = row;
            } else if (active != null && other.conflictsWith(createHolder(now, null))) {
                conflict = active;
            } else if (active == null && other.leaseUntil().isBefore(now.minus(timing.retryTimeout()))) {
                deletions.add(StateMutation.delete(scope, row.entry(), Precondition.unchanged(row)));
            }
        }
        store.write(deletions, cancellation);
        return ownRow;
    }

    private Listing listRows(CancellationToken cancellation) {
        return store.list(Range.ofPrefix(scope, ""), false, cancellation);
    }

    private static String formatScope(TableRef target) {
        return "target/" + target.toId();
    }

    private Holder createHolder(Instant leaseUntil, @Nullable Instant deadline) {
        boolean replaces = copy.sink().mode() == WriteMode.REPLACE;
        return new Holder(job, runId, copy.source().toId(), copy.selection(), replaces, leaseUntil, deadline);
    }
}
