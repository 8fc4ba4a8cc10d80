package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class VerifyTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    @Test
    void listsMissingDifferentAndExtraRowsWithoutWriting() {
        createCorruptCopy();
        TestJob job = environment.createJob("mode: Verify", "workers: 2");

        List<WorkerHandle> workers = List.of(job.start(), job.start());

        for (WorkerHandle worker : workers) {
            TestEnvironment.assertFailed(worker.waitForResult(), "VerificationFailed", "source may have changed");
            assertThat(worker.waitForResult().verification()).isEqualTo(new Verification(21, 3, 1, 0, 0));
            assertThat(worker.waitForResult().rows()).isEqualTo(new RowCounts(400, 0, 0, 0, 0, 400));
        }
        assertThat(listIssueTimes(job, "Different"))
                .containsExactlyInAnyOrder(getTimeMicros(100), getTimeMicros(101), getTimeMicros(102));
        assertThat(listIssueTimes(job, "Missing")).hasSize(21).contains(getTimeMicros(7), getTimeMicros(399));
        assertThat(listIssueTimes(job, "Extra")).containsExactly(getTimeMicros(1000));
        assertThat(environment.countRowsSent()).isZero();
    }

    @Test
    void repairsOnlyMismatchedRowsAndVerifiesAgain() {
        createCorruptCopy();
        TestJob job = environment.createJob("mode: Verify", "repair: true");

        Report report = job.run();

        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 1, 0, 24));
        assertThat(report.rows()).isEqualTo(new RowCounts(400, 24, 0, 0, 0, 376));
        assertThat(environment.countRowsSent()).isEqualTo(24);
        assertThat(environment.compareTables())
                .extracting(Comparison::missing, Comparison::different)
                .containsExactly(0L, 0L);
        assertThat(job.listRowIssues()).extracting(RowIssue::kind).containsExactly(RowIssue.Kind.Extra);
    }

    @Test
    void detectsLostWriteAndRepairsItAfterEdit() {
        environment.fillSource(400);
        TestJob job = environment.createJob("verify: true");
        try (Registration rowLoss = environment.injectRowLoss(41)) {
            TestEnvironment.assertFailed(job.run(), "VerificationFailed", "1 missing", "repair: true");
            TestEnvironment.assertFailed(job.withEdits("repair: true").run(), "VerificationFailed", "1 missing");
        }

        Report report = job.withEdits("repair: true").withEdits("workers: 2").run();

        environment.assertExactCopy(report);
        assertThat(job.listRowIssues()).isEmpty();
    }

    @Test
    void classifiesOnlyKeysWrittenAfterCopyAsChanged() {
        environment.fillSource(100);
        environment.assertExactCopy(environment.createJob().withName("copy").run());
        environment.splitShard(0);
        TestEnvironment.putRows(
                environment.source,
                List.of(TestEnvironment.buildRowVersion(5, -1), TestEnvironment.buildSampleRow(5000)));
        TestJob verify = environment.createJob("mode: Verify").asCliJob();

        Report report = verify.run();

        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 2, 0));
        assertThat(listIssueTimes(verify, "Changed")).containsExactlyInAnyOrder(getTimeMicros(5), getTimeMicros(5000));

        TestEnvironment.putRows(environment.target, List.of(TestEnvironment.buildRowVersion(6, -1)));
        assertThat(verify.run().verification()).isEqualTo(new Verification(0, 1, 0, 2, 0));

        environment.inject("DescribeStream", call -> Outcome.error(403, "OTSNoPermissionAccess", "Denied."));
        TestEnvironment.assertFailed(
                verify.run(), "VerificationFailed", "1 missing, 2 different", "source may have changed");
    }

    @Test
    void skipsRowLookupsAndSecondSourceScanForEqualTables() {
        environment.fillSource(400);
        assertThat(environment.createJob().withName("plain").run().phase()).isEqualTo(Phase.SUCCEEDED);
        long scansPerCopy = environment.countRequests("source/" + TestEnvironment.SCAN_OPERATION);

        assertThat(environment.createJob("verify: true").run().verification())
                .isEqualTo(new Verification(0, 0, 0, 0, 0));

        assertThat(environment.countRequests("source/" + TestEnvironment.SCAN_OPERATION))
                .isEqualTo(2 * scansPerCopy);
        assertThat(environment.countRequests("target/GetTimeseriesData")).isZero();
    }

    @Test
    void verifiesWithoutRecopyWhenEnabledAfterCopy() {
        environment.fillSource(100);
        TestJob job = environment.createJob();
        environment.assertExactCopy(job.run());
        long sentRowCount = environment.countRowsSent();
        TestEnvironment.putRows(environment.target, List.of(buildModifiedRow(5, "jobs", ColumnValue.fromLong(-1))));

        TestEnvironment.assertFailed(job.withEdits("verify: true").run(), "VerificationFailed", "1 different");
        assertThat(environment.countRowsSent()).isEqualTo(sentRowCount);
    }

    @Test
    void verifiesEveryRowWhenEnabledDuringCopy() {
        environment.fillSource(400);
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 15);
        TestJob job = environment.createJob();
        WorkerHandle first = job.start();
        blocker.waitUntilBlocked();
        first.stop();
        blocker.unblock();

        Report report = job.withEdits("verify: true").run();

        environment.assertExactCopy(report);
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
        assertThat(environment.countRequests("target/GetTimeseriesData")).isZero();
    }

    @Test
    void ignoresPointsThatExpireDuringVerification() {
        TestEnvironment.createTimeSeriesTable(
                environment.source, meta -> meta.setTimeseriesTableOptions(new TimeseriesTableOptions(86400)));
        List<TimeseriesRow> rows =
                IntStream.range(0, 20).mapToObj(TestEnvironment::buildSampleRow).toList();
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i)
                    .setTimeInUs(environment
                                    .emulator
                                    .now()
                                    .minus(Duration.ofHours(i + 3))
                                    .toEpochMilli()
                            * 1000);
        }
        TestEnvironment.putRows(environment.source, rows);
        AtomicBoolean advanced = new AtomicBoolean();
        environment.inject(TestEnvironment.SCAN_OPERATION, call -> {
            if (call.getInstance().equals("target") && !advanced.getAndSet(true)) {
                environment.emulator.advanceClock(Duration.ofHours(5));
            }
            return Outcome.pass();
        });

        assertThat(environment.createJob("verify: true").run().verification())
                .isEqualTo(new Verification(0, 0, 0, 0, 0));
        assertThat(environment.readTargetRows()).hasSizeLessThan(20);
    }

    /** The target lacks one point and one series, has one extra point, and differs in a sign, a type and a field. */
    private void createCorruptCopy() {
        environment.fillSource(400);
        TestEnvironment.putRows(
                environment.source,
                List.of(
                        buildModifiedRow(100, "load", ColumnValue.fromDouble(0.0)),
                        buildModifiedRow(101, "jobs", ColumnValue.fromLong(0))));
        TestEnvironment.createTimeSeriesTable(environment.target, meta -> {});
        TestEnvironment.putRows(
                environment.target,
                IntStream.range(0, 380)
                        .filter(i -> i != 7)
                        .mapToObj(TestEnvironment::buildSampleRow)
                        .toList());
        TestEnvironment.putRows(
                environment.target,
                List.of(
                        buildModifiedRow(100, "load", ColumnValue.fromDouble(-0.0)),
                        buildModifiedRow(101, "jobs", ColumnValue.fromDouble(0)),
                        buildModifiedRow(102, "added", ColumnValue.fromString("")),
                        TestEnvironment.buildSampleRow(1000)));
    }

    private static TimeseriesRow buildModifiedRow(int index, String field, ColumnValue value) {
        TimeseriesRow row = TestEnvironment.buildSampleRow(index);
        row.addField(field, value);
        return row;
    }

    private static long getTimeMicros(int index) {
        return TestEnvironment.buildSampleRow(index).getTimeInUs();
    }

    private static List<Long> listIssueTimes(TestJob job, String kind) {
        return job.listRowIssues().stream()
                .filter(issue -> issue.kind().name().equals(kind))
                .map(issue -> issue.key().timeMicros())
                .toList();
    }
}
