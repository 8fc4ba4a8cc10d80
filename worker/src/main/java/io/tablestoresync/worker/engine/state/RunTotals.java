package io.tablestoresync.worker.engine.state;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.api.status.Verification;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the completed steps of a run have counted.
 *
 * @param repair null until a repair has run
 * @param rejectSteps the steps that have stored rejected keys
 * @param comparison null until rows have been compared
 * @param attributes null unless the attributes of some series differ or were repaired
 * @param snapshotRowCount how many of the written rows came from the snapshot; null if none is known to
 */
public record RunTotals(
        @JsonProperty("copy") UnitCounters copy,
        @JsonProperty("repair") @Nullable UnitCounters repair,
        @JsonProperty("rejectSteps") List<Long> rejectSteps,
        @JsonProperty("comparison") @Nullable Comparison comparison,
        @JsonProperty("attributes") @Nullable Comparison attributes,
        @JsonProperty("snapshotRowCount") @Nullable Long snapshotRowCount) {
    public static final RunTotals NONE = new RunTotals(UnitCounters.NONE, null, List.of(), null, null, null);

    /**
     * The outcome of verification.
     *
     * @param step under which the keys are stored
     * @param keyHashSum of the missing and different rows
     * @param rejectedCount how many of those rows the target rejected within {@code errorLimit}; null until known
     */
    public record Comparison(
            @JsonProperty("step") long step,
            @JsonProperty("counts") Verification counts,
            @JsonProperty("faultyKeys") long keyHashSum,
            @JsonProperty("rejectedCount") @Nullable Long rejectedCount) {}

    RunTotals addCopied(UnitCounters copied, Stage stage, long step) {
        Long snapshotRows = stage == Stage.SNAPSHOT ? Long.valueOf(copied.rows().written()) : snapshotRowCount;
        return new RunTotals(copy.plus(copied), null, addRejectStep(step, copied), null, attributes, snapshotRows);
    }

    public RunTotals withRepair(UnitCounters repaired, long step) {
        return new RunTotals(copy, repaired, addRejectStep(step, repaired), null, attributes, snapshotRowCount);
    }

    public RunTotals withCopy(UnitCounters next, List<Long> nextRejectSteps) {
        return new RunTotals(next, repair, nextRejectSteps, comparison, attributes, snapshotRowCount);
    }

    public RunTotals withComparison(Comparison next) {
        return new RunTotals(copy, repair, rejectSteps, next, attributes, snapshotRowCount);
    }

    public RunTotals withAttributes(@Nullable Comparison next) {
        return new RunTotals(copy, repair, rejectSteps, comparison, next, snapshotRowCount);
    }

    public RunTotals withoutVerification() {
        return new RunTotals(copy, null, rejectSteps, null, null, snapshotRowCount);
    }

    /** Of rows and series attributes together. Requires {@link #comparison}. */
    public Verification sumDifferences() {
        Verification rows = requireNonNull(comparison).counts();
        return attributes == null ? rows : rows.plus(attributes.counts());
    }

    private List<Long> addRejectStep(long step, UnitCounters counters) {
        return counters.rows().rejected() == 0
                ? rejectSteps
                : Stream.concat(rejectSteps.stream(), Stream.of(step)).toList();
    }
}
