package io.tablestoresync.worker.engine.task;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.connector.Digest;
import io.tablestoresync.worker.engine.connector.DigestDiff;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowDiff;
import io.tablestoresync.worker.engine.connector.RowFormat;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.state.WorkUnit;
import io.tablestoresync.worker.engine.task.SplitScan.PageResult;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** What the snapshot and verification stages do with the pages of one split. */
record SplitHandlers<R extends RowBatch>(
        TaskContext context, RowPipeline<R> pipeline, RunRecord run, SplitPlan plan, UnitTask task) {
    /** Data that expires this soon may be gone between its scan and its lookup. */
    static final Duration LOOKUP_MARGIN = Duration.ofMinutes(10);

    RepeatingTask.Step copy() {
        SplitScan<R> scan = createScan();
        boolean digests = context.settings().verify() && scan.resumeDigest();
        return scan.createWork((page, recorder) -> {
            TransformResult<R> transformed = pipeline.format().transform(page);
            Digest digest = digests ? computeDigest(transformed, page) : null;
            UnitCounters unselected = recorder.recordUnselected(transformed);
            return write(transformed.rows(), transformed.selected(), recorder)
                    .thenApply(counters -> new PageResult(counters.plus(unselected), digest));
        });
    }

    RepeatingTask.Step digest() {
        SplitScan<R> scan = createScan();
        if (!scan.resumeDigest()) {
            throw new IllegalStateException("the stored digest does not match its checkpoint");
        }
        // Otherwise an earlier step has recorded the rows whose transformation fails.
        boolean recordsRejects = isOnSource()
                && context.copy().mode() == Mode.VERIFY
                && run.totals().repair() == null;
        return scan.createWork((page, recorder) -> {
            TransformResult<R> rows = isOnSource()
                    ? pipeline.format().transform(page)
                    : TransformResult.unchanged(page, pipeline.format().selectOwnedRows(page));
            UnitCounters counters = UnitCounters.ofKept(recordsRejects ? rows.selected().length : page.size());
            if (recordsRejects) {
                counters = recorder.recordUnselected(rows).plus(recorder.toCounters(counters.rows(), 0));
            }
            return CompletableFuture.completedFuture(new PageResult(counters, computeDigest(rows, page)));
        });
    }

    RepeatingTask.Step repair() {
        context.watermarks()
                .recordStart(requireNonNull(run.tables().target()), null, context.getSourceTime(), task.cancellation());
        return createScan().createWork((page, recorder) -> {
            TransformResult<R> transformed = pipeline.format().transform(page);
            UnitCounters unselected = recorder.recordUnselected(transformed);
            return compareWithTarget(transformed).thenCompose(diff -> {
                int[] indexes = diff.toIndexes();
                UnitCounters unwritten =
                        unselected.plus(UnitCounters.ofKept(transformed.selected().length - indexes.length));
                return write(transformed.rows(), indexes, recorder)
                        .thenApply(counters -> new PageResult(counters.plus(unwritten), null));
            });
        });
    }

    /** A split of the source finds missing and different rows, and one of the target finds extra rows. */
    RepeatingTask.Step compare() {
        SplitScan<R> scan = createScan();
        return scan.createWork((page, recorder) -> {
            if (!isOnSource()) {
                int[] owned = pipeline.format().selectOwnedRows(page);
                return pipeline.lookup()
                        .findExtraRows(page, owned, createDigestDiff(), task.cancellation())
                        .thenApply(extra -> recordDiff(page, new RowDiff(extra, List.of()), scan, recorder));
            }
            TransformResult<R> rows = pipeline.format().transform(page);
            return compareWithTarget(rows).thenApply(diff -> recordDiff(rows.rows(), diff, scan, recorder));
        });
    }

    private CompletableFuture<RowDiff> compareWithTarget(TransformResult<R> rows) {
        return pipeline.lookup().compare(rows.rows(), rows.selected(), createDigestDiff(), task.cancellation());
    }

    private PageResult recordDiff(R rows, RowDiff diff, SplitScan<R> scan, IssueRecorder recorder) {
        RowFormat<R> format = pipeline.format();
        RowIssue.Kind missingKind = isOnSource() ? RowIssue.Kind.Missing : RowIssue.Kind.Extra;
        recorder.recordDifferences(missingKind, format, rows, scan.limitStored(diff.missing()));
        recorder.recordDifferences(RowIssue.Kind.Different, format, rows, scan.limitStored(diff.different()));
        long keyHashSum = Arrays.stream(diff.toIndexes())
                .mapToLong(index -> format.hashKey(rows, index))
                .sum();
        UnitCounters differences = UnitCounters.ofDifferences(
                diff.missing().size(), diff.different().size(), keyHashSum);
        return new PageResult(UnitCounters.ofKept(rows.size()).plus(differences), null);
    }

    private Digest computeDigest(TransformResult<R> rows, R page) {
        Digest.Builder digest = new Digest.Builder();
        pipeline.format().addToDigest(rows.rows(), rows.selected(), plan.horizonMicros(), digest);
        return digest.build(page.size());
    }

    private CompletableFuture<UnitCounters> write(R rows, int[] indexes, IssueRecorder recorder) {
        RowFormat<R> format = pipeline.format();
        WriteListener listener = recorder.createListener(index -> format.hashKey(rows, index), true);
        var written = pipeline.sink().write(rows, indexes, listener, task.cancellation());
        return written.thenApply(counts -> recorder.toCounters(counts, 0));
    }

    private DigestDiff createDigestDiff() {
        Digest own = requireNonNull(isOnSource() ? plan.sourceDigest() : plan.targetDigest());
        Digest other = requireNonNull(isOnSource() ? plan.targetDigest() : plan.sourceDigest());
        long horizonMicros = Math.max(plan.horizonMicros(), context.computeHorizonMicros(LOOKUP_MARGIN));
        return new DigestDiff(horizonMicros, own, other);
    }

    private SplitScan<R> createScan() {
        return new SplitScan<>(context, pipeline, plan, task);
    }

    private boolean isOnSource() {
        return task.unit().kind() == WorkUnit.Kind.SOURCE;
    }
}
