package io.tablestoresync.worker.engine.history;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Sets;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.state.Cutover;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SourceLink;
import io.tablestoresync.worker.engine.state.TargetLease;
import io.tablestoresync.worker.engine.state.TargetRecord;
import io.tablestoresync.worker.engine.state.TimeFormat;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a run may write its target, and what is stored when it does. A pair of tables has one direction,
 * which a cutover reverses. {@code OverwritePrimary} lets a single run ignore it, and a recurring job reverse it.
 */
record DirectionPolicy(CopyConfig copy, Requester requester, RunRecord run, PairState pair) {
    /** Throws {@link RunFailure} if the run may not write. */
    void check() {
        TargetLease.Conflict lease = pair.oppositeLease();
        if (isOppositeDirection() && lease != null && lease.lateWriteDeadline() == null) {
            throw new RunFailure(
                    Reason.OppositeDirection,
                    ("%s is copying %s to %s. Two directions at once would revert writes in both tables."
                                    + " Check that source and target are not swapped, or stop that job and set"
                                    + " target.allow: [OverwritePrimary].")
                            .formatted(lease.job(), copy.target(), copy.source()));
        }
        Optional<String> cause = findPrimaryCause();
        if (cause.isPresent() && !copy.allows(DataLoss.OVERWRITE_PRIMARY)) {
            throw new RunFailure(
                    Reason.OverwritePrimary,
                    ("%s is the primary: %s. Copying %s to it would revert its writes."
                                    + " To do that on purpose, set target.allow: [OverwritePrimary].")
                            .formatted(copy.target(), cause.get(), copy.source()));
        }
        if (hasLostDirection()) {
            throw new RunFailure(
                    Reason.OppositeDirection,
                    ("Another job has taken over this pair of tables, and copies %s to %s."
                                    + " Stop that job, then set a new rerun value to restore the direction.")
                            .formatted(copy.target(), copy.source()));
        }
    }

    /** The history to store before the run writes rows. Call after {@link #check}. */
    TargetHistory claim(String sourceIdentity, String targetIdentity, Instant now) {
        SourceLink stored = pair.history().getLinkOrDefault(copy, sourceIdentity, targetIdentity);
        SourceLink link = requester.recurring() || findPrimaryCause().isEmpty()
                ? claimDirection(stored, sourceIdentity, now)
                : stored;
        TargetRecord record = pair.history().getRecordOrDefault(targetIdentity);
        Cutover cutover = record.cutover();
        boolean cutoverCleared = cutover != null
                && cutover.source().equals(link.source())
                && link.cutovers().isEmpty();
        return new TargetHistory(
                record.withCreation(updateCreation(record.creation())).withCutover(cutoverCleared ? null : cutover),
                link);
    }

    private SourceLink claimDirection(SourceLink link, String sourceIdentity, Instant now) {
        boolean reversing = pair.isOppositeLatest();
        List<Cutover> cutovers = link.cutovers().stream()
                .filter(cutover -> !reversing && !overlaps(cutover))
                .toList();
        boolean changed = reversing || link.epoch() == SourceLink.NO_DIRECTION || !cutovers.equals(link.cutovers());
        long oppositeEpoch = pair.opposite() == null ? 0 : pair.opposite().epoch();
        long epoch = changed ? Math.max(now.toEpochMilli(), Math.max(link.epoch(), oppositeEpoch) + 1) : link.epoch();
        String owner = requester.recurring() ? requester.formatOwner(run) : link.owner();
        var upstream =
                Set.copyOf(Sets.difference(pair.upstream(), Set.of(copy.target().toId())));
        List<SourceLink.Offset> offsets = reversing ? List.of() : link.offsets();
        return new SourceLink(
                link.source(), sourceIdentity, link.targetIdentity(), epoch, owner, upstream, cutovers, offsets);
    }

    private TargetRecord.@Nullable Creation updateCreation(TargetRecord.@Nullable Creation creation) {
        if (creation == null) {
            return null;
        }
        boolean sameRows =
                isOwnSource(creation.source()) && Fingerprints.hashRowSet(copy).equals(creation.rowSet());
        return sameRows ? creation : new TargetRecord.Creation(creation.source(), null, creation.retention());
    }

    /** Why the target is the primary, if it is. */
    private Optional<String> findPrimaryCause() {
        if (isOppositeDirection()) {
            return Optional.of(
                    "it is copied to %s, so check that source and target are not swapped".formatted(copy.source()));
        }
        if (pair.upstream().contains(copy.target().toId())) {
            return Optional.of("it is copied to %s through other tables".formatted(copy.source()));
        }
        Stream<Cutover> ownCutovers =
                pair.isOppositeLatest() ? Stream.empty() : pair.history().listSourceCutovers().stream();
        Stream<Cutover> otherCutovers =
                Stream.ofNullable(pair.history().findCutover()).filter(cutover -> !isOwnSource(cutover.source()));
        return Stream.concat(ownCutovers, otherCutovers)
                .filter(this::blocksRun)
                .findFirst()
                .map(cutover -> "%s finished a cutover to it at %s"
                        .formatted(cutover.job(), TimeFormat.format(cutover.time())));
    }

    /** A cutover blocks neither its own unfinished job run, nor a run of other rows that started before it. */
    private boolean blocksRun(Cutover cutover) {
        boolean sameJobRun = requester.jobRunOpen() && requester.isOwnCutover(cutover, run);
        return !sameJobRun && (overlaps(cutover) || !run.times().startedAt().isBefore(cutover.time()));
    }

    private boolean overlaps(Cutover cutover) {
        return copy.sink().mode() == WriteMode.REPLACE
                || (isOwnSource(cutover.source()) && cutover.selection().overlaps(copy.selection()));
    }

    private boolean isOwnSource(String sourceId) {
        return sourceId.equals(copy.source().toId());
    }

    private boolean isOppositeDirection() {
        return pair.isOppositeLatest()
                && requireNonNull(pair.opposite()).cutovers().isEmpty();
    }

    /** Without this, two schedules with {@code OverwritePrimary} would reverse the direction in every slot. */
    private boolean hasLostDirection() {
        SourceLink link = pair.history().link();
        return isOppositeDirection()
                && link != null
                && requester.formatOwner(run).equals(link.owner());
    }
}
