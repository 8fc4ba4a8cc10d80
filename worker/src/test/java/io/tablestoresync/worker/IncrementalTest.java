package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.emulator.Settings;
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
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

class IncrementalTest {
    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final Duration PAST_SETTLE_TIME = Duration.ofMinutes(6);

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    @ParameterizedTest
    @EnumSource(Settings.MayMoreRecord.class)
    void selectsChangesByWriteTimeNotPointTime(Settings.MayMoreRecord mayMoreRecord) {
        environment.emulator.configure(settings -> settings.mayMoreRecord(mayMoreRecord)
                .initialShards(3)
                .shardsPerPage(2)
                .seekSteps(3)
                .emptyPageEvery(2)
                .seekEarlyBy(MINUTE)
                .emptyFinishedIterator(mayMoreRecord == Settings.MayMoreRecord.EXACT));
        environment.fillSource(100);
        Instant from = environment.advanceClock(MINUTE);
        environment.writeSampleRows(100, 200);
        environment.splitShard(0);
        environment.mergeShards(2);
        environment.writeSampleRows(200, 300);
        Instant to = environment.advanceClock(MINUTE);
        environment.writeSampleRows(300, 400);
        environment.advanceClock(PAST_SETTLE_TIME);

        Report report = createWindowJob(from, to).run();

        assertThat(report.rows()).as(report.message()).isEqualTo(new RowCounts(200, 200, 0, 0, 0, 0));
        assertThat(environment.readTargetRows())
                .containsExactlyInAnyOrderElementsOf(IntStream.range(100, 300)
                        .mapToObj(TestEnvironment::buildSampleRow)
                        .toList());
        assertThat(report.stream().syncedThrough())
                .isEqualTo(to.truncatedTo(ChronoUnit.SECONDS).toString());
    }

    @Test
    void preservesKeyOrderWhenClockStepsBackAcrossWindowBoundary() {
        environment.fillSource(0);
        Instant start = environment.emulator.now();
        Instant boundary = environment.advanceClock(MINUTE);
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 1)));
        environment.splitShard(0);
        environment
                .listOpenShards()
                .forEach(shard ->
                        environment.emulator.stepStreamClockBack("source", "cpu", shard, Duration.ofSeconds(30)));
        TestEnvironment.putRows(
                environment.source, List.of(TestEnvironment.buildRowVersion(0, 2), TestEnvironment.buildSampleRow(1)));
        Instant end = environment.advanceClock(MINUTE);
        environment.advanceClock(PAST_SETTLE_TIME);

        assertThat(createWindowJob(start, boundary)
                        .withName("first")
                        .run()
                        .rows()
                        .written())
                .isEqualTo(2);
        environment.assertEqualTables(
                createWindowJob(boundary, end).withName("second").run());
    }

    @Test
    void waitsForSettleTimeAndDelayedChanges() {
        environment.fillSource(0);
        environment.emulator.configure(settings -> settings.streamDelay(Duration.ofMinutes(4)));
        Instant from = environment.emulator.now();
        environment.writeSampleRows(0, 30);
        WorkerHandle worker =
                createWindowJob(from, environment.advanceClock(MINUTE)).start();

        worker.waitForReason(Reason.Settling);
        assertThat(environment.countRowsSent()).isZero();
        environment.advanceClock(PAST_SETTLE_TIME);

        environment.assertExactCopy(worker.waitForResult());
    }

    @Test
    void rejectsStartOutsideRetentionBeforeAnyWrite() {
        environment.fillSource(1);

        TestEnvironment.assertFailed(
                createWindowJob(environment.emulator.now().minus(Duration.ofHours(25)), environment.emulator.now())
                        .run(),
                "OutsideRetention",
                "keeps only 1d");
        assertThat(environment.countWriteRequests()).isZero();
    }

    @Test
    void failsWhenStartExpiresBeforeSeek() {
        environment.fillSource(0);
        Instant from = environment.emulator.now();
        environment.writeSampleRows(0, 10);
        TestJob job = createWindowJob(from, environment.advanceClock(Duration.ofHours(23)));
        RequestBlocker seekBlocker = new RequestBlocker(environment, "GetShardIterator", 0);
        WorkerHandle worker = job.start();
        seekBlocker.waitUntilBlocked();

        environment.advanceClock(Duration.ofHours(2));
        seekBlocker.unblock();

        TestEnvironment.assertFailed(worker.waitForResult(), "StreamLost", "keeps only 1d");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void keepsNewerRowsWhenEarlierWindowIsRepeated(boolean laterRunIsFullCopy) {
        environment.fillSource(0);
        Instant firstStart = environment.emulator.now();
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 1)));
        Instant secondStart = environment.advanceClock(Duration.ofHours(1));
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 2)));
        Instant secondEnd = environment.advanceClock(Duration.ofHours(1));
        environment.advanceClock(PAST_SETTLE_TIME);
        environment.assertEqualTables(
                (laterRunIsFullCopy ? environment.createJob() : createWindowJob(secondStart, secondEnd))
                        .withName("tuesday")
                        .run());
        environment.advanceClock(PAST_SETTLE_TIME);

        Report report = createWindowJob(firstStart, secondStart).run();

        environment.assertEqualTables(report);
        assertThat(report.message()).contains("continued past the requested end");
        assertThat(report.stream().requestedTo())
                .isEqualTo(secondStart.truncatedTo(ChronoUnit.SECONDS).toString());
    }

    @Test
    void keepsNewerRowsWhenEarlierWindowResumes() {
        environment.fillSource(0);
        Instant firstStart = environment.emulator.now();
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 1)));
        Instant secondStart = environment.advanceClock(Duration.ofHours(1));
        TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, 2)));
        Instant secondEnd = environment.advanceClock(Duration.ofHours(1));
        environment.advanceClock(PAST_SETTLE_TIME);
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 0);
        WorkerHandle suspended = createWindowJob(firstStart, secondStart).start();
        blocker.waitUntilBlocked();
        suspended.stop();
        blocker.unblock();
        environment.assertEqualTables(
                createWindowJob(secondStart, secondEnd).withName("tuesday").run());

        environment.assertEqualTables(createWindowJob(firstStart, secondStart).run());
    }

    @Test
    void filtersRecordsByMeasurementAndTimeRangeAndIgnoresIndex() {
        CreateTimeseriesTableRequest create = new CreateTimeseriesTableRequest(new TimeseriesTableMeta("cpu"));
        create.addLastpointIndex(new CreateTimeseriesTableRequest.LastpointIndex("cpu_last"));
        environment.source.createTimeseriesTable(create);
        environment.emulator.configure(settings -> settings.pageRows(7));
        Instant from = environment.emulator.now();
        environment.writeSampleRows(0, 120);
        Instant to = environment.advanceClock(MINUTE);
        environment.advanceClock(PAST_SETTLE_TIME);

        Report report = createWindowJob(from, to)
                .withEdits("source: {measurement: memory, timeRange: {to: '2026-01-01T00:00:05Z'}}")
                .run();

        assertThat(report.rows()).as(report.message()).isEqualTo(new RowCounts(120, 10, 110, 0, 0, 0));
        assertThat(environment.readTargetRows()).hasSize(10);
    }

    @Test
    void preservesKeyOrderAcrossPagesAndShardsWithoutBlockingOtherKeys() {
        environment.fillSource(0);
        Instant from = environment.emulator.now();
        for (int version = 0; version < 12; version++) {
            TestEnvironment.putRows(environment.source, List.of(TestEnvironment.buildRowVersion(0, -version - 1)));
            environment.writeSampleRows(1 + 10 * version, 11 + 10 * version);
            if (version == 5) {
                environment.splitShard(0);
            } else if (version == 8) {
                environment.mergeShards(0);
            }
        }
        Instant to = environment.advanceClock(MINUTE);
        environment.advanceClock(PAST_SETTLE_TIME);
        List<Long> versions = new CopyOnWriteArrayList<>();
        AtomicInteger otherRowCount = new AtomicInteger();
        environment.inject(TestEnvironment.PUT_OPERATION, call -> {
            List<Long> keyVersions = call.getPoints().stream()
                    .map(point -> -point.fields().get("jobs").asLong())
                    .filter(version -> version > 0)
                    .toList();
            // Block the first change of the key until 30 rows of later pages have been written.
            if (keyVersions.stream().anyMatch(version -> version <= 2) && otherRowCount.get() < 30) {
                return RequestBlocker.RETRYABLE_ERROR;
            }
            otherRowCount.addAndGet(call.getRowCount() - keyVersions.size());
            versions.addAll(keyVersions);
            return Outcome.pass();
        });

        Report report = createWindowJob(from, to).run();

        environment.assertEqualTables(report);
        assertThat(versions).isSorted().endsWith(12L).hasSizeLessThan(12);
        assertThat(report.rows()).isEqualTo(new RowCounts(132, 132, 0, 0, 0, 0));
    }

    @Test
    void keepsOffsetAtRejectedRecordForRerun() {
        environment.fillSource(0);
        Instant from = environment.emulator.now();
        environment.writeSampleRows(0, 50);
        TestJob job = createWindowJob(from, environment.advanceClock(MINUTE));
        environment.advanceClock(PAST_SETTLE_TIME);
        Registration rejection = environment.inject(
                TestEnvironment.PUT_OPERATION,
                call -> call.getPoints().stream()
                                .anyMatch(point -> point.time()
                                        == TestEnvironment.buildSampleRow(20).getTimeInUs())
                        ? Outcome.error(400, "OTSParameterInvalid", "Invalid parameter.")
                        : Outcome.pass());

        TestEnvironment.assertFailed(job.run(), "RowsRejected", "1 row");

        rejection.close();
        environment.assertExactCopy(job.withEdits("rerun: '2'").run());
        assertThat(job.listRowIssues()).isEmpty();
    }

    @Test
    void resolvesParametersOnceAtFirstStart() {
        environment.fillSource(0);
        environment.writeSampleRows(0, 10);
        environment.advanceClock(Duration.ofMinutes(30));
        TestJob job = environment.createJob(
                "mode: Incremental",
                "timeZone: Asia/Shanghai",
                "window: {from: '${start}', to: '${end}'}",
                "parameters: {start: '$[yyyymmddhh24miss-70/24/60]', end: '$[yyyymmddhh24miss-10/24/60]'}");
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 0);
        WorkerHandle first = job.start();
        blocker.waitUntilBlocked();
        Map<String, String> parameters = first.stop().parameters();
        environment.advanceClock(Duration.ofHours(3));
        blocker.unblock();

        Report report = job.run();

        environment.assertExactCopy(report);
        assertThat(report.parameters()).isEqualTo(parameters).containsOnlyKeys("start", "end");
    }

    private TestJob createWindowJob(Instant from, Instant to) {
        return environment.createJob("mode: Incremental", "window: {from: '%s', to: '%s'}".formatted(from, to));
    }
}
