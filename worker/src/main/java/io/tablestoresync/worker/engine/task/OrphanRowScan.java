package io.tablestoresync.worker.engine.task;

import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.spec.DataLoss;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.connector.DigestDiff;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowFormat;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.UnitCounters;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Finds the rows of a split of the target that the source no longer has, and with {@code repair} deletes them. */
public record OrphanRowScan<R extends RowBatch>(
        TaskContext context, RowPipeline<R> pipeline, RunRecord run, SplitPlan plan, UnitTask task) {
    /** Changing either setting after a failed scan is the user's consent to delete the rows that it listed. */
    public static String formatSettings(ResolvedJob job) {
        return job.settings().repair() + " " + job.rerun();
    }

    RepeatingTask.Step createWork() {
        if (context.copy().allows(DataLoss.EXTRA_ROWS)) {
            return () -> task.finish(null);
        }
        boolean deletes = mayDelete();
        RowFormat<R> format = pipeline.format();
        SplitScan<R> scan = new SplitScan<>(context, pipeline, plan, task);
        return scan.createWork((page, recorder) -> {
            DigestDiff allRows = new DigestDiff(context.computeHorizonMicros(SplitHandlers.LOOKUP_MARGIN), null, null);
            return pipeline.lookup()
                    .findExtraRows(page, format.selectOwnedRows(page), allRows, task.cancellation())
                    .thenCompose(orphans -> {
                        if (deletes) {
                            return delete(page, orphans, recorder);
                        }
                        recorder.recordDifferences(RowIssue.Kind.Extra, format, page, scan.limitStored(orphans));
                        return CompletableFuture.completedFuture(UnitCounters.ofKept(page.size())
                                .plus(UnitCounters.ofDifferences(orphans.size(), 0, 0)));
                    })
                    .thenApply(counters -> new SplitScan.PageResult(counters, null));
        });
    }

    private CompletableFuture<UnitCounters> delete(R page, List<Integer> orphans, IssueRecorder recorder) {
        UnitCounters kept = UnitCounters.ofKept(page.size() - orphans.size());
        WriteListener listener =
                recorder.createListener(index -> pipeline.format().hashKey(page, index), true);
        var deleted = pipeline.sink().delete(page, orphans, listener, task.cancellation());
        return deleted.thenApply(counts -> kept.plus(recorder.toCounters(counts, 0)));
    }

    /** A target with other writers may have rows of theirs, so those are listed before any is deleted. */
    private boolean mayDelete() {
        String listedBy = run.tables().orphansListedBy();
        return context.settings().repair()
                && ((listedBy != null && !listedBy.equals(formatSettings(context.job())))
                        || context.readHistory(task.cancellation()).isExclusiveTo(context.copy()));
    }
}
