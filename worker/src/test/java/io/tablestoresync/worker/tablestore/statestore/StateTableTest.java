package io.tablestoresync.worker.tablestore.statestore;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.RunView;
import io.tablestoresync.worker.engine.state.UnitRecord;
import io.tablestoresync.worker.engine.state.WorkUnit;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.tablestore.TablestoreConnections;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StateTableTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    private final CancellationToken cancellation = new CancellationToken();

    @Test
    void rejectsClaimBasedOnStaleRevision() {
        environment.fillSource(1);
        TestJob job = environment.createJob();
        job.run();
        try (TablestoreConnections opened = job.openContext()) {
            WorkerContext context = opened.context();
            JobStateStore state = context.state();
            RunView unclaimed = job.readRunView().orElseThrow();
            assertThat(claimUnit(state, unclaimed, "first")).isTrue();
            RunView heldByFirst = job.readRunView().orElseThrow();
            assertThat(claimUnit(state, heldByFirst, "second")).isTrue();

            assertThat(claimUnit(state, unclaimed, "third")).isFalse();
            assertThat(claimUnit(state, heldByFirst, "first")).isFalse();

            assertThat(job.readRunView()
                            .orElseThrow()
                            .getRecord(WorkUnit.SINGLE)
                            .holder())
                    .isEqualTo("second");
        }
    }

    private boolean claimUnit(JobStateStore state, RunView expected, String worker) {
        UnitRecord claimed = expected.getRecord(WorkUnit.SINGLE).claim(worker, Instant.EPOCH, Duration.ZERO);
        return state.store()
                .write(List.of(state.createUnitUpdate(expected, WorkUnit.SINGLE, claimed, null)), cancellation);
    }

    @Test
    void createsEncryptedTableIfSupported() {
        try (WideTestEnvironment wide = new WideTestEnvironment()) {
            wide.fillSource(1);
            WideTestEnvironment.assertSucceeded(wide.createJob().run());
            AtomicBoolean offered = new AtomicBoolean();
            wide.environment.inject(
                    "CreateTable",
                    call -> offered.getAndSet(true)
                            ? Outcome.pass()
                            : Outcome.error(400, "OTSParameterInvalid", "Not supported."));
            WideTestEnvironment.assertSucceeded(
                    wide.createJob("state: {table: plain}").run());

            assertThat(WideTestEnvironment.describeTable(wide.target, MultiTableEnvironment.STATE_TABLE)
                            .getSseDetails()
                            .isEnable())
                    .isTrue();
            assertThat(WideTestEnvironment.describeTable(wide.target, "plain")
                            .getSseDetails()
                            .isEnable())
                    .isFalse();
        }
    }
}
