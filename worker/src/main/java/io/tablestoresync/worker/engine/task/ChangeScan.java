package io.tablestoresync.worker.engine.task;

import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ChangeSource;
import io.tablestoresync.worker.engine.connector.ChangeSource.ChangePage;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.engine.state.ShardOffset;
import io.tablestoresync.worker.engine.state.ShardState;
import io.tablestoresync.worker.engine.state.SplitPlan;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the source's stream from a run's final offsets up to the present. The order of shards is arbitrary. */
record ChangeScan<R extends RowBatch>(
        TaskContext context, RowPipeline<R> pipeline, SplitPlan plan, CancellationToken cancellation) {
    interface Visitor {
        /** Receives each change that the run selects. Returns false to end the scan. */
        boolean visit(long keyHash, SourceTime writeTime);
    }

    /** A shard without a stored offset is read from {@code since}. */
    void scan(SourceTime since, Visitor visitor) {
        Map<String, @Nullable ShardState> offsets = new HashMap<>();
        plan.shards().forEach(shard -> offsets.put(shard.id(), shard.start()));
        SourceTime present = context.getSourceTime();
        WindowFilter filter = new WindowFilter(since, null, Duration.ZERO);
        Set<String> scannedIds = new HashSet<>();
        for (int previousCount = -1; scannedIds.size() > previousCount; ) {
            previousCount = scannedIds.size();
            ChangeSource.StreamDescription stream = pipeline.changes().describeStream(cancellation);
            SourceTime oldestRetained = present.minus(stream.retention());
            SourceTime seekTime = OffsetInitializer.computeSeekTime(context, since, oldestRetained);
            for (ChangeSource.ListedShard shard : stream.shards()) {
                if (scannedIds.add(shard.id())) {
                    ShardState start = offsets.get(shard.id());
                    if (start == null || start.offset().time().isBefore(oldestRetained)) {
                        start = ShardState.create(
                                pipeline.changes().seek(shard.id(), seekTime, cancellation), SourceTime.EPOCH);
                    }
                    if (!scanShard(start.offset(), filter, present, visitor)) {
                        return;
                    }
                }
            }
        }
    }

    private boolean scanShard(ShardOffset start, WindowFilter filter, SourceTime present, Visitor visitor) {
        ShardOffset offset = start;
        boolean atTail = false;
        while (!atTail && !offset.iterator().isEmpty() && !offset.time().isAfter(present)) {
            ChangePage<R> changes = pipeline.changes().readChanges(offset.iterator(), Long.MAX_VALUE, cancellation);
            try (Page<R> page = changes.page()) {
                WindowFilter.Result inWindow = filter.apply(offset, changes);
                TransformResult<R> transformed = pipeline.format().transformChanges(page.rows(), inWindow.indexes());
                for (int index : transformed.selected()) {
                    SourceTime writeTime = new SourceTime(page.rows().getWriteTimeMicros(index));
                    if (!visitor.visit(pipeline.format().hashKey(transformed.rows(), index), writeTime)) {
                        return false;
                    }
                }
                offset = inWindow.nextOffset();
                atTail = changes.tailTime() != null;
            }
        }
        return true;
    }
}
