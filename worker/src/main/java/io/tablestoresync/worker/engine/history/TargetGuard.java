package io.tablestoresync.worker.engine.history;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.state.Cutover;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.TargetLease.Conflict;
import io.tablestoresync.worker.engine.state.TargetRecord;
import io.tablestoresync.worker.engine.state.TargetRecord.Creation;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.BooleanSupplier;
import java.util.function.UnaryOperator;

/** Prevents a run from writing to a primary, and updates the history of its target. Calls are retried. */
public record TargetGuard(
        CopyConfig copy, Requester requester, TableDescriptor source, StateLocations locations, TimingConfig timing) {
    /** Whether a remaining stage of {@code run} can write rows. */
    public static boolean mayWrite(ResolvedJob job, RunRecord run) {
        Stage stage = run.stage();
        boolean writes =
                stage.precedesCheck() || stage == Stage.REPAIR || job.settings().repair();
        return run.result() == null && stage != Stage.CUTOVER && writes;
    }

    public TargetHistory readHistory(TableDescriptor target, CancellationToken cancellation) {
        return locations.readHistory(copy, target, cancellation);
    }

    public PairState readPair(TableDescriptor target, CancellationToken cancellation) {
        return readPair(readHistory(target, cancellation), target, true, cancellation);
    }

    /** Throws {@link RunFailure} if {@code run} may not write. */
    public void check(RunRecord run, PairState pair) {
        new DirectionPolicy(copy, requester, run, pair).check();
    }

    /**
     * Repeats {@link #check} and stores the run's direction. The caller holds the target's lease, so of two opposite
     * runs at least one sees the other.
     *
     * @param isCurrent whether the run may still write; it can have ended while this worker was paused
     * @return the job in the opposite direction that the caller must wait for
     */
    public Optional<Conflict> authorize(
            RunRecord run, TableDescriptor target, BooleanSupplier isCurrent, CancellationToken cancellation) {
        while (true) {
            TargetStore.Snapshot snapshot = locations.readSnapshot(copy, target, cancellation);
            PairState pair = readPair(snapshot.history(), target, false, cancellation);
            if (!isCurrent.getAsBoolean()) {
                return Optional.empty();
            }
            check(run, pair);
            // A run that is not prepared can still be rejected, so it must not store a direction.
            if (pair.oppositeLease() != null
                    || run.stage().isSetup()
                    || write(snapshot, claim(run, pair, target), cancellation)) {
                return Optional.ofNullable(pair.oppositeLease());
            }
        }
    }

    /** Stores the direction of a run that is about to write its first row. Requires a bound target. */
    public void recordStart(
            RunRecord run, TableDescriptor target, SourceTime sourceNow, CancellationToken cancellation) {
        OffsetPolicy offsets = new OffsetPolicy(copy, source.streamId(), run);
        update(target, cancellation, history -> {
            PairState pair = readPair(history, target, false, cancellation);
            TargetHistory claimed = claim(run, pair, target);
            TargetRecord record = requireNonNull(claimed.record());
            boolean ownsTarget = run.tables().isCreatedByRun() && !copy.sink().shared();
            if (history.record() == null && ownsTarget) {
                String rowSet = Fingerprints.hashRowSet(copy);
                record = record.withCreation(new Creation(copy.source().toId(), rowSet, target.getRetention()));
            }
            SourceLink link = requireNonNull(claimed.link());
            return new TargetHistory(record, pair.wasCopied() ? link : offsets.initialize(link, sourceNow));
        });
    }

    /** Changes before {@code copiedThrough} are copied, and none can still appear before {@code settledThrough}. */
    public void advanceOffset(
            RunRecord run,
            TableDescriptor target,
            SourceTime copiedThrough,
            SourceTime settledThrough,
            CancellationToken cancellation) {
        OffsetPolicy offsets = new OffsetPolicy(copy, source.streamId(), run);
        update(target, cancellation, history -> {
            if (history.link() == null) {
                return history;
            }
            return new TargetHistory(history.record(), offsets.advance(history.link(), copiedThrough, settledThrough));
        });
    }

    /** Whether {@code run} itself has made the target the primary. */
    public boolean hasCutOver(RunRecord run, TableDescriptor target, CancellationToken cancellation) {
        return readHistory(target, cancellation).listSourceCutovers().stream()
                .anyMatch(cutover -> requester.isOwnCutover(cutover, run));
    }

    public void recordCutover(RunRecord run, TableDescriptor target, CancellationToken cancellation) {
        update(target, cancellation, history -> {
            Instant now = getStateTime();
            SourceLink link = history.getLinkOrDefault(copy, source.identity(), target.identity());
            var cutover = new Cutover(link.source(), copy.selection(), requester.job(), Requester.getAttempt(run), now);
            List<Cutover> cutovers = new ArrayList<>(link.cutovers());
            cutovers.removeIf(other -> requester.isOwnCutover(other, run));
            cutovers.add(cutover);
            return new TargetHistory(
                    history.getRecordOrDefault(target.identity()).withCutover(cutover),
                    link.withCutovers(cutovers, Math.max(now.toEpochMilli(), link.epoch() + 1)));
        });
    }

    /** Stores the retention options to which the target has been raised. */
    public void recordRetention(TableDescriptor target, CancellationToken cancellation) {
        update(target, cancellation, history -> {
            Creation creation = history.findCreation(copy);
            if (creation == null) {
                return history;
            }
            var raised = new Creation(creation.source(), creation.rowSet(), target.getRetention());
            return new TargetHistory(requireNonNull(history.record()).withCreation(raised), history.link());
        });
    }

    private PairState readPair(
            TargetHistory history, TableDescriptor target, boolean required, CancellationToken cancellation) {
        return new PairReader(copy, source, locations, timing).readPair(history, target, required, cancellation);
    }

    private TargetHistory claim(RunRecord run, PairState pair, TableDescriptor target) {
        return new DirectionPolicy(copy, requester, run, pair)
                .claim(source.identity(), target.identity(), getStateTime());
    }

    private void update(TableDescriptor target, CancellationToken cancellation, UnaryOperator<TargetHistory> change) {
        boolean saved = false;
        while (!saved) {
            TargetStore.Snapshot snapshot = locations.readSnapshot(copy, target, cancellation);
            TargetHistory next = change.apply(snapshot.history());
            saved = next.record() == null || next.link() == null || write(snapshot, next, cancellation);
        }
    }

    private boolean write(TargetStore.Snapshot snapshot, TargetHistory next, CancellationToken cancellation) {
        return locations.own.write(copy.target(), snapshot, next, cancellation);
    }

    private Instant getStateTime() {
        return locations.own.store().getTime().now();
    }
}
