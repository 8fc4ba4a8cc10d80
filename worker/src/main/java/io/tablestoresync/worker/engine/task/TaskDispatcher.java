package io.tablestoresync.worker.engine.task;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.concurrent.ResizableSemaphore;
import io.tablestoresync.worker.engine.connector.MetadataSync;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.WorkUnit;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** Creates the work of a unit, according to the stage of its step. */
public final class TaskDispatcher {
    private record CachedPlan(RunRecord.Step step, SplitPlan plan) {}

    private final TaskContext context;
    private final ResizableSemaphore planLock = new ResizableSemaphore(1);
    private volatile @Nullable CachedPlan cachedPlan;

    public TaskDispatcher(TaskContext context) {
        this.context = context;
    }

    public RepeatingTask.Step createWork(RunRecord run, UnitTask task) {
        SplitPlan plan = loadPlan(run.step(), task.cancellation());
        if (task.wasClaimedBefore()) {
            // The rows beyond the checkpoint are processed again.
            context.issues()
                    .deleteFrom(task.step(), task.unit(), task.getStart().getNextOrdinal(), task.cancellation());
        }
        context.startGracePeriod(run.tables());
        return task.unit().equals(WorkUnit.METADATA)
                ? createMetadataWork(run, task)
                : createStageWork(run, plan, task, context.pipeline());
    }

    private <R extends RowBatch> RepeatingTask.Step createStageWork(
            RunRecord run, SplitPlan plan, UnitTask task, RowPipeline<R> pipeline) {
        SplitHandlers<R> splits = new SplitHandlers<>(context, pipeline, run, plan, task);
        TableHandlers tables = new TableHandlers(context, run, plan, task);
        return switch (run.stage()) {
            case SAVE_DEFINITION -> () -> task.finish(tables.saveDefinition());
            case PREPARE -> afterLateWrites(run, () -> task.finish(tables.prepare()));
            case SNAPSHOT -> splits.copy();
            case SCAN_ORPHANS -> new OrphanRowScan<>(context, pipeline, run, plan, task).createWork();
            case REPLICATE ->
                task.unit().equals(WorkUnit.SINGLE)
                        ? new ShardEnumerator(context, task)
                        : new ShardReplicator<>(context, pipeline, requireNonNull(run.window()), plan.shards(), task);
            case COPY_ATTRIBUTES -> throw new IllegalStateException("COPY_ATTRIBUTES has only the metadata unit");
            // After success another writer may write the rows that a late write would revert.
            case CHECK -> afterLateWrites(run, () -> task.finish(tables.check()));
            case DIGEST -> splits.digest();
            case REPAIR -> splits.repair();
            case COMPARE -> splits.compare();
            case FILTER_CHANGED ->
                () -> task.finish(new ChangedKeyFilter(context, run, plan, task.cancellation()).apply());
            case CUTOVER -> tables::cutOver;
        };
    }

    private RepeatingTask.Step createMetadataWork(RunRecord run, UnitTask task) {
        MetadataSync<?> metadata = context.pipeline().metadata();
        if (metadata == null) {
            return () -> task.finish(null);
        }
        MetadataCopy<?> copy = new MetadataCopy<>(context, metadata, task);
        return switch (run.stage()) {
            case REPLICATE -> copy::refreshIfDue;
            case COPY_ATTRIBUTES ->
                afterLateWrites(run, () -> {
                    metadata.checkAttributesWritable(task.cancellation());
                    return copy.copyAll();
                });
            default -> copy::copyAll;
        };
    }

    /** Delays {@code work} until no write of an earlier step can be committed any more. */
    private RepeatingTask.Step afterLateWrites(RunRecord run, RepeatingTask.Step work) {
        return () -> context.mayHaveLateWrites(run.step().lateWriteDeadline())
                ? Optional.of(context.timing().checkpointInterval())
                : work.run();
    }

    /** Reads the plan once for all tasks of a step, and again when the step gains shards. */
    private SplitPlan loadPlan(RunRecord.Step step, CancellationToken cancellation) {
        planLock.acquire(1, cancellation);
        try {
            if (cachedPlan == null || !cachedPlan.step().equals(step)) {
                Optional<SplitPlan> stored = context.state().readPlan(step.number(), cancellation);
                cachedPlan = new CachedPlan(step, stored.orElseThrow(CancellationException::new));
            }
            return cachedPlan.plan();
        } finally {
            planLock.release(1);
        }
    }
}
