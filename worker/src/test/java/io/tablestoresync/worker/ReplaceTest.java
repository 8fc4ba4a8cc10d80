package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DeleteTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.run.InspectedTables;
import io.tablestoresync.worker.engine.run.PreflightCheck;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import io.tablestoresync.worker.tablestore.TablestoreConnections;
import io.tablestoresync.worker.tablestore.wide.WideDescriptor;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Failures and races between dropping a time series target and writing its new rows. */
class ReplaceTest {
    private static final String DROP_OPERATION = "DeleteTimeseriesTable";
    private static final String CREATE_OPERATION = "CreateTimeseriesTable";

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    private final TestJob replaceJob = environment.createJob("target: {writeMode: Replace}");

    @BeforeEach
    void fillBothTables() {
        environment.fillSource(20);
        TestEnvironment.createTimeSeriesTable(environment.target, meta -> {});
        TestEnvironment.putRows(environment.target, List.of(TestEnvironment.buildSampleRow(500)));
    }

    @Test
    void waitsUntilDroppedTableAndItsNameAreReleased() {
        injectIgnoredDrops();
        WorkerHandle worker = replaceJob.start();
        Polling.waitUntil(() -> worker.isDone() || environment.countRequests("target/" + CREATE_OPERATION) >= 3);
        assertThat(environment.countRowsSent()).isZero();

        try (Registration nameConflict =
                environment.inject(CREATE_OPERATION, call -> Outcome.error(409, "OTSObjectAlreadyExist", "Exists."))) {
            dropTarget();
            long createCount = environment.countRequests("target/" + CREATE_OPERATION);
            Polling.waitUntil(() ->
                    worker.isDone() || environment.countRequests("target/" + CREATE_OPERATION) >= createCount + 2);
        }

        environment.assertExactCopy(worker.waitForResult());
    }

    @Test
    void failsWithoutWritesIfDropNeverCompletes() {
        injectIgnoredDrops();

        Report report = replaceJob.withTiming(Timings.SHORT_RETRY_TIMEOUT).run();

        TestEnvironment.assertFailed(report, "NoProgress", "still exists");
        assertThat(environment.countRowsSent()).isZero();
    }

    @Test
    void delaysCreateAfterDropTimesOut() {
        AtomicReference<Instant> timeoutTime = new AtomicReference<>();
        AtomicReference<Instant> creationTime = new AtomicReference<>();
        environment.inject(
                DROP_OPERATION,
                call -> timeoutTime.compareAndSet(null, environment.emulator.now())
                        ? Outcome.error(503, "OTSTimeout", "Operation timeout.")
                        : Outcome.pass());
        environment.inject(CREATE_OPERATION, call -> {
            creationTime.set(environment.emulator.now());
            return Outcome.pass();
        });

        environment.assertExactCopy(replaceJob.run());

        assertThat(creationTime.get()).isAfter(timeoutTime.get().plus(Timings.LATE_WRITE_WINDOW.dividedBy(2)));
    }

    @Test
    void joinsRunWhileAnotherWorkerHasDroppedTarget() {
        TestJob job = replaceJob.withEdits("target: {createIfMissing: false}", "workers: 2");
        RequestBlocker scanBlocker = new RequestBlocker(environment, TestEnvironment.SCAN_OPERATION, 0);
        WorkerHandle first = job.start();
        scanBlocker.waitUntilBlocked();
        AtomicBoolean describeSent = new AtomicBoolean();
        Registration blockedDescribe = environment.inject("DescribeTimeseriesTable", call -> {
            boolean second = !call.getAccessKeyId().equals(first.getAccessKeyId());
            describeSent.compareAndSet(false, second);
            return second ? RequestBlocker.RETRYABLE_ERROR : Outcome.pass();
        });
        WorkerHandle second = job.start();
        Polling.waitUntil(describeSent::get);
        // The first request only checks the permission to create the table.
        RequestBlocker createBlocker = new RequestBlocker(environment, CREATE_OPERATION, 1);
        scanBlocker.unblock();
        createBlocker.waitUntilBlocked();

        blockedDescribe.close();

        second.waitForReason(Reason.Preparing);
        createBlocker.unblock();
        environment.assertExactCopy(second.waitForResult());
    }

    @Test
    void rejectsTargetWithAnalyticalStore() {
        dropTarget();
        var create = new CreateTimeseriesTableRequest(new TimeseriesTableMeta(TestEnvironment.TABLE));
        create.setEnableAnalyticalStore(true);
        environment.target.createTimeseriesTable(create);

        TestEnvironment.assertFailed(replaceJob.run(), "CannotReplace", "analytical store default_analytical_store");

        assertThat(environment.countRequests("target/" + DROP_OPERATION)).isZero();
    }

    /** The emulator has no global tables, so the test modifies the table description. */
    @Test
    void rejectsWideTargetInGlobalTable() {
        CancellationToken cancellation = new CancellationToken();
        try (WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES)) {
            wide.fillSource(1);
            WideTestEnvironment.createTable(wide.target, table -> {});
            TestJob job = wide.createJob("target: {writeMode: Replace}");
            try (TablestoreConnections opened = job.openContext()) {
                WorkerContext context = opened.context();
                InspectedTables inspected = new PreflightCheck(
                                Resolver.resolve(job.toRequest()).copy(), context, cancellation)
                        .inspect(null);
                var global = ((WideDescriptor) inspected.target()).description().toBuilder();
                global.getTableMetaBuilder().setGlobalTableId("gt-1");

                assertThatThrownBy(() ->
                                inspected.admin().serializeDefinition(new WideDescriptor(global.build()), cancellation))
                        .isInstanceOf(RunFailure.class)
                        .hasMessageContaining("would lose its membership in a global table");
            }
        }
    }

    @Test
    void failsVerificationForForeignRowInReplacedTarget() {
        environment.assertExactCopy(replaceJob.run());
        TestEnvironment.putRows(environment.target, List.of(TestEnvironment.buildSampleRow(500)));

        Report report = replaceJob.withEdits("verify: true").run();

        TestEnvironment.assertFailed(report, "VerificationFailed", "1 extra");
        assertThat(report.message()).doesNotContain("repair");
    }

    @Test
    void passesVerificationForRowDeletedFromSourceAfterCopy() {
        try (WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES)) {
            wide.fillSource(20);
            TestJob job = wide.createJob("target: {writeMode: Replace}");
            wide.assertEqualTables(job.run());
            WideTestEnvironment.applyChanges(wide.source, WideTestEnvironment.buildRowDelete(3));

            Report report = WideTestEnvironment.assertSucceeded(
                    job.withEdits("verify: true").run());

            assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 1, 0));
        }
    }

    private void injectIgnoredDrops() {
        environment.inject(DROP_OPERATION, call -> Outcome.error(404, "OTSObjectNotExist", "Being deleted."));
    }

    private void dropTarget() {
        environment.target.deleteTimeseriesTable(new DeleteTimeseriesTableRequest(TestEnvironment.TABLE));
    }
}
