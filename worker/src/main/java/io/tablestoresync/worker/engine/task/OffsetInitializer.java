package io.tablestoresync.worker.engine.task;

import com.google.common.collect.Comparators;
import io.tablestoresync.api.resolve.RunSettings;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.ChangeSource;
import io.tablestoresync.worker.engine.connector.ChangeSource.ListedShard;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Shard;
import io.tablestoresync.worker.engine.state.ShardState;
import io.tablestoresync.worker.engine.state.StreamWindow;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Takes the offsets at which a run starts. That precedes its snapshot, so no concurrent write is missed. */
public record OffsetInitializer(TaskContext context, StreamWindow window, CancellationToken cancellation) {
    private static final Duration MIN_LOOKBACK = Duration.ofMinutes(10);

    /** A seek this close to the retention limit could fail, so the oldest change is requested instead. */
    private static final Duration RETENTION_MARGIN = Duration.ofMinutes(1);

    /** How far before a given time a read starts, because the clocks of the service's machines differ. */
    public static Duration getLookback(RunSettings settings) {
        return Comparators.max(MIN_LOOKBACK, settings.settleTime());
    }

    /** The time to seek for all changes since {@code since}, or null for the oldest change. */
    static @Nullable SourceTime computeSeekTime(TaskContext context, SourceTime since, SourceTime oldestRetained) {
        SourceTime time = since.minus(getLookback(context.settings()));
        return time.isBefore(oldestRetained.plus(RETENTION_MARGIN)) ? null : time.min(context.getSourceTime());
    }

    /** {@code inherited} are the final offsets of an earlier run that this one continues, or empty. */
    List<Shard> initialize(List<Shard> inherited) {
        return new RetentionCheck(context, window).translateErrors(window.from(), () -> {
            List<ListedShard> listed =
                    context.pipeline().changes().describeStream(cancellation).shards();
            Set<String> listedIds = listed.stream().map(ListedShard::id).collect(Collectors.toSet());
            var remaining = inherited.stream().filter(shard -> !shard.isFinished() || listedIds.contains(shard.id()));
            return inherited.isEmpty() ? seek(listed) : remaining.toList();
        });
    }

    private List<Shard> seek(List<ListedShard> listed) {
        ChangeSource<?> changes = context.pipeline().changes();
        SourceTime seekTime =
                computeSeekTime(context, window.from(), window.getOldestRetained(context.getSourceTime()));
        SourceTime since = window.from().min(context.getSourceTime());
        List<Shard> shards = new ArrayList<>();
        for (ListedShard shard : listed) {
            ShardState start = ShardState.create(changes.seek(shard.id(), seekTime, cancellation), since);
            shards.add(new Shard(shard.id(), shard.parents(), start));
        }
        new RetentionCheck(context, window).checkRetained(since);
        return shards;
    }
}
