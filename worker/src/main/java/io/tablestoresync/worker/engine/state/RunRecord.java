package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The latest run of one table. It outlives the run, so that a late pod or a recreated resource finds the result.
 *
 * @param window null unless the run reads the source's stream
 * @param result null while the run is unfinished
 */
public record RunRecord(
        @JsonProperty("subject") RunIdentity identity,
        @JsonProperty("owner") Owner owner,
        @JsonProperty("step") Step step,
        @JsonProperty("tables") TableBinding tables,
        @JsonProperty("following") @Nullable StreamWindow window,
        @JsonProperty("results") RunTotals totals,
        @JsonProperty("times") Times times,
        @JsonProperty("ending") @Nullable RunResult result) {
    /**
     * What never changes about a run.
     *
     * @param id the number of the run's first step
     * @param scheduledAt the base of its time expressions
     */
    public record RunIdentity(
            @JsonProperty("id") long id,
            @JsonProperty("hash") String hash,
            @JsonProperty("scheduledAt") Instant scheduledAt) {}

    /**
     * One execution of a stage.
     *
     * @param number grows with every step of every run of the name, and is part of the keys of its units
     * @param sourceUnits the number of splits of the source, or of shards, which grows as they are discovered
     * @param epoch grows each time the step is resumed after a failure
     * @param retryRejectsFrom units that rejected rows before this epoch start over
     * @param lateWriteDeadline until when a write of an earlier step may still be committed, or null
     */
    public record Step(
            @JsonProperty("number") long number,
            @JsonProperty("stage") Stage stage,
            @JsonProperty("sourceUnits") int sourceUnits,
            @JsonProperty("targetUnits") int targetUnits,
            @JsonProperty("epoch") int epoch,
            @JsonProperty("retryRejectsFrom") int retryRejectsFrom,
            @JsonProperty("lateWritesUntil") @Nullable Instant lateWriteDeadline) {
        public List<WorkUnit> listUnits() {
            List<WorkUnit> units = new ArrayList<>(stage.listFixedUnits());
            IntStream.range(0, sourceUnits).forEach(index -> units.add(new WorkUnit(WorkUnit.Kind.SOURCE, index)));
            IntStream.range(0, targetUnits).forEach(index -> units.add(new WorkUnit(WorkUnit.Kind.TARGET, index)));
            return units;
        }

        public Step withShardCount(int count) {
            return new Step(number, stage, count, targetUnits, epoch, retryRejectsFrom, lateWriteDeadline);
        }

        public Step resume(boolean retryRejects) {
            int retryFrom = retryRejects ? epoch + 1 : retryRejectsFrom;
            return new Step(number, stage, sourceUnits, targetUnits, epoch + 1, retryFrom, lateWriteDeadline);
        }

        Step withLateWriteDeadline(@Nullable Instant deadline) {
            return new Step(number, stage, sourceUnits, targetUnits, epoch, retryRejectsFrom, deadline);
        }
    }

    /**
     * The times of a run, by the state store's clock.
     *
     * @param resumedAt when a worker last joined while none was present
     * @param idleTime time without any worker, which does not count towards the timeout
     */
    public record Times(
            @JsonProperty("startedAt") Instant startedAt,
            @JsonProperty("resumedAt") Instant resumedAt,
            @JsonProperty("updatedAt") Instant updatedAt,
            @JsonProperty("idleMillis") Duration idleTime) {}

    /** {@code failure} is null for success. */
    public record RunResult(
            @JsonProperty("failure") @Nullable Reason failure,
            @JsonProperty("message") String message,
            @JsonProperty("rows") RowCounts rows) {
        /** Whether all steps were done, whatever verification found. */
        public boolean isComplete() {
            return failure == null || failure == Reason.VerificationFailed;
        }
    }

    public long id() {
        return identity.id();
    }

    public Stage stage() {
        return step.stage();
    }

    public boolean hasSucceeded() {
        return result != null && result.failure() == null;
    }

    public boolean isComplete() {
        return result != null && result.isComplete();
    }

    public boolean hasFailedWith(Reason reason) {
        return result != null && result.failure() == reason;
    }

    /** Whether part of the stream is gone. Only a snapshot repairs that, and it takes a new {@code rerun}. */
    public boolean hasLostChanges() {
        return window != null && (hasFailedWith(Reason.StreamLost) || hasFailedWith(Reason.TableChanged));
    }

    public boolean belongsTo(String hash, @Nullable Long jobRunId) {
        return identity.hash().equals(hash) && Objects.equals(owner.jobRunId(), jobRunId);
    }

    /** The steps that have stored rejected keys, with those of the earlier runs of the same invocation. */
    public SortedSet<Long> listRejectSteps() {
        SortedSet<Long> steps = new TreeSet<>(totals.rejectSteps());
        if (owner.invocation() != null) {
            steps.addAll(owner.invocation().listEarlierRejectSteps());
        }
        return steps;
    }

    /** For a name that has changed to {@code source.tables}. The record stays, so that step numbers are not reused. */
    public RunRecord retire(Owner next) {
        return new RunRecord(
                new RunIdentity(id(), "", identity.scheduledAt()), next, step, tables, window, totals, times, result);
    }

    public boolean isRetired() {
        return identity.hash().isEmpty();
    }

    public RunRecord advanceTo(Stage next, int sourceUnits, int targetUnits) {
        return with(new Step(step.number() + 1, next, sourceUnits, targetUnits, 0, 0, step.lateWriteDeadline()));
    }

    /** With the counters of the current step added to the totals. */
    public RunRecord addCopied(UnitCounters counters) {
        return with(totals.addCopied(counters, step.stage(), step.number()));
    }

    public RunRecord with(Owner next) {
        return new RunRecord(identity, next, step, tables, window, totals, times, result);
    }

    public RunRecord with(Step next) {
        return new RunRecord(identity, owner, next, tables, window, totals, times, result);
    }

    public RunRecord with(TableBinding next) {
        return new RunRecord(identity, owner, step, next, window, totals, times, result);
    }

    public RunRecord with(StreamWindow next) {
        return new RunRecord(identity, owner, step, tables, next, totals, times, result);
    }

    public RunRecord with(RunTotals next) {
        return new RunRecord(identity, owner, step, tables, window, next, times, result);
    }

    public RunRecord with(Times next) {
        return new RunRecord(identity, owner, step, tables, window, totals, next, result);
    }

    public RunRecord withResult(@Nullable RunResult next) {
        return new RunRecord(identity, owner, step, tables, window, totals, times, next);
    }

    public RunRecord withFailure(RunFailure failure, RowCounts rows) {
        return withResult(new RunResult(failure.getReason(), requireNonNull(failure.getMessage()), rows));
    }

    public RunRecord withUpdatedAt(Instant now) {
        return with(new Times(times.startedAt(), times.resumedAt(), now, times.idleTime()));
    }
}
