package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.TablePair.Side.SOURCE;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Changes that the target rejects remain listed, and are resent after the cause is fixed. */
class RejectedChangesTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final TestEnvironment environment = wide.environment;

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void resendsChangesThatExceededPercentLimit(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 0);
        Instant from = environment.advanceClock(Duration.ofSeconds(1));
        pair.writeRows(SOURCE, 0, 100, 1);
        TestJob window = wide.createWindowJob(from, "errorLimit: {percent: 5}");
        try (Registration unused = rejectRows(pair, 20)) {
            assertFailed(window.run(), "RowsRejected", "20 rows");
        }

        Report report = window.withEdits("rerun: '2'").run();
        pair.assertEqualTables(report);
        assertThat(report.rows()).isEqualTo(new RowCounts(100, 100, 0, 0, 0, 0));
        assertThat(window.listRowIssues()).isEmpty();
    }

    @Test
    void resendsChangesOfAContinuousJobFromItsFirstReject() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 0);
        TestJob job = environment.createJob("mode: Continuous", "settleTime: 1ms", "errorLimit: {percent: 5}");
        WorkerHandle worker = job.start();
        worker.waitForReason(Reason.CaughtUp);
        TestJob stopped;
        try (Registration unused = rejectRows(pair, 20)) {
            pair.writeRows(SOURCE, 0, 100, 1);
            Polling.waitUntil(() -> job.countCheckpointedRows() == 100);
            worker.stop();
            environment.advanceClock(Duration.ofHours(1));
            stopped = job.withEdits(pair.formatStopAt());
            assertFailed(stopped.run(), "RowsRejected");
        }

        Report report = stopped.withEdits("rerun: '2'").run();
        assertThat(pair.assertEqualTables(report)).isEqualTo(100);
        assertThat(report.rows().rejected()).isZero();
    }

    @Test
    void resendsChangesOfShardsThatExceedTheLimitOnlyTogether() {
        environment.emulator.configure(settings -> settings.initialShards(4));
        environment.fillSource(0);
        Instant from = environment.advanceClock(Duration.ofSeconds(1));
        TestEnvironment.putRows(
                environment.source,
                IntStream.range(0, 20)
                        .mapToObj(series -> TestEnvironment.buildSampleRow(series * 20))
                        .toList());
        TestJob window = wide.createWindowJob(from, "errorLimit: {rows: 19}");
        try (Registration unused = rejectRows(new TablePair(wide, TableKind.TIME_SERIES), 20)) {
            assertFailed(window.run(), "RowsRejected");
        }

        environment.assertExactCopy(window.withEdits("rerun: '2'").run());
    }

    @Test
    void acceptsKeyRejectedTwiceInVerification() {
        TablePair pair = TablePair.create(wide, TableKind.TIME_SERIES, 0);
        environment.emulator.configure(settings -> settings.pageRows(1));
        Instant from = environment.advanceClock(Duration.ofSeconds(1));
        pair.writeRows(SOURCE, 0, 1, 1);
        pair.writeRows(SOURCE, 0, 1, 2);
        rejectRows(pair, 2);

        Report report = assertSucceeded(wide.createWindowJob(from, "errorLimit: {rows: 2}", "verify: true")
                .run());
        assertThat(report.rows().rejected()).isEqualTo(2);
        assertThat(report.verification().missing()).isEqualTo(1);
    }

    @Test
    void listsTheRejectedKeysOfEverySlotOfABackfill() {
        TablePair pair = TablePair.create(wide, TableKind.TIME_SERIES, 0);
        Instant start = environment.advanceClock(Duration.ofHours(2));
        for (int key = 0; key < 3; key++) {
            pair.writeRows(SOURCE, key, key + 1, 1);
            environment.advanceClock(Duration.ofHours(1));
        }
        rejectRows(pair, 3);
        TestJob backfill = environment
                .createJob(
                        "initialCopy: false",
                        "timeZone: UTC",
                        "settleTime: 1ms",
                        "errorLimit: {unlimited: true}",
                        "parameters: {from: '$[yyyymmddhh24miss-1/24]', to: '$[yyyymmddhh24miss]'}",
                        "window: {from: '${from}', to: '${to}'}")
                .withSchedule("0 * * * *", start);

        assertThat(assertSucceeded(backfill.run()).rows().rejected()).isEqualTo(3);
        assertThat(backfill.listRowIssues())
                .extracting(issue -> issue.key().timeMicros())
                .containsExactly(1L, 2L, 3L);
    }

    /** Rejects the first {@code rowCount} rows that are sent. */
    private Registration rejectRows(TablePair pair, int rowCount) {
        AtomicInteger remaining = new AtomicInteger(rowCount);
        return environment.inject(
                pair.getWriteOperation(),
                call -> !call.getTable().equals(TestEnvironment.TABLE)
                        ? Outcome.pass()
                        : Outcome.failRows(IntStream.range(0, call.getRowCount())
                                .filter(index -> remaining.getAndDecrement() > 0)
                                .boxed()
                                .collect(Collectors.toMap(index -> index, index -> "OTSParameterInvalid"))));
    }
}
