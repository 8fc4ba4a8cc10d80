package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class ScheduleTest {
    private static final Duration HOUR = Duration.ofHours(1);

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    private final TestJob hourly = environment.createJob("mode: Incremental").withSchedule("0 * * * *", null);

    @BeforeEach
    void fillSourceOneHourAgo() {
        environment.fillSource(60);
        environment.advanceClock(HOUR);
    }

    @Test
    void copiesAllRowsFirstAndOnlyChangesInLaterInvocations() {
        environment.assertExactCopy(hourly.run());
        List<TestJob> laterJobs = List.of(
                hourly,
                hourly.withEdits("timeout: 9d").withSchedule("@daily", null),
                hourly.withNewUid(),
                hourly.asCliJob());

        for (int invocation = 0; invocation < laterJobs.size(); invocation++) {
            environment.writeSampleRows(100 + 20 * invocation, 110 + 20 * invocation);
            if (invocation % 2 == 0) {
                environment.splitShard(0);
            } else {
                environment.mergeShards(0);
            }
            environment.advanceClock(HOUR.multipliedBy(10));
            environment.writeSampleRows(110 + 20 * invocation, 120 + 20 * invocation);

            Report report = laterJobs.get(invocation).run();

            environment.assertEqualTables(report);
            assertThat(report.rows()).isEqualTo(new RowCounts(20, 20, 0, 0, 0, 0));
            assertThat(Instant.parse(report.stream().syncedThrough()))
                    .isBetween(
                            environment.emulator.now().minus(Duration.ofMinutes(10)),
                            environment.emulator.now().minus(Duration.ofMinutes(5)));
        }
    }

    @Test
    void resumesFailedInvocationInNextInvocation() {
        hourly.run();
        environment.writeSampleRows(60, 100);
        Registration denied = environment.inject(
                TestEnvironment.PUT_OPERATION, call -> Outcome.error(403, "OTSNoPermissionAccess", "Denied."));
        TestEnvironment.assertFailed(hourly.run(), "PermissionDenied");
        denied.close();
        environment.writeSampleRows(100, 120);

        Report report = hourly.run();

        environment.assertEqualTables(report);
        assertThat(report.rows().written()).isEqualTo(60);
    }

    @Test
    void serializesInvocationsAndWritesNothingFromLatePod() {
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 0);
        WorkerHandle first = hourly.start("first");
        blocker.waitUntilBlocked();
        WorkerHandle waiting = hourly.start("second");
        waiting.waitForReason(Reason.TargetBusy);
        // Otherwise it could take over between two steps of the first invocation.
        waiting.stop();
        blocker.unblock();

        environment.assertExactCopy(first.waitForResult());
        Report second = hourly.start("second").waitForResult();
        assertThat(second.rows()).isEqualTo(RowCounts.NONE);

        long writeCount = environment.countWriteRequests();
        assertThat(hourly.start("first").waitForResult()).isEqualTo(first.waitForResult());
        assertThat(hourly.start("second").waitForResult()).isEqualTo(second);
        assertThat(environment.countWriteRequests()).isEqualTo(writeCount);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failsOnDroppedTargetUntilRerun(boolean recreated) {
        hourly.run();
        environment.target.deleteTimeseriesTable(new DeleteTimeseriesTableRequest("cpu"));
        if (recreated) {
            TestEnvironment.createTimeSeriesTable(environment.target, meta -> {});
        }

        TestEnvironment.assertFailed(hourly.run(), "TableChanged", "shanghai/cpu");
        TestEnvironment.assertFailed(hourly.run(), "TableChanged");
        environment.assertExactCopy(hourly.withEdits("rerun: '2'").run());
    }

    @Test
    void failsOnExpiredOffsetsUntilRerun() {
        hourly.run();
        environment.writeSampleRows(60, 70);
        environment.advanceClock(HOUR.multipliedBy(25));

        TestEnvironment.assertFailed(hourly.run(), "StreamLost", "keeps only 1d");
        TestEnvironment.assertFailed(hourly.run(), "StreamLost");
        environment.assertExactCopy(hourly.withEdits("rerun: '2'").run());
    }

    @Test
    void backfillsPendingSlotsInOrderFromStartAt() {
        Instant start = advanceClockToNextHour();
        for (int hour = 0; hour < 3; hour++) {
            environment.writeSampleRows(100 + 20 * hour, 100 + 20 * hour + hour + 1);
            environment.advanceClock(HOUR);
        }
        List<String> written = new CopyOnWriteArrayList<>();
        environment.inject(TestEnvironment.PUT_OPERATION, call -> {
            written.add(call.getTable() + ":" + call.getRowCount());
            return Outcome.pass();
        });
        TestJob backfill =
                createPreviousHourJob("target: {table: 'cpu_${start}'}").withSchedule("0 * * * *", start.plus(HOUR));

        Report report = backfill.run();

        DateTimeFormatter tableNameFormat =
                DateTimeFormatter.ofPattern("'cpu_'yyyyMMddHHmmss", Locale.ROOT).withZone(ZoneOffset.UTC);
        assertThat(written)
                .as(report.message())
                .containsExactlyElementsOf(IntStream.range(0, 3)
                        .mapToObj(
                                hour -> tableNameFormat.format(start.plus(HOUR.multipliedBy(hour))) + ":" + (hour + 1))
                        .toList());
        assertThat(report.rows().written()).isEqualTo(6);
        assertThat(backfill.run().reason()).isEqualTo(Reason.NotDue);
    }

    @Test
    void extendsWindowToPreviousEndOnSlowerSchedule() {
        advanceClockToNextHour();
        TestJob sixHourly = createPreviousHourJob().withSchedule("0 */6 * * *", null);
        Report first = sixHourly.run();
        environment.writeSampleRows(100, 110);
        environment.advanceClock(HOUR.multipliedBy(6));

        Report second = sixHourly.run();

        assertThat(second.stream().windowFrom()).isEqualTo(first.stream().windowTo());
        assertThat(environment.readTargetRows())
                .containsAll(IntStream.range(100, 110)
                        .mapToObj(TestEnvironment::buildSampleRow)
                        .toList());
    }

    @Test
    void advancesOffsetOfLowTrafficTable() {
        environment.emulator.configure(settings -> settings.streamRetention(HOUR.multipliedBy(3)));
        advanceClockToNextHour();
        TestJob windows = createPreviousHourJob().withSchedule("0 * * * *", null);
        windows.run();

        for (int hour = 0; hour < 5; hour++) {
            environment.writeSampleRows(100 + 2 * hour, 101 + 2 * hour);
            environment.advanceClock(HOUR);
            environment.writeSampleRows(101 + 2 * hour, 102 + 2 * hour);

            Report report = windows.run();

            assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
            assertThat(report.rows().read()).isEqualTo(hour == 0 ? 1 : 2);
        }
        assertThat(environment.readTargetRows())
                .containsAll(IntStream.range(100, 109)
                        .mapToObj(TestEnvironment::buildSampleRow)
                        .toList());
    }

    @Test
    void skipsSlotsCoveredByInitialCopy() {
        Instant start = advanceClockToNextHour();
        environment.advanceClock(HOUR.multipliedBy(3));
        TestJob backfill = createPreviousHourJob("initialCopy: true").withSchedule("0 * * * *", start);

        environment.assertExactCopy(backfill.run());

        assertThat(backfill.readRunView().orElseThrow().run().id())
                .as("run ID, which a second run would increment")
                .isOne();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{mode: Full, verify: true, source: {timeRange: %s}}",
                "{mode: Incremental, initialCopy: false, window: %s}"
            })
    void completesSlotWithEmptyRange(String template) {
        Instant midnight =
                environment.emulator.now().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1));
        environment.advanceClock(
                Duration.between(environment.emulator.now(), midnight).plusMinutes(10));
        TestJob dayToDate = environment
                .createJob(
                        template.formatted("{from: '${day}', to: '${now}'}"),
                        "timeZone: UTC",
                        "parameters: {day: '$[yyyymmdd]', now: '$cyctime'}")
                .withSchedule("0 * * * *", null);

        assertThat(dayToDate.run())
                .extracting(Report::phase, Report::rows)
                .containsExactly(Phase.SUCCEEDED, RowCounts.NONE);
    }

    @Test
    void runsFullAndVerifyJobsInEachInvocationAfterStartAt() {
        TestJob full = environment
                .createJob("mode: Full")
                .withSchedule("@daily", environment.emulator.now().plus(HOUR));
        assertThat(full.run().reason()).isEqualTo(Reason.NotDue);
        environment.advanceClock(HOUR);

        environment.assertExactCopy(full.run());
        environment.assertExactCopy(full.run());

        TestJob verifyJob =
                environment.createJob("mode: Verify").withName("check").withSchedule("@daily", null);
        TestEnvironment.putRows(environment.target, List.of(TestEnvironment.buildRowVersion(0, -1)));
        TestEnvironment.assertFailed(verifyJob.run(), "VerificationFailed");
        TestEnvironment.putRows(environment.target, List.of(TestEnvironment.buildSampleRow(0)));
        assertThat(verifyJob.run().phase()).isEqualTo(Phase.SUCCEEDED);
    }

    /** Advances the clock to ten minutes past the next hour, and returns the start of that hour. */
    private Instant advanceClockToNextHour() {
        Instant hour = environment.emulator.now().truncatedTo(ChronoUnit.HOURS).plus(HOUR);
        environment.advanceClock(
                Duration.between(environment.emulator.now(), hour).plusMinutes(10));
        return hour;
    }

    private TestJob createPreviousHourJob(String... yamlEdits) {
        return environment
                .createJob(
                        "mode: Incremental",
                        "initialCopy: false",
                        "timeZone: UTC",
                        "window: {from: '${start}', to: '${end}'}",
                        "parameters: {start: '$[yyyymmddhh24miss-1/24]', end: '$[yyyymmddhh24miss]'}")
                .withEdits(yamlEdits);
    }
}
