package io.tablestoresync.worker.engine.run;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Comparators;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.Digest;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.Clocks;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunTotals;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.state.UnitRecord;
import io.tablestoresync.worker.engine.state.WorkUnit;
import io.tablestoresync.worker.engine.task.ChangedKeyFilter;
import io.tablestoresync.worker.engine.task.OrphanRowScan;
import io.tablestoresync.worker.engine.task.ShardEnumerator;
import io.tablestoresync.worker.engine.task.TableHandlers;
import io.tablestoresync.worker.engine.transform.FieldNames;
import java.time.Instant;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Decides what follows a step whose units are all done. {@code view} was read with details. */
record StageTransitions(ResolvedJob job, RunView view, TimingConfig timing, Clocks clocks) {
    Transition computeNext() {
        RunRecord run = view.run();
        SplitPlan plan = view.parsePlan();
        UnitCounters counters = view.sumCounters();
        return switch (run.stage()) {
            case SAVE_DEFINITION ->
                Transition.to(Stage.PREPARE, run.with(parseTableResult().tables()), plan);
            case PREPARE -> afterPrepare(run);
            case SNAPSHOT -> afterSnapshot(run, plan, counters);
            case SCAN_ORPHANS -> afterOrphanScan(run, plan, counters);
            case REPLICATE -> afterReplication(run.addCopied(counters), plan);
            case COPY_ATTRIBUTES -> afterLastWrites(run, plan, counters, plan);
            case CHECK -> afterCheck(run);
            case DIGEST -> afterDigest(run, plan);
            case REPAIR -> afterRepair(run, plan, counters);
            case COMPARE -> afterCompare(run, plan);
            case FILTER_CHANGED -> afterFilter(run, plan);
            // Verification may have been enabled meanwhile.
            case CUTOVER ->
                job.settings().verify() && run.totals().comparison() == null
                        ? Transition.to(Stage.CHECK, run, plan)
                        : finish(run, plan);
        };
    }

    private Transition afterPrepare(RunRecord previous) {
        TableHandlers.Result prepared = parseTableResult();
        RunRecord run = previous.with(prepared.tables());
        StreamWindow window = prepared.window();
        SplitPlan plan = prepared.plan();
        if (window != null && !window.hasSnapshot()) {
            return Transition.toReplication(run, window, plan);
        }
        RunRecord next = window == null ? run : run.with(window);
        return new Transition(next.advanceTo(Stage.SNAPSHOT, plan.sourceSplits().size(), 0), plan);
    }

    private Transition afterSnapshot(RunRecord run, SplitPlan plan, UnitCounters copied) {
        // A job of many tables applies this check to its total.
        Optional<RunFailure> noFieldKept =
                FieldNames.checkAnyFieldKept(job.copy().transform(), copied.rows());
        if (noFieldKept.isPresent() && run.owner().jobRunId() == null) {
            return new Transition(run.withFailure(noFieldKept.get(), copied.rows()), plan);
        }
        if (run.window() == null) {
            return afterLastWrites(run, plan, copied, plan.withDigests(sumDigests(WorkUnit.Kind.SOURCE), null));
        }
        return checkErrorLimit(run, plan, copied)
                .orElseGet(() -> run.tables().mayHaveOrphans()
                        ? scanOrphans(run.addCopied(copied), plan)
                        : replicateAfterSnapshot(run.addCopied(copied), plan));
    }

    private Transition afterOrphanScan(RunRecord run, SplitPlan plan, UnitCounters scanned) {
        long orphanCount = scanned.missing() + scanned.rows().rejected();
        if (orphanCount == 0) {
            return replicateAfterSnapshot(
                    run.with(run.tables().withoutOrphans()).with(run.totals().withoutVerification()), plan);
        }

        // The failed run is left at the start of another scan, from which it resumes.
        var comparison =
                new RunTotals.Comparison(run.step().number(), new Verification(0, 0, orphanCount, 0, 0), 0, null);
        RunRecord listed = run.with(run.totals().withComparison(comparison))
                .with(run.tables().withOrphansListedBy(OrphanRowScan.formatSettings(job)));
        RunFailure failure = FailurePolicy.orphansRemain(job.copy(), orphanCount);
        return scanOrphans(listed.withFailure(failure, run.totals().copy().rows()), plan);
    }

    private Transition scanOrphans(RunRecord run, SplitPlan plan) {
        return new Transition(
                run.advanceTo(Stage.SCAN_ORPHANS, 0, plan.targetSplits().size()), coverLateWrites(plan));
    }

    private Transition replicateAfterSnapshot(RunRecord run, SplitPlan plan) {
        // The snapshot has changes up to now. Replaying older ones and stopping earlier would revert some of them.
        SourceTime snapshotEnd = clocks.toLatestSourceTime(clocks.now());
        StreamWindow window = requireNonNull(run.window());
        boolean endsWhenCaughtUp = job.copy().mode() == Mode.INCREMENTAL
                && window.end() != null
                && window.end().isBefore(snapshotEnd);
        StreamWindow next =
                endsWhenCaughtUp ? window.withEnd(window.requestedEnd(), null) : window.extendTo(snapshotEnd);
        return Transition.toReplication(run, next, coverLateWrites(plan));
    }

    private SplitPlan coverLateWrites(SplitPlan plan) {
        Instant deadline = view.records().map(UnitRecord::lateWriteDeadline).reduce(Instant.EPOCH, Comparators::max);
        return plan.coverLateWrites(deadline, clocks.now());
    }

    private Transition afterReplication(RunRecord run, SplitPlan plan) {
        SplitPlan offsets = view.carryOverOffsets(plan, timing.stream().lateWriteWindow(), clocks.now());
        StreamWindow window = requireNonNull(run.window());
        StreamWindow.LowWatermark watermark = window.computeWatermark(offsets.shards().stream()
                .flatMap(shard -> Stream.ofNullable(shard.start()))
                .map(state ->
                        Checkpoint.START.afterChanges(UnitCounters.NONE, state).markDone())
                .toList());
        ShardEnumerator.Result result = parseResult(ShardEnumerator.Result.class);
        StreamWindow extended = window.extendTo(result.latestCopied());
        if (!extended.equals(window) || !result.expired().isEmpty()) {
            return Transition.toReplication(
                    run, extended.withWatermark(watermark, null), offsets.withoutShards(result.expired()));
        }

        // A run without an end did not wait for late changes. The next run replicates those.
        SourceTime syncedThrough = window.end() != null
                ? window.end()
                : watermark.time().minus(job.settings().settleTime());
        return Transition.to(Stage.COPY_ATTRIBUTES, run.with(window.withWatermark(watermark, syncedThrough)), offsets);
    }

    private Transition afterLastWrites(RunRecord run, SplitPlan plan, UnitCounters copied, SplitPlan nextPlan) {
        return checkErrorLimit(run, plan, run.totals().copy().plus(copied))
                .orElseGet(() -> Transition.to(Stage.CHECK, run.addCopied(copied), nextPlan));
    }

    private Transition afterCheck(RunRecord previous) {
        TableHandlers.Result checked = parseTableResult();
        SplitPlan plan = checked.plan();
        RunRecord run = previous.with(previous.tables()
                        .withExclusive(Boolean.TRUE.equals(checked.tables().exclusive())))
                .with(previous.totals().withAttributes(checked.attributes()));
        if (!job.settings().verify()) {
            return finish(run, plan);
        }
        if (plan.targetSplits().isEmpty()) {
            // Verification was enabled after the check had run.
            return Transition.to(Stage.CHECK, run, plan);
        }
        int sourceUnits = plan.sourceDigest() == null ? plan.sourceSplits().size() : 0;
        return new Transition(
                run.advanceTo(Stage.DIGEST, sourceUnits, plan.targetSplits().size()), plan);
    }

    private Transition afterDigest(RunRecord previous, SplitPlan plan) {
        UnitCounters scanned = sumCounters(WorkUnit.Kind.SOURCE);
        Optional<Transition> failed = checkErrorLimit(previous, plan, scanned);
        if (failed.isPresent()) {
            return failed.get();
        }

        Digest source =
                requireNonNull(plan.sourceDigest() != null ? plan.sourceDigest() : sumDigests(WorkUnit.Kind.SOURCE));
        Digest target = requireNonNull(sumDigests(WorkUnit.Kind.TARGET));
        boolean repaired = previous.totals().repair() != null;
        RunRecord run = job.copy().mode() == Mode.VERIFY && !repaired ? previous.addCopied(scanned) : previous;
        int sourceUnits =
                source.hasRowsDifferingFrom(target) ? plan.sourceSplits().size() : 0;
        int targetUnits = run.tables().reversible() && target.hasRowsDifferingFrom(source)
                ? plan.targetSplits().size()
                : 0;
        SplitPlan digested = plan.withDigests(source, target);
        if (sourceUnits + targetUnits == 0) {
            return finish(withComparison(run, UnitCounters.NONE, countSurplus(digested, 0)), plan);
        }
        boolean repairs = job.settings().repair() && !repaired && sourceUnits > 0;
        RunRecord next = run.advanceTo(repairs ? Stage.REPAIR : Stage.COMPARE, sourceUnits, repairs ? 0 : targetUnits);
        return new Transition(next, digested);
    }

    private Transition afterRepair(RunRecord run, SplitPlan plan, UnitCounters repaired) {
        RunTotals totals = run.totals().withRepair(repaired, run.step().number());
        RunRecord next =
                run.with(job.copy().mode() == Mode.VERIFY ? totals.withCopy(repaired, totals.rejectSteps()) : totals);
        return checkErrorLimit(run, plan, repaired)
                .orElseGet(() -> Transition.to(Stage.CHECK, next, plan.withoutSplits()));
    }

    private Transition afterCompare(RunRecord previous, SplitPlan plan) {
        UnitCounters differences = sumCounters(WorkUnit.Kind.SOURCE);
        long extraCount = previous.tables().reversible()
                ? sumCounters(WorkUnit.Kind.TARGET).missing()
                : countSurplus(plan, differences.missing());
        RunRecord run = withComparison(previous, differences, extraCount);
        return ResultEvaluator.isAcceptable(job.copy(), run)
                ? finish(run, plan)
                : Transition.to(Stage.FILTER_CHANGED, run, plan.withoutSplits());
    }

    private Transition afterFilter(RunRecord run, SplitPlan plan) {
        ChangedKeyFilter.ChangedCounts changed = parseResult(ChangedKeyFilter.ChangedCounts.class);
        RunTotals.Comparison previous = requireNonNull(run.totals().comparison());
        Verification counts = previous.counts();
        Verification remaining = new Verification(
                counts.missing() - changed.missing(),
                counts.different() - changed.different(),
                counts.extra() - changed.extra(),
                changed.missing() + changed.different() + changed.extra(),
                counts.repaired());
        var comparison = new RunTotals.Comparison(
                previous.step(), remaining, previous.keyHashSum() - changed.keyHashSum(), changed.rejectedCount());
        return finish(run.with(run.totals().withComparison(comparison)), plan);
    }

    /** The number of extra rows, where they cannot be looked up in the source. */
    private static long countSurplus(SplitPlan plan, long missingCount) {
        long matchedCount = requireNonNull(plan.sourceDigest()).getRowCount() - missingCount;
        return Math.max(0, requireNonNull(plan.targetDigest()).getRowCount() - matchedCount);
    }

    private static RunRecord withComparison(RunRecord run, UnitCounters differences, long extraCount) {
        UnitCounters repair = run.totals().repair();
        long repairedCount = repair == null ? 0 : repair.rows().written();
        var counts = new Verification(differences.missing(), differences.different(), extraCount, 0, repairedCount);
        return run.with(run.totals()
                .withComparison(new RunTotals.Comparison(run.step().number(), counts, differences.keyHashSum(), null)));
    }

    /** A run that fails here keeps its step, from which it resumes. */
    private Optional<Transition> checkErrorLimit(RunRecord run, SplitPlan plan, UnitCounters counters) {
        if (!FailurePolicy.exceedsErrorLimit(job, counters.rows())) {
            return Optional.empty();
        }
        RowCounts rows = new RunReportBuilder(job).countStoredRows(run, view);
        return Optional.of(
                new Transition(run.withFailure(FailurePolicy.rowsRejected(job.copy(), counters), rows), plan));
    }

    private Transition finish(RunRecord run, SplitPlan plan) {
        RunRecord ended = run.withResult(ResultEvaluator.evaluate(job.copy(), run));
        boolean cutsOver = ended.hasSucceeded() && job.copy().mode() == Mode.CONTINUOUS && run.stage() != Stage.CUTOVER;
        return cutsOver
                ? Transition.to(Stage.CUTOVER, run, plan.withoutSplits())
                : new Transition(ended, plan.withoutSplits());
    }

    private UnitCounters sumCounters(WorkUnit.Kind side) {
        return view.sumCounters(unit -> unit.kind() == side);
    }

    /** Null unless every row that these units read was digested. */
    private @Nullable Digest sumDigests(WorkUnit.Kind side) {
        Digest sum = Digest.EMPTY;
        for (WorkUnit unit : view.units()) {
            if (unit.kind() == side) {
                String detail = requireNonNull(view.findRow(unit)).detail();
                Digest part = detail == null ? null : Digest.parse(detail);
                UnitCounters counters = view.getRecord(unit).checkpoint().counters();
                if (part == null || part.getScannedCount() != counters.rows().read()) {
                    return null;
                }
                sum = sum.plus(part);
            }
        }
        return sum;
    }

    private TableHandlers.Result parseTableResult() {
        return parseResult(TableHandlers.Result.class);
    }

    private <T> T parseResult(Class<T> type) {
        return requireNonNull(view.findRow(WorkUnit.SINGLE)).parseDetail(type);
    }
}
