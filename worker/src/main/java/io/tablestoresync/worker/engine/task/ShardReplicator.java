package io.tablestoresync.worker.engine.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.spec.Mode;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.connector.ChangeSource.ChangePage;
import io.tablestoresync.worker.engine.connector.DecodedRow;
import io.tablestoresync.worker.engine.connector.Page;
import io.tablestoresync.worker.engine.connector.RowBatch;
import io.tablestoresync.worker.engine.connector.RowFormat;
import io.tablestoresync.worker.engine.connector.RowPipeline;
import io.tablestoresync.worker.engine.connector.SinkWriter;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.connector.TransformResult;
import io.tablestoresync.worker.engine.connector.WriteListener;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Shard;
import io.tablestoresync.worker.engine.state.ShardOffset;
import io.tablestoresync.worker.engine.state.ShardState;
import io.tablestoresync.worker.engine.state.StreamWindow;
import io.tablestoresync.worker.engine.state.UnitCounters;
import io.tablestoresync.worker.engine.state.WorkUnit;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/** Replicates one shard, after its parents, one page in each step. */
final class ShardReplicator<R extends RowBatch> implements RepeatingTask.Step {
    /** A smaller page means that the tail is near, so an immediate read would return little. */
    private static final int MIN_BACKLOG_PAGE_SIZE = 200;

    private final TaskContext context;
    private final RowPipeline<R> pipeline;
    private final StreamWindow window;
    private final List<Shard> shards;
    private final Shard shard;
    private final UnitTask task;
    private final CancellationToken cancellation;
    private final WindowFilter filter;
    private final RetentionCheck retention;

    /** Ahead of the checkpoint by the pages that are being written. */
    private ShardState readState = ShardState.create(Optional.empty(), SourceTime.EPOCH);

    /** Later than anything that a previous lease holder can have read. Null until reading starts. */
    private @Nullable SourceTime startTime;

    private KeySequencer<R> sequencer;
    private Deadline nextRead = Deadline.now();
    private int emptyReadCount;

    ShardReplicator(
            TaskContext context, RowPipeline<R> pipeline, StreamWindow window, List<Shard> shards, UnitTask task) {
        this.context = context;
        this.pipeline = pipeline;
        this.window = window;
        this.shards = shards;
        this.shard = shards.get(task.unit().index());
        this.task = task;
        this.cancellation = task.cancellation();
        this.filter = new WindowFilter(
                window.keepFrom(), window.end(), context.settings().settleTime());
        this.retention = new RetentionCheck(context, window);
        this.sequencer = new KeySequencer<>(pipeline.format());
    }

    @Override
    public Optional<Duration> run() {
        if (startTime == null) {
            return start();
        }
        if (task.isReplicationEnding()) {
            return task.finish(null);
        }
        if (!nextRead.hasPassed()) {
            return Optional.of(nextRead.getRemaining());
        }

        if (getCheckpointState().isReplayDue(context.getTargetTime())) {
            SourceTime from = flush(ShardState::startReplay).offset().time();
            context.log()
                    .atInfo("replay")
                    .addKeyValue("unit", task.unit().id())
                    .addKeyValue("from", from)
                    .log("Replaying changes after a write of unknown outcome.");
        } else if (!hasReachedEnd(startTime)) {
            replicatePage(startTime);
        } else if (flush(UnaryOperator.identity()).replays().isEmpty()) {
            return task.finish(null);
        } else {
            task.updateCheckpoint(checkpoint -> checkpoint.withProgress(checkpoint.progress() + 1));
            nextRead = Deadline.after(context.timing().stream().pollInterval());
        }
        return Optional.of(nextRead.getRemaining());
    }

    private Optional<Duration> start() {
        ShardState start = task.getStart().shard();
        if (start == null) {
            List<Checkpoint> parents = listParentCheckpoints();
            if (!parents.stream().allMatch(Checkpoint::done)) {
                return Optional.of(context.timing().checkpointInterval());
            }
            List<ShardState> finishedParents = parents.stream()
                    .map(Checkpoint::shard)
                    .filter(parent -> parent != null && parent.isFinished())
                    .toList();
            if (finishedParents.size() < parents.size()) {
                // A parent stopped before its end, so no change of this shard is in the window.
                return task.finish(null);
            }
            start = (shard.start() != null ? shard.start() : seekOldest(finishedParents)).inheritFrom(finishedParents);
        }
        ShardState covered = start.coverPredecessor(task.getLateWriteDeadline(), context.getTargetTime());
        flush(unused -> covered);
        startTime = context.getSourceTime();
        return RepeatingTask.AGAIN;
    }

    private List<Checkpoint> listParentCheckpoints() {
        RunView view = task.coordinator().getView();
        return IntStream.range(0, shards.size())
                .filter(index -> shard.parents().contains(shards.get(index).id()))
                .mapToObj(index -> view.getRecord(new WorkUnit(WorkUnit.Kind.SOURCE, index))
                        .checkpoint())
                .toList();
    }

    private ShardState seekOldest(List<ShardState> parents) {
        SourceTime since = parents.stream()
                .map(ShardState::readThrough)
                .reduce(SourceTime::max)
                .orElse(window.from());
        Optional<String> iterator =
                retention.translateErrors(since, () -> pipeline.changes().seek(shard.id(), null, cancellation));
        retention.checkRetained(since);
        return ShardState.create(iterator, since);
    }

    /** A replay continues to the offset that the shard had reached, or it would leave old data in the target. */
    private boolean hasReachedEnd(SourceTime present) {
        ShardOffset offset = readState.offset();
        boolean endsWhenCaughtUp = window.end() == null && context.copy().mode() != Mode.CONTINUOUS;
        return readState.closed()
                || (offset.ordinal() >= readState.countedOrdinal()
                        && (endsWhenCaughtUp ? offset.time().isAfter(present) : filter.isSettledAt(offset)));
    }

    private void replicatePage(SourceTime present) {
        ShardOffset from = readState.offset();
        // A replayed page ends where counting resumes, so that a page is counted entirely or not at all.
        long replayCount = readState.countedOrdinal() - from.ordinal();
        ChangePage<R> changes = readUpToWindowEnd(replayCount > 0 ? replayCount : Long.MAX_VALUE);
        Page<R> page = changes.page();
        int size = page.rows().size();
        boolean closed = page.nextToken() == null;
        WindowFilter.Result inWindow;
        CompletableFuture<UnitCounters> written;
        try {
            retention.checkRetained(from.time());
            inWindow = filter.apply(from, changes);
            context.limits().acquire(size, size == 0 ? 0 : page.byteCount(), cancellation);
            written = write(page.rows(), inWindow.indexes(), replayCount <= 0);
        } catch (RuntimeException e) {
            page.close();
            throw e;
        }

        ShardOffset next = inWindow.nextOffset();
        UnaryOperator<ShardState> advance =
                state -> state.advanceTo(next, closed, next.time().isAfter(present), inWindow.firstSkipped());
        readState = advance.apply(readState);
        task.addPage(written.whenComplete((counters, error) -> page.close()), (checkpoint, counters) -> {
            sequencer.markWritten(next.ordinal());
            ShardState previous = requireNonNull(checkpoint.shard()).coverLateWrites(task.getLateWriteDeadline());
            return new UnitTask.TaskProgress(checkpoint.afterChanges(counters, advance.apply(previous)), null);
        });
        if (!hasReachedEnd(present)) {
            delayNextRead(size, changes.tailTime() != null);
        }
    }

    /**
     * A page that crosses the end of the window is read again up to there, so that the next window gets its own
     * iterator. That of the whole page could be far older than any change still needed, and expire first.
     */
    private ChangePage<R> readUpToWindowEnd(long maxCount) {
        ChangePage<R> changes = readPage(maxCount);
        R rows = changes.page().rows();
        int countBeforeEnd = filter.countBeforeEnd(rows);
        if (readState.resumeAt() != null || countBeforeEnd == 0 || countBeforeEnd == rows.size()) {
            return changes;
        }
        changes.page().close();
        return readPage(countBeforeEnd);
    }

    private ChangePage<R> readPage(long maxCount) {
        ShardOffset from = readState.offset();
        return retention.translateErrors(
                from.time(), () -> pipeline.changes().readChanges(from.iterator(), maxCount, cancellation));
    }

    private CompletableFuture<UnitCounters> write(R page, int[] indexes, boolean counted) {
        RowFormat<R> format = pipeline.format();
        long firstOrdinal = readState.offset().ordinal();
        IssueRecorder recorder = new IssueRecorder(context, task, firstOrdinal);
        TransformResult<R> transformed = format.transformChanges(page, indexes);
        R changes = transformed.rows();
        RowCounts unselected = counted ? recorder.recordUnselected(transformed).rows() : RowCounts.NONE;
        WriteListener listener = recorder.createListener(index -> format.hashKey(changes, index), counted);

        CompletableFuture<?> logged = appendToChangeLog(transformed);
        int[] compacted = format.compact(changes, transformed.selected());
        long writtenBefore = getCheckpointState().offset().ordinal();
        KeySequencer.Schedule schedule = sequencer.schedule(changes, compacted, firstOrdinal, writtenBefore);
        SinkWriter<R> sink = pipeline.sink();
        CompletableFuture<RowCounts> sent = sink.write(changes, schedule.immediate(), listener, cancellation);
        if (schedule.deferred().length > 0) {
            CompletableFuture<RowCounts> deferred = task.getPendingPages()
                    .thenCompose(done -> sink.write(changes, schedule.deferred(), listener, cancellation));
            sent = sent.thenCombine(deferred, RowCounts::plus);
        }

        long supersededCount =
                (long) transformed.selected().length - schedule.immediate().length - schedule.deferred().length;
        RowCounts unsent = unselected.plus(new RowCounts(supersededCount, supersededCount, 0, 0, 0, 0));
        return sent.thenCombine(logged, (rows, unused) -> rows.plus(unsent)).thenApply(rows -> {
            // The checkpoint stays before this page, so that a rerun retries its rows.
            if (rows.rejected() > 0 && isErrorLimitExceeded()) {
                throw new CancellationException();
            }
            UnitCounters counters = counted ? recorder.toCounters(rows, 0) : UnitCounters.NONE;
            if (counters.rows().rejected() == 0) {
                return counters;
            }
            LongStream writeMicros = Arrays.stream(indexes).mapToLong(page::getWriteTimeMicros);
            return counters.withStreamRejects(new SourceTime(writeMicros.min().orElseThrow()));
        });
    }

    private boolean isErrorLimitExceeded() {
        long rejectedCount = task.getCounters().rows().rejected();
        return context.settings().errorLimit().isExceededBy(rejectedCount);
    }

    private CompletableFuture<?> appendToChangeLog(TransformResult<R> changes) {
        if (context.changeLog() == null) {
            return CompletableFuture.completedFuture(null);
        }
        List<DecodedRow> rows = Arrays.stream(changes.selected())
                .mapToObj(index -> pipeline.format().decode(changes.rows(), index))
                .toList();
        return context.changeLog().append(rows, cancellation);
    }

    /** Near the tail a delay yields fuller batches. It doubles with each empty read, up to the poll interval. */
    private void delayNextRead(int pageSize, boolean atTail) {
        Duration pollInterval = context.timing().stream().pollInterval();
        emptyReadCount = atTail ? emptyReadCount + 1 : 0;
        boolean recent =
                readState.offset().time().isAfter(context.getSourceTime().minus(pollInterval));
        if (atTail || (recent && pageSize < MIN_BACKLOG_PAGE_SIZE)) {
            nextRead = Deadline.after(pollInterval.dividedBy(16 >> Math.min(emptyReadCount, 4)));
        }
    }

    /** Waits for all pending writes, applies {@code change} to the checkpoint, and reads on from there. */
    private ShardState flush(UnaryOperator<ShardState> change) {
        Checkpoint updated = task.updateCheckpoint(checkpoint -> checkpoint.afterChanges(
                UnitCounters.NONE, change.apply(requireNonNullElse(checkpoint.shard(), readState))));
        readState = requireNonNull(updated.shard());
        sequencer = new KeySequencer<>(pipeline.format());
        return readState;
    }

    private ShardState getCheckpointState() {
        return requireNonNull(task.getProgress().checkpoint().shard());
    }
}
