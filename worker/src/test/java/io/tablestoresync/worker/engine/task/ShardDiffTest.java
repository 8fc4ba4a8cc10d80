package io.tablestoresync.worker.engine.task;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.worker.engine.connector.ChangeSource;
import io.tablestoresync.worker.engine.connector.SourceTime;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.Shard;
import io.tablestoresync.worker.engine.state.ShardState;
import io.tablestoresync.worker.engine.state.UnitCounters;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ShardDiffTest {
    private static final long OLDEST_RETAINED_MICROS = 100;
    private static final Checkpoint OLD = createClosedCheckpoint(OLDEST_RETAINED_MICROS - 1);
    private static final Checkpoint OPEN = Checkpoint.START.afterChanges(
            UnitCounters.NONE, ShardState.create(Optional.of("iterator"), new SourceTime(200)));

    /** The middle one comes first, as a listing may have it. */
    private static final List<Shard> LINEAGE = List.of(
            new Shard("parent", List.of("grandparent"), null),
            new Shard("grandparent", List.of("forgotten"), null),
            new Shard("child", List.of("parent"), null));

    @Test
    void expiresFinishedShardsThatAreNoLongerListed() {
        assertThat(computeDiff(OLD, OLD, OPEN, "child").expired()).containsOnly("grandparent", "parent");
    }

    @Test
    void keepsShardThatCouldBeListedAgain() {
        assertThat(computeDiff(OLD, OLD, OPEN, "parent", "child").expired()).containsOnly("grandparent");
        assertThat(computeDiff(createClosedCheckpoint(OLDEST_RETAINED_MICROS), OLD, OPEN, "child")
                        .expired())
                .containsOnly("grandparent");
    }

    @Test
    void keepsUnfinishedShardAndItsDescendants() {
        assertThat(computeDiff(OLD, Checkpoint.START.afterChanges(UnitCounters.NONE, OLD.shard()), OPEN, "child")
                        .expired())
                .isEmpty();
    }

    @Test
    void keepsClosedShardWithoutChildren() {
        ShardDiff diff = computeDiff(OLD, OLD, OLD);

        assertThat(diff.expired()).containsOnly("grandparent", "parent");
        assertThat(diff.childless()).isEqualTo("child");
    }

    private static ShardDiff computeDiff(
            Checkpoint parent, Checkpoint grandparent, Checkpoint child, String... listed) {
        return ShardDiff.compute(
                LINEAGE,
                List.of(parent, grandparent, child),
                Stream.of(listed)
                        .map(id -> new ChangeSource.ListedShard(id, List.of()))
                        .toList(),
                new SourceTime(OLDEST_RETAINED_MICROS));
    }

    private static Checkpoint createClosedCheckpoint(long micros) {
        return Checkpoint.START
                .afterChanges(UnitCounters.NONE, ShardState.create(Optional.empty(), new SourceTime(micros)))
                .markDone();
    }
}
