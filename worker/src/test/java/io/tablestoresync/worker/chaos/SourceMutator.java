package io.tablestoresync.worker.chaos;

import io.tablestoresync.worker.fixture.TestEnvironment;
import java.time.Duration;
import java.util.Random;

/** Writes to the source, splits and merges its shards, and moves shard clocks backwards. */
record SourceMutator(TestEnvironment environment, Random random, LiveSource source) {
    void mutateSource() {
        for (int batch = random.nextInt(1, 4); batch > 0; batch--) {
            source.writeChanges(random.nextBoolean() ? 4 : LiveSource.KEY_COUNT);
            int shardCount = environment.listOpenShards().size();
            switch (random.nextInt(8)) {
                case 0 -> environment.splitShard(random.nextInt(shardCount));
                case 1 -> {
                    if (shardCount > 1) {
                        environment.mergeShards(random.nextInt(shardCount - 1));
                    }
                }
                case 2 ->
                    environment.emulator.stepStreamClockBack(
                            "source",
                            TestEnvironment.TABLE,
                            environment.listOpenShards().get(random.nextInt(shardCount)),
                            Duration.ofMillis(random.nextInt(1, 100)));
                default -> {}
            }
        }
    }
}
