package io.tablestoresync.worker.engine.task;

import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.connector.Digest;
import io.tablestoresync.worker.engine.connector.ErrorKind;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.connector.ServiceException;
import io.tablestoresync.worker.engine.connector.SnapshotSource;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.state.WorkUnit;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Scans one split from its checkpoint, one page in each step. Pages are processed while the next ones are read. */
final class SplitScan<R extends RowBatch> {
    /** All differences are counted, but a unit stores the keys of only this many. */
    static final int MAX_STORED_DIFFERENCES = 10_000;

    /** What a page adds to the unit's counters and digest. */
    record PageResult(UnitCounters counters, @Nullable Digest digest) {}

    interface PageHandler<R> {
        CompletableFuture<PageResult> handle(R rows, IssueRecorder recorder);
    }

    private final TaskContext context;
    private final UnitTask task;
    private final SnapshotSource<R> source;
    private final TableRef table;
    private final String split;
    private final AtomicLong differenceCount;
    private @Nullable String token;
    private long ordinal;

    /** Of the pages that the checkpoint has passed. */
    private Digest digest = Digest.EMPTY;

    SplitScan(TaskContext context, RowPipeline<R> pipeline, SplitPlan plan, UnitTask task) {
        boolean onSource = task.unit().kind() == WorkUnit.Kind.SOURCE;
        Checkpoint start = task.getStart();
        this.context = context;
        this.task = task;
        source = onSource ? pipeline.source() : pipeline.target();
        table = onSource ? context.copy().source() : context.copy().target();
        List<String> splits = onSource ? plan.sourceSplits() : plan.targetSplits();
        split = splits.get(task.unit().index());
        differenceCount =
                new AtomicLong(start.counters().missing() + start.counters().different());
        token = start.token();
        ordinal = start.getNextOrdinal();
    }

    RepeatingTask.Step createWork(PageHandler<R> handler) {
        return () -> scanPage(handler);
    }

    /** Those of {@code indexes} that fit the limit on stored differences. */
    List<Integer> limitStored(List<Integer> indexes) {
        long remaining = MAX_STORED_DIFFERENCES - differenceCount.getAndAdd(indexes.size());
        return indexes.subList(0, (int) Math.max(0, Math.min(indexes.size(), remaining)));
    }

    /** Returns false if the rows before the checkpoint were not digested. */
    boolean resumeDigest() {
        long rowCount = task.getStart().counters().rows().read();
        if (rowCount == 0) {
            return true;
        }
        Optional<String> detail = context.state().readUnitDetail(task.step(), task.unit(), task.cancellation());
        Optional<Digest> stored = detail.map(Digest::parse).filter(partial -> partial.getScannedCount() == rowCount);
        digest = stored.orElse(Digest.EMPTY);
        return stored.isPresent();
    }

    private Optional<Duration> scanPage(PageHandler<R> handler) {
        Page<R> page = readPage();
        String nextToken = page.nextToken();
        int rowCount = page.rows().size();
        CompletableFuture<PageResult> handled;
        try {
            context.limits().acquire(rowCount, page.byteCount(), task.cancellation());
            handled = handler.handle(page.rows(), new IssueRecorder(context, task, ordinal));
        } catch (RuntimeException e) {
            handled = CompletableFuture.failedFuture(e);
        }
        task.addPage(handled.whenComplete((result, error) -> page.close()), (checkpoint, result) -> {
            if (result.digest() != null) {
                digest = digest.plus(result.digest());
            }
            String detail = result.digest() == null ? null : digest.encode();
            return new UnitTask.TaskProgress(checkpoint.afterPage(result.counters(), nextToken), detail);
        });
        ordinal += rowCount;
        token = nextToken;
        return nextToken == null ? RepeatingTask.DONE : RepeatingTask.AGAIN;
    }

    private Page<R> readPage() {
        try {
            return TokenRejectedException.translate(token, () -> source.readPage(split, token, task.cancellation()));
        } catch (ServiceException e) {
            if (e.getKind() == ErrorKind.INVALID) {
                // The same request was valid when the plan was made.
                throw new RunFailure(
                        Reason.PlanExpired,
                        "The service no longer accepts the stored splits of %s. Set a new rerun value to start over."
                                .formatted(table));
            }
            throw e;
        }
    }
}
