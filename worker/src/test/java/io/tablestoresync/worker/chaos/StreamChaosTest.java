package io.tablestoresync.worker.chaos;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import com.google.common.util.concurrent.Uninterruptibles;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.Consumer;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Runs each streaming mode on both table kinds, with concurrent writes and the faults of {@link ChaosTest}. */
@Execution(ExecutionMode.CONCURRENT)
class StreamChaosTest {
    /** Exceeds the maximum backward step of a shard clock. */
    private static final Duration SETTLE_TIME = Duration.ofMillis(200);

    /** The stream retention is 24 hours, and a pending replay can lag by two steps. */
    private static final Duration EXPIRY_STEP = Duration.ofHours(7);

    private static final int EXPIRY_STEP_COUNT = 5;

    @ParameterizedTest
    @MethodSource("io.tablestoresync.worker.chaos.ChaosTest#seeds")
    void replicatesToEqualTablesUnderRandomFaults(long seed) {
        Random random = new Random(new SplittableRandom(seed).nextLong());
        try (WideTestEnvironment wide = new WideTestEnvironment()) {
            TestEnvironment environment = wide.environment;
            LiveSource source =
                    seed % 2 == 0 ? new LiveSource.TimeSeries(environment, random) : new LiveSource.Wide(wide, random);
            Instant start = environment.emulator.now().minusSeconds(1);
            environment.emulator.configure(settings -> settings.initialShards(random.nextInt(1, 4))
                    .shardsPerPage(random.nextInt(1, 5))
                    .seekSteps(random.nextInt(1, 3))
                    .mayMoreRecord(List.of(Settings.MayMoreRecord.values()).get(random.nextInt(3)))
                    .emptyFinishedIterator(random.nextBoolean())
                    .emptyPageEvery(random.nextBoolean() ? 0 : 4));
            source.fillTable(random.nextInt(LiveSource.KEY_COUNT / 3));
            environment.inject(new RandomFaults(new Random(random.nextLong()), random.nextDouble(0.01, 0.06)));
            SlowResponses.injectInto(environment, seed);
            TestJob job = environment
                    .createJob(
                            "workers: " + random.nextInt(1, 3),
                            "retry: {attempts: 20}",
                            "settleTime: " + SETTLE_TIME.toMillis() + "ms")
                    .withTiming(Timings.CHAOS);
            ChaosScenario scenario =
                    new ChaosScenario(environment, random, new SourceMutator(environment, random, source));

            Report report = switch ((int) (seed % 3)) {
                case 0 -> scenario.runContinuous(job.withEdits("mode: Continuous"));
                case 1 ->
                    scenario.runSchedule(job.withEdits("mode: Incremental").withSchedule("* * * * *", null));
                default -> scenario.runAdjacentWindows(job.withEdits("mode: Incremental"), start);
            };

            source.assertCopied(report);
            RowCounts rows = report.rows();
            assertThat(rows).isEqualTo(new RowCounts(rows.read(), rows.read(), 0, 0, 0, 0));
        }
    }

    private record ChaosScenario(TestEnvironment environment, Random random, SourceMutator mutator) {

        Report runContinuous(TestJob job) {
            WorkerPool workerPool = startWithDisruptions(job);
            expireShards(time -> {
                workerPool.waitUntilCheckpointed(time);
                workerPool.disruptRandomWorker();
                // A worker measures its lease in real time, so one lease must not span the stream retention.
                Uninterruptibles.sleepUninterruptibly(
                        job.timing().leaseDuration().dividedBy(2));
            });
            workerPool.stopAll();
            mutator.mutateSource();
            return new WorkerPool(
                            job.withEdits("stopAt: '%s'"
                                    .formatted(environment.emulator.now().plusMillis(1))),
                            random,
                            1)
                    .waitForResult();
        }

        Report runSchedule(TestJob job) {
            WorkerPool first = startWithDisruptions(job);
            if (random.nextBoolean()) {
                first.stopAll();
            }
            startWithDisruptions(job).waitForResult();
            // Otherwise the first pool, if still waiting, could take over the last invocation's work.
            first.stopAll();
            expireShards(time -> WideTestEnvironment.assertSucceeded(job.run()));
            mutator.mutateSource();
            return job.run();
        }

        Report runAdjacentWindows(TestJob job, Instant start) {
            mutator.mutateSource();
            Instant boundary = environment.emulator.now().plusMillis(random.nextInt(300));
            Report first = startWithDisruptions(job.withEdits(formatWindow(start, boundary)))
                    .waitForResult();
            assertThat(first.phase()).as(first.message()).isEqualTo(Phase.SUCCEEDED);
            WorkerPool second = new WorkerPool(
                    job.withName("second")
                            .withEdits(formatWindow(
                                    boundary, environment.emulator.now().plusMillis(1))),
                    random,
                    2);
            second.disruptRandomWorker();
            return second.waitForResult();
        }

        /** For half of the seeds, advances the clock until closed shards expire. Calls {@code catchUp} at each step. */
        private void expireShards(Consumer<Instant> catchUp) {
            if (random.nextBoolean()) {
                environment.splitShard(0);
                for (int step = 0; step < EXPIRY_STEP_COUNT; step++) {
                    mutator.mutateSource();
                    catchUp.accept(environment.advanceClock(EXPIRY_STEP).minusSeconds(1));
                }
            }
        }

        /** Starts workers and disrupts them at random while the source is mutated. */
        private WorkerPool startWithDisruptions(TestJob job) {
            WorkerPool workerPool = new WorkerPool(
                    job, random, requireNonNull(job.toRequest().spec().workers()));
            for (int iteration = random.nextInt(3, 7); iteration > 0; iteration--) {
                mutator.mutateSource();
                Uninterruptibles.sleepUninterruptibly(Duration.ofMillis(random.nextInt(250)));
                if (random.nextInt(3) == 0) {
                    workerPool.disruptRandomWorker();
                }
            }
            return workerPool;
        }

        private static String formatWindow(Instant from, Instant to) {
            return "window: {from: '%s', to: '%s'}".formatted(from, to);
        }
    }
}
