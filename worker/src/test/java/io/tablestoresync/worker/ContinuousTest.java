package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.worker.engine.state.Checkpoint;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.WorkUnit;
import io.tablestoresync.worker.fixture.LostResponse;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class ContinuousTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    private final TestJob job = environment.createJob("mode: Continuous", "settleTime: 100ms");

    @Test
    void replicatesChangesDuringFullCopyAndVerifiesCutoverWithoutRecopy() {
        environment.fillSource(200);
        environment.advanceClock(Duration.ofHours(1));
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 8);
        WorkerHandle worker = job.start();
        blocker.waitUntilBlocked();
        TestEnvironment.putRows(
                environment.source,
                IntStream.range(0, 200)
                        .mapToObj(index -> TestEnvironment.buildRowVersion(index, -1))
                        .toList());
        blocker.unblock();
        worker.waitForReason(Reason.CaughtUp);
        Polling.waitUntil(() -> environment.compareTables().isEqual());
        environment.writeSampleRows(200, 220);
        worker.stop();
        Instant stopAt = environment.advanceClock(Duration.ofMinutes(1));
        environment.writeSampleRows(220, 223);
        long splitRequestCount = environment.countRequests("source/SplitTimeseriesScanTask");

        Report report = job.withEdits("stopAt: '" + stopAt + "'", "verify: true", "target: {allow: [WritesAfterStop]}")
                .run();

        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
        assertThat(report.rows()).isEqualTo(new RowCounts(420, 420, 0, 0, 0, 0));
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 3, 0));
        assertThat(environment.compareTables())
                .extracting(Comparison::missing, Comparison::different)
                .containsExactly(3L, 0L);
        assertThat(environment.countRequests("source/SplitTimeseriesScanTask"))
                .as("split requests, which only verification repeats")
                .isLessThanOrEqualTo(splitRequestCount + 6);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsNewerRowsWhenEndPrecedesFullCopy(boolean scheduledWindow) {
        environment.fillSource(0);
        Instant end = environment.emulator.now().truncatedTo(ChronoUnit.HOURS).plus(Duration.ofHours(2));
        environment.advanceClock(
                Duration.between(environment.emulator.now(), end).minusMinutes(2));
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 1)));
        environment.advanceClock(Duration.ofMinutes(3));
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 2)));
        environment.advanceClock(Duration.ofMinutes(1));
        TestJob boundedJob = scheduledWindow
                ? job.withEdits(
                                "mode: Incremental",
                                "timeZone: UTC",
                                "window: {from: '${start}', to: '${end}'}",
                                "parameters: {start: '$[yyyymmddhh24miss-1/24]', end: '$cyctime'}")
                        .withSchedule("0 * * * *", null)
                : job.withEdits("stopAt: '" + end + "'");

        WorkerHandle worker = boundedJob.withEdits("settleTime: 5m").start();
        Polling.waitUntil(() -> worker.isDone() || worker.getProgress().reason().equals(Reason.Settling));
        environment.advanceClock(Duration.ofMinutes(6));

        environment.assertEqualTables(worker.waitForResult());
    }

    @Test
    void failsWhenFullCopyExceedsStreamRetention() {
        environment.fillSource(20);
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 0);
        WorkerHandle worker = job.start();
        blocker.waitUntilBlocked();

        environment.advanceClock(Duration.ofHours(25));

        TestEnvironment.assertFailed(worker.waitForReason(Reason.StreamLost), "StreamLost", "keeps only 1d");
    }

    @Test
    void startsFromNowWithoutInitialCopyAndReportsZeroLagWhenIdle() {
        environment.fillSource(50);
        environment.advanceClock(Duration.ofMinutes(1));
        WorkerHandle worker = job.withEdits("initialCopy: false").start();
        worker.waitForReason(Reason.CaughtUp);
        environment.writeSampleRows(50, 60);

        environment.advanceClock(Duration.ofHours(5));

        Polling.waitUntil(() -> worker.getProgress().rows().written() == 10
                && Long.valueOf(0).equals(worker.getProgress().stream().lagSeconds()));
        assertThat(environment.readTargetRows()).hasSize(10);
        assertThat(worker.getProgress().stream().retentionSeconds()).isEqualTo(86400);
    }

    @Test
    void removesExpiredShardsButKeepsPendingReplay() {
        environment.emulator.configure(settings -> settings.initialShards(2));
        environment.fillSource(0);
        TestJob delayedReplayJob = job.withEdits("initialCopy: false").withTiming(Timings.DELAYED_REPLAYS);
        WorkerHandle worker = delayedReplayJob.start();
        worker.waitForReason(Reason.CaughtUp);
        for (int iteration = 0; iteration < 3; iteration++) {
            environment.splitShard(0);
            environment.writeSampleRows(1 + 20 * iteration, 21 + 20 * iteration);
            environment.mergeShards(0);
        }
        waitForShardCounts(11, 9);
        // The next shard listing ends the step, so block it until a replay is pending.
        RequestBlocker listBlocker = new RequestBlocker(environment, "DescribeStream", 0);
        for (int halfDay = 0; halfDay < 2; halfDay++) {
            Instant later = environment.advanceClock(Duration.ofHours(13)).minusSeconds(1);
            Polling.waitUntil(() ->
                    Instant.parse(worker.getProgress().stream().readThrough()).isAfter(later));
        }
        // The worker reads the advanced clock from the target's responses.
        environment.writeSampleRows(61, 62);
        Polling.waitUntil(() -> job.countCheckpointedRows() == 61);
        LostResponse lostResponse = new LostResponse(environment, TestEnvironment.buildSampleRow(0));
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 1)));
        lostResponse.waitUntilInjected();

        environment.splitShard(1);
        environment.splitShard(0);
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 2)));

        listBlocker.waitUntilBlocked();
        listBlocker.unblock();

        waitForShardCounts(6, 1);
        Instant stopAt = environment.advanceClock(Duration.ofHours(2));
        waitForShardCounts(6, 2);
        worker.stop();
        Report report = delayedReplayJob
                .withEdits("stopAt: '" + stopAt + "'")
                .withTiming(Timings.LONG_LEASES)
                .run();
        environment.assertEqualTables(report);
        assertThat(report.rows()).isEqualTo(new RowCounts(63, 63, 0, 0, 0, 0));
        assertThat(delayedReplayJob.readRunView().orElseThrow().run().totals().rejectSteps())
                .isEmpty();
    }

    @Test
    void rebalancesShardsWhenWorkerJoins() {
        environment.emulator.configure(settings -> settings.initialShards(4));
        environment.fillSource(1);
        TestJob twoWorkerJob = job.withEdits("workers: 2").withTiming(Timings.SHORT_LEASES);
        twoWorkerJob.start().waitForReason(Reason.CaughtUp);
        Polling.waitUntil(() -> countShardsByWorker().equals(List.of(4L)));

        twoWorkerJob.start();

        Polling.waitUntil(() -> countShardsByWorker().equals(List.of(2L, 2L)));
        environment.splitShard(0);
        environment.splitShard(0);
        environment.writeSampleRows(1, 200);
        Polling.waitUntil(() -> countShardsByWorker().equals(List.of(3L, 3L))
                && environment.compareTables().isEqual());
        waitForShardCounts(8, 2);
    }

    @Test
    void refreshesAttributesWhileRunningAndAtEnd() {
        environment.fillSource(1);
        WorkerHandle worker = job.start();
        worker.waitForReason(Reason.CaughtUp);

        TestEnvironment.setAttributes(
                environment.source, TestEnvironment.buildSampleRow(0).getTimeseriesKey(), Map.of("owner", "first"));
        Polling.waitUntil(() -> environment.compareTables().isEqual());

        worker.stop();
        TestEnvironment.setAttributes(
                environment.source, TestEnvironment.buildSampleRow(0).getTimeseriesKey(), Map.of("owner", "last"));
        environment.assertEqualTables(
                job.withEdits("stopAt: '" + environment.emulator.now() + "'").run());
    }

    static Stream<Arguments> createStreamLossCases() {
        Consumer<TestEnvironment> expireRecords = environment -> environment.advanceClock(Duration.ofHours(25));
        return Stream.of(
                Arguments.of("StreamLost", "keeps only 1d", expireRecords),
                Arguments.of(
                        "StreamLost",
                        "keeps only 1d",
                        expireRecords.andThen(environment ->
                                environment.emulator.configure(settings -> settings.trimmedAsTunnelError(true)))),
                Arguments.of("StreamLost", "may be lost", (Consumer<TestEnvironment>)
                        environment -> environment.emulator.dropShard(
                                "source", "cpu", environment.listOpenShards().get(0))),
                Arguments.of("StreamLost", "no longer listed", (Consumer<TestEnvironment>) environment -> {
                    environment.splitShard(0);
                    String unlistedShard = environment.listOpenShards().get(0);
                    environment.writeSampleRows(100, 300);
                    environment.splitShard(0);
                    environment.emulator.dropShard("source", "cpu", unlistedShard);
                }),
                Arguments.of("TableChanged", "are lost", (Consumer<TestEnvironment>)
                        environment -> environment.emulator.recreateStream("source", "cpu")));
    }

    @ParameterizedTest
    @MethodSource("createStreamLossCases")
    void failsOnStreamGapUntilRerunMakesFullCopy(
            String reason, String expectedFragment, Consumer<TestEnvironment> injectLoss) {
        environment.fillSource(0);
        TestJob streamOnlyJob = job.withEdits("initialCopy: false");
        WorkerHandle worker = streamOnlyJob.start();
        worker.waitForReason(Reason.CaughtUp);
        worker.stop();
        environment.writeSampleRows(0, 10);

        injectLoss.accept(environment);

        Report failed = streamOnlyJob.run();
        TestEnvironment.assertFailed(failed, reason, expectedFragment, "rerun");
        assertThat(failed.message()).containsPattern("(from|since) 20\\d\\d-");
        TestJob edited = streamOnlyJob.withEdits("timeout: 9d");
        TestEnvironment.assertFailed(edited.run(), reason, expectedFragment);
        environment.assertEqualTables(edited.withEdits("rerun: '2'", "stopAt: '" + environment.emulator.now() + "'")
                .run());
    }

    private void waitForShardCounts(int storedCount, int doneCount) {
        Polling.waitUntil(() -> {
            List<Checkpoint> shards = job.readRunView().orElseThrow().listShardCheckpoints();
            return shards.size() == storedCount
                    && shards.stream().filter(Checkpoint::done).count() == doneCount;
        });
    }

    private List<Long> countShardsByWorker() {
        RunView runView = job.readRunView().orElseThrow();
        return runView.units().stream()
                .filter(WorkUnit::hasRows)
                .map(unit -> runView.getRecord(unit).holder())
                .filter(Objects::nonNull)
                .collect(Collectors.groupingBy(holder -> holder, Collectors.counting()))
                .values()
                .stream()
                .sorted()
                .toList();
    }
}
