package io.tablestoresync.worker.engine.task;

import com.google.common.collect.Sets;
import com.google.common.graph.GraphBuilder;
import com.google.common.graph.MutableGraph;
import com.google.common.graph.Traverser;
import io.tablestoresync.worker.engine.connector.ChangeSource.ListedShard;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.Shard;
import io.tablestoresync.worker.engine.state.ShardState;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The difference between the shards of a plan and a listing of the stream.
 *
 * @param added shards that the plan lacks
 * @param lost a shard with unread changes that is not listed
 * @param childless a closed shard whose children are not listed yet
 * @param expired shards that can be removed from the plan
 */
record ShardDiff(
        List<Shard> added, @Nullable String lost, @Nullable String childless, Set<String> expired) {

    /** {@code checkpoints} are those of the {@code planned} shards, from before they were listed. */
    static ShardDiff compute(
            List<Shard> planned, List<Checkpoint> checkpoints, List<ListedShard> listed, SourceTime oldestRetained) {
        Set<String> plannedIds = planned.stream().map(Shard::id).collect(Collectors.toSet());
        Set<String> listedIds = listed.stream().map(ListedShard::id).collect(Collectors.toSet());
        List<Shard> added = listed.stream()
                .filter(shard -> !plannedIds.contains(shard.id()))
                .map(shard -> new Shard(shard.id(), shard.parents(), null))
                .toList();
        Set<String> parents = Stream.concat(planned.stream(), added.stream())
                .flatMap(shard -> shard.parents().stream())
                .collect(Collectors.toSet());

        String lost = added.stream()
                .flatMap(shard -> shard.parents().stream())
                .filter(id -> !plannedIds.contains(id) && !listedIds.contains(id))
                .findAny()
                .orElse(null);
        String childless = null;
        Set<String> expired = new HashSet<>();
        for (int i = 0; i < planned.size(); i++) {
            Shard shard = planned.get(i);
            ShardState state = checkpoints.get(i).shard();
            boolean closed = state != null ? state.closed() : shard.isFinished();
            if (!closed && !listedIds.contains(shard.id())) {
                lost = shard.id();
            } else if (closed && !parents.contains(shard.id())) {
                childless = shard.id();
            } else if (!listedIds.contains(shard.id()) && isFinishedBefore(checkpoints.get(i), oldestRetained)) {
                expired.add(shard.id());
            }
        }
        return new ShardDiff(
                added, lost, childless, expired.isEmpty() ? expired : withoutDescendantsOfOthers(expired, planned));
    }

    @Nullable
    String describeLoss() {
        if (lost != null) {
            return "shard %s is no longer listed".formatted(lost);
        }
        return childless == null ? null : "the children of shard %s are not listed".formatted(childless);
    }

    /** A shard that is removed while the stream retains its changes could be listed and replicated again. */
    private static boolean isFinishedBefore(Checkpoint checkpoint, SourceTime oldestRetained) {
        ShardState state = checkpoint.shard();
        return checkpoint.done()
                && state != null
                && state.toNextStart().isFinished()
                && state.readThrough().isBefore(oldestRetained);
    }

    /** A shard that remains needs its children, or it would appear childless. */
    private static Set<String> withoutDescendantsOfOthers(Set<String> ids, List<Shard> planned) {
        MutableGraph<String> lineage = GraphBuilder.directed().build();
        for (Shard shard : planned) {
            lineage.addNode(shard.id());
            shard.parents().forEach(parent -> lineage.putEdge(parent, shard.id()));
        }
        List<String> others =
                planned.stream().map(Shard::id).filter(id -> !ids.contains(id)).toList();
        return Set.copyOf(
                Sets.difference(ids, Sets.newHashSet(Traverser.forGraph(lineage).breadthFirst(others))));
    }
}
