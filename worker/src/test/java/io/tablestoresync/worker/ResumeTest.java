package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.UnitRecord;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.Objects;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ResumeTest {
    private static final int ROW_COUNT = 2000;

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    private RequestBlocker blocker;

    @BeforeEach
    void fillSourceAndBlockPuts() {
        environment.fillSource(ROW_COUNT);
        blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 100);
    }

    @Test
    void checkpointsOnStopAndResumesFromStoredSplits() {
        TestJob job = environment.createJob();
        WorkerHandle first = job.start();
        blocker.waitUntilBlocked();

        Report stopped = first.stop();

        assertThat(stopped.phase()).isEqualTo(Phase.SUSPENDED);
        assertThat(job.countCheckpointedRows())
                .isPositive()
                .isEqualTo(stopped.rows().written());
        assertThat(job.readRunView().orElseThrow().records()).allMatch(unit -> unit.holder() == null);
        long splitRequestCount = environment.countRequests("source/SplitTimeseriesScanTask");
        blocker.unblock();
        WorkerHandle second = job.withEdits("workers: 3").start();

        environment.assertExactCopy(second.waitForResult());
        assertThat(environment.countRowsSent(second))
                .isEqualTo(ROW_COUNT - stopped.rows().written());
        assertThat(environment.countRequests("source/SplitTimeseriesScanTask")).isEqualTo(splitRequestCount);
    }

    @Test
    void neverCheckpointsPastUnacknowledgedRow() {
        blocker.unblock();
        long blockedTimeMicros = TestEnvironment.buildSampleRow(0).getTimeInUs();
        Registration fault = environment.inject(
                TestEnvironment.PUT_OPERATION,
                call -> call.getPoints().stream().anyMatch(point -> point.time() == blockedTimeMicros)
                        ? Outcome.reset()
                        : Outcome.pass());
        TestJob job = environment.createJob();
        WorkerHandle first = job.start();
        Polling.waitUntil(() -> job.readRunView()
                .filter(runView -> runView.records()
                                        .filter(unit -> !unit.checkpoint().done())
                                        .count()
                                == 1
                        && runView.units().size() > 1)
                .isPresent());
        first.kill();
        first.waitForResult();
        fault.close();
        environment.advanceClock(job.timing().leaseDuration());

        environment.assertExactCopy(job.run());
    }

    @Test
    void takesOverFromCrashedWorkerWithoutUsingAttempts() {
        TestJob job =
                environment.createJob("workers: 2", "retry: {attempts: 1}").withTiming(Timings.SHORT_LEASES);
        WorkerHandle crashedWorker = job.start();
        blocker.waitUntilBlocked();
        WorkerHandle survivor = job.start();
        Polling.waitUntil(() -> job.readRunView()
                        .orElseThrow()
                        .findLeaseHolders(environment.emulator.now())
                        .size()
                == 2);

        crashedWorker.kill();

        // All tasks of the survivor are blocked, so it has no capacity for the released units.
        Polling.waitUntil(() -> job.readRunView()
                        .orElseThrow()
                        .records()
                        .map(UnitRecord::holder)
                        .filter(Objects::nonNull)
                        .distinct()
                        .count()
                == 1);
        blocker.unblock();
        environment.assertExactCopy(survivor.waitForResult());
    }

    @Test
    void stopsWritingBeforeLeaseExpiresIfRenewalFails() {
        TestJob job = environment.createJob("limits: {requestsInFlight: 1}").withTiming(Timings.SHORT_LEASES);
        WorkerHandle worker = job.start();
        blocker.waitUntilBlocked();

        Registration stateOutage = environment.inject("BatchWriteRow", call -> Outcome.reset());
        Polling.waitUntil(() -> job.readRunView()
                .orElseThrow()
                .findLeaseHolders(environment.emulator.now())
                .isEmpty());
        long putCount = environment.countRequests("target/" + TestEnvironment.PUT_OPERATION);

        // One request may already be in flight.
        await().during(Duration.ofMillis(400))
                .atMost(Duration.ofSeconds(30))
                .until(() -> environment.countRequests("target/" + TestEnvironment.PUT_OPERATION) <= putCount + 1);
        stateOutage.close();
        blocker.unblock();
        environment.assertExactCopy(worker.waitForResult());
    }

    @Test
    void changesNoRowOrCountWhenWorkerReconnectsAfterRunEnds() {
        TestJob job = environment.createJob("workers: 2").withTiming(Timings.SHORT_LEASES);
        WorkerHandle disconnectedWorker = job.start();
        blocker.waitUntilBlocked();
        disconnectedWorker.disconnect();
        blocker.unblock();
        Report finished = job.run();
        long sentRowCount = environment.countRowsSent(disconnectedWorker);

        disconnectedWorker.reconnect();

        assertThat(disconnectedWorker.waitForResult()).isEqualTo(finished);
        assertThat(environment.countRowsSent(disconnectedWorker)).isEqualTo(sentRowCount);
        environment.assertExactCopy(finished);
        RunView view = job.readRunView().orElseThrow();
        assertThat(view.units()).isNotEmpty().allMatch(unit -> view.findRow(unit) == null);
    }

    @Test
    void excludesSuspendedTimeFromTimeout() {
        TestJob job = environment.createJob("timeout: 1h");
        WorkerHandle first = job.start();
        blocker.waitUntilBlocked();
        first.stop();
        environment.emulator.advanceClock(Duration.ofDays(1));

        WorkerHandle second = job.withEdits("suspend: false").start();
        Polling.waitUntil(() -> second.isDone()
                || !job.readRunView()
                        .orElseThrow()
                        .findLeaseHolders(environment.emulator.now())
                        .isEmpty());
        assertThat(second.isDone()).isFalse();
        environment.emulator.advanceClock(Duration.ofMinutes(61));
        TestEnvironment.assertFailed(second.waitForResult(), "Timeout", "1h");

        blocker.unblock();
        environment.assertExactCopy(
                job.withEdits("suspend: false").withEdits("rerun: '2'").run());
    }

    @Test
    void resumesUnfinishedAndRepeatsFinishedCliRun() {
        TestJob cliJob = environment.createJob().asCliJob();
        WorkerHandle first = cliJob.start();
        blocker.waitUntilBlocked();
        first.stop();
        blocker.unblock();
        WorkerHandle resuming = cliJob.start();
        environment.assertExactCopy(resuming.waitForResult());
        WorkerHandle repeating = cliJob.start();
        environment.assertExactCopy(repeating.waitForResult());

        assertThat(environment.countRowsSent(resuming)).isLessThan(ROW_COUNT);
        assertThat(environment.countRowsSent(repeating)).isEqualTo(ROW_COUNT);
    }
}
