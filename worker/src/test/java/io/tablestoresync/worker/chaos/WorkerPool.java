package io.tablestoresync.worker.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.worker.engine.state.ShardState;
import io.tablestoresync.worker.engine.state.Stage;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import java.util.stream.IntStream;

/** The workers of one job, which are killed, stopped, disconnected and duplicated at random. */
final class WorkerPool {
    private final TestJob job;
    private final String invocationId = UUID.randomUUID().toString();
    private final Random random;
    private final List<WorkerHandle> liveWorkers = new ArrayList<>();

    WorkerPool(TestJob job, Random random, int workerCount) {
        this.job = job;
        this.random = random;
        IntStream.range(0, workerCount).forEach(index -> liveWorkers.add(job.start(invocationId)));
    }

    boolean isAnyWorkerDone() {
        return liveWorkers.stream().anyMatch(WorkerHandle::isDone);
    }

    /** Waits until no stored checkpoint or replay precedes {@code time}, or until a worker has terminated. */
    void waitUntilCheckpointed(Instant time) {
        long timeMicros = time.toEpochMilli() * 1000;
        Polling.waitUntil(() -> isAnyWorkerDone()
                || job.readRunView()
                        .filter(runView -> runView.run().step().stage() == Stage.REPLICATE
                                && runView.listShardCheckpoints().stream()
                                        .allMatch(checkpoint -> checkpoint.done()
                                                || isCheckpointedThrough(checkpoint.shard(), timeMicros)))
                        .isPresent());
    }

    void disruptRandomWorker() {
        WorkerHandle worker = liveWorkers.get(random.nextInt(liveWorkers.size()));
        switch (random.nextInt(5)) {
            case 0, 1 -> {
                worker.kill();
                replaceWorker(worker);
            }
            case 2 -> {
                worker.stop();
                replaceWorker(worker);
            }
            case 3 -> {
                worker.disconnect();
                liveWorkers.add(job.start(invocationId));
                Uninterruptibles.sleepUninterruptibly(job.timing()
                        .leaseDuration()
                        .multipliedBy(random.nextInt(1, 4))
                        .dividedBy(2));
                worker.reconnect();
            }
            default -> liveWorkers.add(job.start(invocationId));
        }
    }

    /** Stops all workers, as the operator does before it applies an edit. */
    void stopAll() {
        liveWorkers.forEach(WorkerHandle::stop);
    }

    /** Waits for all workers and asserts that their reports are equal. */
    Report waitForResult() {
        List<Report> reports =
                liveWorkers.stream().map(WorkerHandle::waitForResult).distinct().toList();
        assertThat(reports).hasSize(1);
        return reports.get(0);
    }

    private void replaceWorker(WorkerHandle worker) {
        liveWorkers.remove(worker);
        liveWorkers.add(job.start(invocationId));
    }

    private static boolean isCheckpointedThrough(ShardState shard, long timeMicros) {
        return shard != null
                && shard.offset().time().micros() >= timeMicros
                && shard.replays().isEmpty();
    }
}
