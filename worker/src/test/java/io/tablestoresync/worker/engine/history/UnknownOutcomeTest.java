package io.tablestoresync.worker.engine.history;

import static io.tablestoresync.worker.fixture.TablePair.Side.SOURCE;
import static io.tablestoresync.worker.fixture.TablePair.Side.TARGET;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Any later run waits until a write of unknown outcome can no longer commit. The test commits that write late. */
class UnknownOutcomeTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.DELAYED_REPLAYS);

    private final TestEnvironment environment = wide.environment;

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void delaysFullCopySuccessUntilLateWriteWindowEnds(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        injectOnce(pair, Outcome.reset());
        WorkerHandle worker = environment.createJob().start();

        assertThat(worker.waitForReason(Reason.Settling).message()).contains("Waiting until", "unknown outcome");
        environment.advanceClock(Duration.ofHours(2));
        pair.assertEqualTables(worker.waitForResult());
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void delaysOtherJobAfterWriterStops(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        injectOnce(pair, Outcome.reset());
        WorkerHandle first = environment.createJob().start();
        first.waitForReason(Reason.Settling);
        first.stop();

        assertWaitsForLateWrite(pair, environment.createJob().withName("second"));
    }

    @Test
    void delaysEditedJobAfterWorkerCrash() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 10);
        AtomicBoolean sent = injectOnce(pair, Outcome.hang());
        WorkerHandle first = environment.createJob().start();
        Polling.waitUntil(sent::get);
        first.kill();
        first.waitForResult();
        environment.advanceClock(Timings.DELAYED_REPLAYS.leaseDuration().multipliedBy(2));

        assertWaitsForLateWrite(
                pair, environment.createJob().withEdits("mode: Continuous", "settleTime: 1ms", pair.formatStopAt()));
    }

    private void assertWaitsForLateWrite(TablePair pair, TestJob second) {
        pair.writeRows(SOURCE, 0, 10, 1);
        WorkerHandle worker = second.start();
        assertThat(worker.waitForReason(Reason.TargetBusy).message())
                .contains("SyncJob/default/cpu", "unknown outcome");
        pair.writeRows(TARGET, 0, 10, 0);
        environment.advanceClock(Duration.ofHours(2));

        assertSucceeded(worker.waitForResult());
        assertThat(pair.readRows(TARGET).values()).hasSize(10).containsOnly(1L);
    }

    private AtomicBoolean injectOnce(TablePair pair, Outcome outcome) {
        AtomicBoolean injected = new AtomicBoolean();
        environment.inject(
                pair.getWriteOperation(),
                call -> call.getTable().equals(TestEnvironment.TABLE) && !injected.getAndSet(true)
                        ? outcome
                        : Outcome.pass());
        return injected;
    }
}
