package io.tablestoresync.worker.engine.task;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonProperty;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.concurrent.Deadline;
import io.tablestoresync.worker.engine.concurrent.RepeatingTask;
import io.tablestoresync.worker.engine.connector.ChangeSource;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.RunRecord;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.Shard;
import io.tablestoresync.worker.engine.state.SplitPlan;
import io.tablestoresync.worker.engine.state.StreamWindow;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Discovers new shards and detects lost ones. Its unit ends the step: either when all shards are done, so that
 * replication cannot end while one is undiscovered, or to continue in a new step without the expired shards, so that
 * the state of an unbounded run stays small.
 */
public final class ShardEnumerator implements RepeatingTask.Step {
    /**
     * Why the step ends.
     *
     * @param latestCopied the latest source time that other runs have copied to the target
     * @param expired empty unless the step ends in order to remove these shards
     */
    public record Result(
            @JsonProperty("latestCopied") SourceTime latestCopied,
            @JsonProperty("expired") Set<String> expired) {}

    private final TaskContext context;
    private final UnitTask task;
    private Deadline nextListing = Deadline.now();
    private CompletableFuture<?> proposal = CompletableFuture.completedFuture(null);
    private long doneCount;
    private @Nullable String suspectedLoss;
    private Deadline childrenDeadline = Deadline.now();

    ShardEnumerator(TaskContext context, UnitTask task) {
        this.context = context;
        this.task = task;
    }

    @Override
    public Optional<Duration> run() {
        long currentDoneCount = countDoneShards(task.coordinator().getView());
        if (proposal.isDone() && (nextListing.hasPassed() || currentDoneCount != doneCount)) {
            doneCount = currentDoneCount;
            Optional<Result> result = listShards();
            task.updateCheckpoint(checkpoint ->
                    checkpoint.withProgress(context.getSourceTime().micros()));
            if (result.isPresent()) {
                return task.finish(result.get());
            }
        }
        return Optional.of(context.timing().checkpointInterval());
    }

    /** Empty while the step continues. */
    private Optional<Result> listShards() {
        CancellationToken cancellation = task.cancellation();
        RunView view = context.state().readView(true, cancellation).orElseThrow(CancellationException::new);
        RunRecord run = view.run();
        if (run.step().number() != task.step() || run.result() != null) {
            throw new CancellationException();
        }
        SplitPlan plan = view.parsePlan();
        StreamWindow window = requireNonNull(run.window());
        List<Checkpoint> checkpoints = view.listShardCheckpoints();
        StreamWindow.LowWatermark watermark = window.computeWatermark(checkpoints);
        ChangeSource<?> changes = context.pipeline().changes();
        var stream = new RetentionCheck(context, window)
                .translateErrors(watermark.time(), () -> changes.describeStream(cancellation));
        SourceTime oldestRetained = window.getOldestRetained(context.getSourceTime());
        ShardDiff diff = ShardDiff.compute(plan.shards(), checkpoints, stream.shards(), oldestRetained);
        checkLoss(diff, watermark.time());

        if (diff.lost() == null && !diff.added().isEmpty()) {
            List<Shard> shards =
                    Stream.concat(plan.shards().stream(), diff.added().stream()).toList();
            RunRecord extended =
                    run.with(run.step().withShardCount(shards.size())).with(window.withWatermark(watermark, null));
            proposal = task.coordinator().proposeShards(view, extended, plan.withShards(shards));
            // The conditional write may fail, so the shards are listed again after it.
            nextListing = Deadline.now();
            return Optional.empty();
        }
        nextListing = suspectedLoss == null ? Deadline.after(context.timing().tableCheckInterval()) : Deadline.now();
        if (suspectedLoss != null) {
            return Optional.empty();
        }
        if (countDoneShards(view) == plan.shards().size()) {
            return Optional.of(new Result(readLatestCopied(run), Set.of()));
        }
        // A new step pauses every shard, so it must at least halve the plan.
        return 2 * diff.expired().size() >= plan.shards().size()
                ? Optional.of(new Result(SourceTime.EPOCH, diff.expired()))
                : Optional.empty();
    }

    /** A paged listing may be inconsistent, so a loss must be seen twice. Missing children get the retry timeout. */
    private void checkLoss(ShardDiff diff, SourceTime watermark) {
        String loss = diff.describeLoss();
        if (loss == null || !loss.equals(suspectedLoss)) {
            suspectedLoss = loss;
            childrenDeadline = Deadline.after(context.timing().retryTimeout());
        } else if (diff.lost() != null || childrenDeadline.hasPassed()) {
            throw RetentionCheck.streamLost(context.copy().source(), loss, watermark, context.getSourceTime());
        }
    }

    private SourceTime readLatestCopied(RunRecord run) {
        // A run whose watermark is still open can have copied only while this one was stopped.
        SourceTime resumedAt =
                context.readClocks().toLatestSourceTime(run.times().resumedAt());
        return context.watermarks().readLatest(requireNonNull(run.tables().target()), resumedAt, task.cancellation());
    }

    private static long countDoneShards(RunView view) {
        return view.listShardCheckpoints().stream().filter(Checkpoint::done).count();
    }
}
