package io.tablestoresync.worker.engine.history;

import static io.tablestoresync.worker.fixture.TablePair.Side.SOURCE;
import static io.tablestoresync.worker.fixture.TablePair.Side.TARGET;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A finished cutover makes the target the primary. A cutover fails if the source is written after stopAt. */
class CutoverTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final TestEnvironment environment = wide.environment;

    private static final String ALLOW_OVERWRITE = "target: {allow: [OverwritePrimary]}";

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void rejectsEveryLaterWriterOfThePrimary(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        TestJob cutover = pair.createCutover("verify: true");
        assertSucceeded(cutover.run());
        pair.writeRows(TARGET, 0, 12, 7);
        Map<Integer, Long> expected = pair.readRows(TARGET);
        RunRequest request = cutover.toRequest();
        RunRequest inOtherNamespace =
                new RunRequest("other", request.name(), "uid-2", 1, request.spec(), request.dataSources(), null);

        assertFailed(
                environment.startWorker(inOtherNamespace, Timings.LONG_LEASES).waitForResult(),
                "OverwritePrimary",
                "SyncJob/default/cpu",
                "allow: [OverwritePrimary]");
        for (TestJob job : List.of(
                cutover.asCliJob(),
                cutover.withName("renamed"),
                cutover.withEdits("rerun: '2'"),
                cutover.withEdits(TablePair.WILDCARD_TABLES),
                environment.createJob().withName("full"),
                environment.createJob("mode: Verify", "repair: true").withName("repair"),
                environment.createJob("dryRun: true").withName("plan"),
                environment.createJob("target: {writeMode: Replace}").withName("replace"),
                environment.createJob("state: {table: moved}").withName("moved"),
                environment.createJob().withName("hourly").withSchedule("0 * * * *", null))) {
            assertFailed(job.run(), "OverwritePrimary");
        }
        assertThat(pair.readRows(TARGET)).isEqualTo(expected);
    }

    @Test
    void rejectsAnotherSourceButAllowsVerification() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 10);
        WideSampleData.fillTable(wide.source, "other", 5);
        TestJob cutover = pair.createCutover();
        assertSucceeded(cutover.run());
        pair.writeRows(TARGET, 20, 22, 7);

        assertFailed(
                environment
                        .createJob("source: {table: other}", "target: {table: cpu}")
                        .withName("other")
                        .run(),
                "OverwritePrimary");
        assertThat(assertSucceeded(environment
                                .createJob("mode: Verify")
                                .withName("check")
                                .run())
                        .verification()
                        .extra())
                .isEqualTo(2);
        assertFailed(cutover.withEdits("verify: true", "repair: true").run(), "OverwritePrimary");
        assertSucceeded(cutover.withEdits("verify: true").run());
    }

    @Test
    void doesNotReportEarlierCutoverAsSuccessOfJobWithoutStopAt() {
        assertSucceeded(
                TablePair.create(wide, TableKind.WIDE, 10).createCutover().run());

        Report report = environment
                .createJob("mode: Continuous", "verify: true")
                .withNewUid()
                .run();
        assertThat(report.reason()).isEqualTo(Reason.AlreadyDone);
    }

    @Test
    void rejectsAJobThatWasWaitingForTheTarget() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 10);
        WorkerHandle cutover = environment
                .createJob(
                        "mode: Continuous",
                        "settleTime: 1ms",
                        "stopAt: '%s'".formatted(environment.emulator.now().plus(Duration.ofMinutes(2))))
                .start();
        cutover.waitForReason(Reason.CaughtUp);
        WorkerHandle waiting = environment.createJob().withName("waiting").start();
        waiting.waitForReason(Reason.TargetBusy);
        environment.advanceClock(Duration.ofMinutes(2));

        assertSucceeded(cutover.waitForResult());
        assertFailed(waiting.waitForResult(), "OverwritePrimary");
        assertThat(pair.readRows(TARGET)).hasSize(10);
    }

    @Test
    void rejectsAJobThatFoundNoTargetBeforeItWaited() {
        TablePair pair = TablePair.create(wide, TableKind.TIME_SERIES, 10);
        RequestBlocker createBlocker = new RequestBlocker(environment, "CreateTimeseriesTable", 0);
        WorkerHandle cutover = pair.createCutover().start();
        createBlocker.waitUntilBlocked();
        WorkerHandle waiting = environment.createJob().withName("waiting").start();
        waiting.waitForReason(Reason.TargetBusy);
        createBlocker.unblock();

        assertSucceeded(cutover.waitForResult());
        assertFailed(waiting.waitForResult(), "OverwritePrimary");
    }

    @Test
    void rejectsASuspendedJobThatResumesAfterTheCutover() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 10);
        TestJob suspended = environment.createJob("mode: Continuous").withName("suspended");
        WorkerHandle worker = suspended.start();
        worker.waitForReason(Reason.CaughtUp);
        worker.stop();
        pair.writeRows(SOURCE, 0, 10, 1);
        assertSucceeded(pair.createCutover().run());
        pair.writeRows(TARGET, 0, 10, 2);

        assertFailed(suspended.run(), "OverwritePrimary");
        assertThat(pair.readRows(TARGET).values()).containsOnly(2L);
    }

    @Test
    void allowsCutoverOfDisjointKeyRange() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 10);
        String lower = "source: {keyRange: {to: [device-0000000, '5']}}";
        TestJob upper = environment
                .createJob("mode: Continuous", "settleTime: 1ms", "source: {keyRange: {from: [device-0000000, '5']}}")
                .withName("upper");
        WorkerHandle worker = upper.start();
        worker.waitForReason(Reason.CaughtUp);
        worker.stop();
        assertSucceeded(pair.createCutover(lower).run());
        pair.writeRows(SOURCE, 5, 10, 1);

        assertSucceeded(upper.withEdits(pair.formatStopAt()).run());
        assertThat(pair.readRows(TARGET)).isEqualTo(pair.readRows(SOURCE));
        assertFailed(pair.createCutover(lower).withName("again").run(), "OverwritePrimary");
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void keepsThePrimaryAfterOneAllowedCopyButNotAfterReplication(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        assertSucceeded(pair.createCutover().run());
        pair.writeRows(TARGET, 0, 10, 7);

        pair.assertEqualTables(
                environment.createJob(ALLOW_OVERWRITE).withName("restore").run());
        assertFailed(environment.createJob().withName("full").run(), "OverwritePrimary");
        assertSucceeded(environment
                .createJob(ALLOW_OVERWRITE)
                .withName("hourly")
                .withSchedule("0 * * * *", null)
                .run());
        assertSucceeded(environment.createJob().withName("full").run());
    }

    @ParameterizedTest
    @EnumSource(TableKind.class)
    void failsWhileTheSourceHasAWriterAndResumesWithALaterStopAt(TableKind kind) {
        TablePair pair = TablePair.create(wide, kind, 10);
        TestJob job = replicateUntilCaughtUp(environment.createJob());
        TestJob stopped = job.withEdits(pair.formatStopAt(), "verify: true");
        environment.advanceClock(Duration.ofMinutes(1));
        pair.writeRows(SOURCE, 5, 15, 1);

        assertFailed(stopped.run(), "WriteAfterCutover", "hangzhou/cpu", "allow: [WritesAfterStop]");
        Report report = stopped.withEdits(pair.formatStopAt()).run();
        assertThat(pair.assertEqualTables(report)).isEqualTo(15);
        assertThat(report.rows().written()).as("no second full copy").isEqualTo(30);
    }

    @Test
    void acceptsAllowedOrUnselectedWritesAfterStopAt() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 10);
        TestJob all = replicateUntilCaughtUp(
                environment.createJob("target: {table: all}").withName("all"));
        TestJob lower =
                replicateUntilCaughtUp(environment.createJob("source: {keyRange: {to: [device-0000000, '5']}}"));
        String stopAt = pair.formatStopAt();
        environment.advanceClock(Duration.ofMinutes(1));
        pair.writeRows(SOURCE, 5, 15, 1);

        assertSucceeded(lower.withEdits(stopAt).run());
        assertFailed(all.withEdits(stopAt).run(), "WriteAfterCutover");
        assertSucceeded(all.withEdits(stopAt)
                .withEdits("target: {allow: [WritesAfterStop]}")
                .run());
    }

    @Test
    void failsForAWriteDuringVerification() {
        TablePair pair = TablePair.create(wide, TableKind.TIME_SERIES, 10);
        Registration blockedScans = environment.inject(
                TestEnvironment.SCAN_OPERATION,
                call -> call.getInstance().equals("target") ? RequestBlocker.RETRYABLE_ERROR : Outcome.pass());
        WorkerHandle worker = pair.createCutover("verify: true").start();
        Polling.waitUntil(() -> environment.countRequests("target/" + TestEnvironment.SCAN_OPERATION) > 0);
        pair.writeRows(SOURCE, 10, 11, 1);
        blockedScans.close();

        assertFailed(worker.waitForResult(), "WriteAfterCutover");
    }

    @Test
    void namesTheTablesWithWritersAndResumesThemAll() {
        TablePair pair = TablePair.create(wide, TableKind.WIDE, 10);
        WideSampleData.fillTable(wide.source, "idle", 5);
        WideSampleData.fillTable(wide.source, "orders", 5);
        TestJob stopped = replicateUntilCaughtUp(environment.createJob(TablePair.WILDCARD_TABLES))
                .withEdits(pair.formatStopAt());
        environment.advanceClock(Duration.ofMinutes(1));
        pair.writeRows(SOURCE, 0, 5, 1);
        WideSampleData.fillTable(wide.source, "orders", 5, 1);

        assertFailed(stopped.run(), "WriteAfterCutover", "2 of 3 tables failed (cpu, orders)");
        WideSampleData.fillTable(wide.source, "idle", 8, 1);
        TestJob finished = stopped.withEdits(pair.formatStopAt());
        pair.assertEqualTables(finished.run());
        assertThat(Comparison.of(wide.source, "idle", wide.target, "idle").isEqual())
                .isTrue();
        assertFailed(finished.withEdits(pair.formatStopAt()).withNewUid().run(), "OverwritePrimary", "3 of 3");
    }

    /** Runs {@code job} in Continuous mode until it has caught up, then stops it. */
    private static TestJob replicateUntilCaughtUp(TestJob job) {
        TestJob continuous = job.withEdits("mode: Continuous", "settleTime: 1ms");
        WorkerHandle worker = continuous.start();
        worker.waitForReason(Reason.CaughtUp);
        worker.stop();
        return continuous;
    }
}
