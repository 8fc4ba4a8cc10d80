package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.fixture.LostResponse;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** A timed-out write may commit after later writes. These tests commit it once the target has the later ones. */
class LateWritesTest {
    private static final Duration REPLAY_DELAY = Duration.ofHours(2);
    private static final List<TimeseriesRow> OLD_ROWS = List.of(TestEnvironment.buildRowVersion(0, 1));
    private static final List<TimeseriesRow> NEW_ROWS = List.of(TestEnvironment.buildRowVersion(0, 2));

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.DELAYED_REPLAYS);

    @BeforeEach
    void createTables() {
        environment.fillSource(0);
        TestEnvironment.createTimeSeriesTable(environment.target, meta -> {});
    }

    @Test
    void completesWindowAfterReplayWithoutDoubleCounting() {
        Instant from = environment.emulator.now();
        TestEnvironment.putRows(environment.source, OLD_ROWS);
        environment.writeSampleRows(1, 40);
        TestEnvironment.putRows(environment.source, NEW_ROWS);
        Instant to = environment.advanceClock(Duration.ofMinutes(1));
        environment.advanceClock(Duration.ofMinutes(6));
        new LostResponse(environment, OLD_ROWS.get(0));
        WorkerHandle worker = environment
                .createJob("mode: Incremental", "window: {from: '%s', to: '%s'}".formatted(from, to))
                .start();

        worker.waitForReason(Reason.Settling);
        commitLateWrite();

        environment.assertEqualTables(worker.waitForResult());
        assertThat(worker.waitForResult().rows()).isEqualTo(new RowCounts(41, 41, 0, 0, 0, 0));
    }

    @Test
    void reportsReplayTimeWhileInvocationWaits() {
        TestJob hourly = environment.createJob("mode: Incremental").withSchedule("0 * * * *", null);
        hourly.run();
        TestEnvironment.putRows(environment.source, OLD_ROWS);
        LostResponse lostResponse = new LostResponse(environment, OLD_ROWS.get(0));
        Instant replayTime = environment
                .emulator
                .now()
                .plus(Timings.DELAYED_REPLAYS.stream().lateWriteWindow())
                .truncatedTo(ChronoUnit.SECONDS);
        WorkerHandle worker = hourly.start();
        lostResponse.waitUntilInjected();

        String message = worker.waitForReason(Reason.Settling).message();

        assertThat(Instant.parse(message.replaceFirst("Waiting until (\\S+) .*", "$1")))
                .isAfterOrEqualTo(replayTime);
        environment.advanceClock(REPLAY_DELAY);
        environment.assertEqualTables(worker.waitForResult());
    }

    @Test
    void replaysLateWriteOfFullCopy() {
        TestEnvironment.putRows(environment.source, OLD_ROWS);
        LostResponse lostResponse = new LostResponse(environment, OLD_ROWS.get(0));
        WorkerHandle worker = environment.createJob("mode: Continuous").start();
        lostResponse.waitUntilInjected();
        TestEnvironment.putRows(environment.source, NEW_ROWS);

        worker.waitForReason(Reason.CaughtUp);
        commitLateWrite();

        Polling.waitUntil(() -> environment.readTargetRows().equals(NEW_ROWS));
    }

    @Test
    void replaysLateWriteAfterWorkerCrash() {
        TestJob job = environment.createJob("mode: Continuous", "initialCopy: false");
        WorkerHandle crashedWorker = job.start();
        crashedWorker.waitForReason(Reason.CaughtUp);
        Registration hangingPuts = environment.inject(TestEnvironment.PUT_OPERATION, call -> Outcome.hang());
        TestEnvironment.putRows(environment.source, OLD_ROWS);
        Polling.waitUntil(() -> environment.countRowsSent() > 0);
        crashedWorker.kill();
        crashedWorker.waitForResult();
        hangingPuts.close();
        TestEnvironment.putRows(environment.source, NEW_ROWS);
        environment.advanceClock(job.timing().leaseDuration());

        job.start().waitForReason(Reason.CaughtUp);
        commitLateWrite();

        Polling.waitUntil(() -> environment.readTargetRows().equals(NEW_ROWS));
    }

    @Test
    void replaysPastStopAtIfLaterChangesWereCopied() {
        TestJob job = environment.createJob("mode: Continuous", "initialCopy: false");
        WorkerHandle worker = job.start();
        worker.waitForReason(Reason.CaughtUp);
        LostResponse lostResponse = new LostResponse(environment, OLD_ROWS.get(0));
        TestEnvironment.putRows(environment.source, OLD_ROWS);
        lostResponse.waitUntilInjected();
        Instant stopAt = environment.advanceClock(Duration.ofMinutes(1));
        TestEnvironment.putRows(environment.source, NEW_ROWS);
        Polling.waitUntil(() -> job.countCheckpointedRows() == 2);

        worker.stop();
        environment.advanceClock(REPLAY_DELAY);

        Report report = job.withEdits("stopAt: '" + stopAt + "'").run();

        environment.assertEqualTables(report);
        assertThat(report.message()).contains("continued past the requested end");
    }

    private void commitLateWrite() {
        Polling.waitUntil(() -> environment.readTargetRows().containsAll(NEW_ROWS));
        TestEnvironment.putRows(environment.target, OLD_ROWS);
        environment.advanceClock(REPLAY_DELAY);
    }
}
