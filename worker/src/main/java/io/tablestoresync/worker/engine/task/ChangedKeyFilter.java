package io.tablestoresync.worker.engine.task;

import static java.util.Objects.requireNonNull;

import com.carrotsearch.hppc.LongHashSet;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Comparators;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.Multiset;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.spec.WriteMode;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.TableBinding;
import org.jspecify.annotations.Nullable;

/** Finds the differences whose keys were rejected, or were written to the source after the copy. */
public final class ChangedKeyFilter {
    /**
     * The differences that later changes explain.
     *
     * @param keyHashSum of the missing and different rows
     * @param rejectedCount the other missing and different rows whose keys were rejected; null in release 0.1.0
     */
    public record ChangedCounts(
            @JsonProperty("missing") long missing,
            @JsonProperty("different") long different,
            @JsonProperty("extra") long extra,
            @JsonProperty("faultyKeys") long keyHashSum,
            @JsonProperty("rejectedCount") @Nullable Long rejectedCount) {}

    private final TaskContext context;
    private final RunRecord run;
    private final SplitPlan plan;
    private final CancellationToken cancellation;
    private final Multiset<RowIssue.Kind> changedKinds = EnumMultiset.create(RowIssue.Kind.class);
    private long changedKeyHashSum;

    /** The keys of missing and different rows that nothing explains yet. */
    private final LongHashSet unexplained = new LongHashSet();

    private final LongHashSet unexplainedExtra = new LongHashSet();

    ChangedKeyFilter(TaskContext context, RunRecord run, SplitPlan plan, CancellationToken cancellation) {
        this.context = context;
        this.run = run;
        this.plan = plan;
        this.cancellation = cancellation;
    }

    /** The first source time that is certainly not before the run. */
    static SourceTime getStartTime(RunRecord run, Clocks clocks) {
        return clocks.toLatestSourceTime(run.times().startedAt().plusMillis(1));
    }

    /** A target that only this source has ever written cannot have rows of its own. */
    public static boolean areExtraRowsErrors(CopyConfig copy, TableBinding tables) {
        boolean replaced =
                copy.sink().mode() == WriteMode.REPLACE && !copy.sink().shared();
        return !copy.allows(DataLoss.EXTRA_ROWS) && (Boolean.TRUE.equals(tables.exclusive()) || replaced);
    }

    ChangedCounts apply() {
        long step = requireNonNull(run.totals().comparison()).step();
        context.issues().forEach(step, cancellation, entry -> {
            if (isError(entry)) {
                getUnexplained(entry).add(entry.keyHash());
            }
        });
        if (!context.admin().source().streamId().isEmpty()) {
            removeChangedKeys();
        }
        context.issues().update(step, cancellation, this::markIfChanged);
        return new ChangedCounts(
                changedKinds.count(RowIssue.Kind.Missing),
                changedKinds.count(RowIssue.Kind.Different),
                changedKinds.count(RowIssue.Kind.Extra),
                changedKeyHashSum,
                countRejectedKeys());
    }

    private RowIssue.Entry markIfChanged(RowIssue.Entry entry) {
        if (!isError(entry) || getUnexplained(entry).contains(entry.keyHash())) {
            return entry;
        }
        RowIssue.Kind kind = entry.getOriginalKind();
        boolean inSource = kind == RowIssue.Kind.Missing || kind == RowIssue.Kind.Different;
        changedKinds.add(inSource ? kind : RowIssue.Kind.Extra);
        changedKeyHashSum += inSource ? entry.keyHash() : 0;
        // An earlier attempt at this step may have marked it.
        return entry.issue().kind() == RowIssue.Kind.Changed ? entry : entry.markChanged();
    }

    private boolean isError(RowIssue.Entry entry) {
        return entry.getOriginalKind() != RowIssue.Kind.Extra || areExtraRowsErrors(context.copy(), run.tables());
    }

    private LongHashSet getUnexplained(RowIssue.Entry entry) {
        return entry.getOriginalKind() == RowIssue.Kind.Extra ? unexplainedExtra : unexplained;
    }

    /** A key can be rejected many times, or be rejected and later written. */
    private long countRejectedKeys() {
        int initialSize = unexplained.size();
        for (long step : run.totals().rejectSteps()) {
            context.issues().forEach(step, cancellation, entry -> unexplained.remove(entry.keyHash()));
        }
        return (long) initialSize - unexplained.size();
    }

    private void removeChangedKeys() {
        // A change appears in the stream shortly after its write.
        cancellation.sleep(Comparators.min(
                context.settings().settleTime(), context.timing().checkpointInterval()));
        SourceTime runStart = getStartTime(run, context.readClocks());
        SourceTime deletesSince = areEarlierDeletesPending() ? SourceTime.EPOCH : runStart;
        try {
            new ChangeScan<>(context, context.pipeline(), plan, cancellation)
                    .scan(computeScanStart(runStart), (keyHash, writeTime) -> {
                        unexplained.remove(keyHash);
                        if (!writeTime.isBefore(deletesSince)) {
                            unexplainedExtra.remove(keyHash);
                        }
                        return !unexplained.isEmpty() || !unexplainedExtra.isEmpty();
                    });
        } catch (ServiceException e) {
            if (e.getKind().isRetryable()) {
                throw e;
            }
            context.log()
                    .atWarn("verification")
                    .log("Cannot read the stream, so later changes count as differences. {}", e.getMessage());
        }
    }

    /** No further snapshot removes a row that the source deleted before a Verify run. Only a schedule is going to. */
    private boolean areEarlierDeletesPending() {
        return context.copy().mode() != Mode.VERIFY
                || unexplainedExtra.isEmpty()
                || context.readHistory(cancellation).isScheduled();
    }

    /** A run that read the stream has its offsets, and every change after them is new. */
    private SourceTime computeScanStart(SourceTime runStart) {
        if (run.window() != null) {
            return run.window().keepFrom();
        }
        String target = requireNonNull(run.tables().target());
        return context.copy().mode() == Mode.VERIFY
                ? context.watermarks().readCompleteThrough(target, cancellation).orElse(runStart)
                : runStart;
    }
}
