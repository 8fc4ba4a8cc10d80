package io.tablestoresync.worker.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.chaos.JobManifest.Kind;
import io.tablestoresync.worker.chaos.JobManifest.Option;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TablePair.Side;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Applies random sequences of user actions to a pair of tables. After each successful run the replica must equal the
 * model, and no acknowledged write to the primary may be reverted. A run from the primary to the replica must succeed.
 */
@Execution(ExecutionMode.CONCURRENT)
class OperatorActionsTest {
    private static final int ACTION_COUNT = 16;

    private enum Action {
        REAPPLY,
        EDIT,
        CHANGE_MODE,
        RENAME,
        RERUN,
        RECREATE,
        RUN_FROM_CLI,
        APPLY_OLD_MANIFEST,
        SWAP_SIDES,
        SUSPEND,
        INTERRUPT,
        WAIT,
        CUT_OVER,
        CUT_OVER_WITH_WRITER
    }

    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final List<JobManifest> appliedManifests = new ArrayList<>();
    private final List<String> actionLog = new ArrayList<>();
    private Random random;
    private TablePair pair;
    private ApplicationModel application;
    private JobManifest manifest;
    private WorkerHandle replicator;
    private boolean streamTrimmed;
    private int nextId = 1;

    @ParameterizedTest
    @MethodSource("io.tablestoresync.worker.chaos.ChaosTest#seeds")
    void losesNoWrite(long seed) {
        random = new Random(new SplittableRandom(seed).nextLong());
        pair = TablePair.create(wide, seed % 3 == 0 ? TableKind.TIME_SERIES : TableKind.WIDE, 20);
        application = new ApplicationModel(pair, random);
        manifest = new JobManifest("job", "uid", 1, pickRandom(List.of(Kind.values())), Side.SOURCE, Set.of(), 0, null);
        try {
            applyManifest();
            for (int index = 0; index < ACTION_COUNT; index++) {
                if (random.nextInt(4) > 0) {
                    application.writeRows();
                }
                performAction(pickRandom(List.of(Action.values())));
                application.assertNoWriteReverted();
            }
        } catch (AssertionError | RuntimeException e) {
            throw new AssertionError("Seed %d failed after:%n%s".formatted(seed, String.join("\n", actionLog)), e);
        }
    }

    private void performAction(Action action) {
        actionLog.add(action.name());
        // After a cutover, the user swaps source and target with a probability of 50% per action.
        if (manifest.source() != application.getPrimary() && random.nextBoolean()) {
            manifest = manifest.withSource(application.getPrimary()).withKind(manifest.kind(), null);
        }
        switch (action) {
            case REAPPLY -> {}
            case EDIT -> editOption();
            case CHANGE_MODE -> manifest = manifest.withKind(pickRandom(List.of(Kind.values())), null);
            case RENAME -> manifest = manifest.withIdentity("job" + nextId++, createUid());
            case RERUN -> manifest = manifest.withRerun(nextId++);
            case RECREATE -> manifest = manifest.withIdentity(manifest.name(), createUid());
            case RUN_FROM_CLI -> manifest = manifest.withIdentity(manifest.name(), null);
            case APPLY_OLD_MANIFEST -> {
                JobManifest old = pickRandom(appliedManifests);
                manifest = old.withIdentity(old.name(), createUid());
            }
            case SWAP_SIDES ->
                manifest = manifest.withSource(application.getReplica()).withIdentity("job" + nextId++, createUid());
            case SUSPEND -> {
                stopReplicator();
                return;
            }
            case INTERRUPT -> {
                interruptRun();
                return;
            }
            case WAIT -> {
                advanceClock();
                return;
            }
            case CUT_OVER, CUT_OVER_WITH_WRITER -> {
                stopReplicator();
                manifest = manifest.withKind(Kind.CONTINUOUS, pair.formatStopAt());
                if (action == Action.CUT_OVER_WITH_WRITER) {
                    wide.environment.advanceClock(Duration.ofSeconds(1));
                    application.writeRows();
                }
            }
        }
        applyManifest();
    }

    private void editOption() {
        Option option = pickRandom(List.of(Option.CHANGE_LOG, Option.MULTI_TABLE, Option.FILTER, Option.VERIFY));
        // Verification of a finished cutover would compare tables that have legitimately diverged.
        if (option != Option.VERIFY || manifest.stopAt() == null) {
            manifest = manifest.withOption(option, !manifest.options().contains(option));
        }
    }

    private void applyManifest() {
        appliedManifests.add(manifest);
        if (manifest.source() == application.getPrimary()) {
            stopReplicator();
            runWithRecovery(3);
            return;
        }
        // Applying a manifest replaces a replicator with the same name. Any other replicator keeps running.
        if (appliedManifests.stream()
                        .filter(other -> other.name().equals(manifest.name()))
                        .count()
                > 1) {
            stopReplicator();
        }
        Instant start = wide.environment.advanceClock(Duration.ofSeconds(2));
        Report report = logResult(manifest.toJob(pair).run());
        // Enabling verify on a finished copy only compares the tables.
        if (!isStoredResult(report, start) && !isVerifiedFullCopy()) {
            assertThat(report.reason()).as(report.message()).isIn(Reason.OverwritePrimary, Reason.OppositeDirection);
        }
    }

    /** Runs the job and, after an expected failure, applies the remedy that the error message names. */
    private void runWithRecovery(int remainingAttempts) {
        Instant start = wide.environment.advanceClock(Duration.ofSeconds(2));
        WorkerHandle worker = manifest.toJob(pair).start();
        Polling.waitUntil(() -> worker.isDone()
                || (manifest.kind() == Kind.CONTINUOUS
                        && manifest.stopAt() == null
                        && worker.getProgress().reason().equals(Reason.CaughtUp)
                        && application.isReplicaEqual()));
        if (!worker.isDone()) {
            actionLog.add("  %s: CaughtUp".formatted(manifest));
            replicator = worker;
            return;
        }
        Report report = logResult(worker.waitForResult());
        if (isStoredResult(report, start)) {
            return;
        }
        if (report.reason().equals(Reason.VerificationFailed) && isVerifiedFullCopy()) {
            assertThat(report.verification().extra())
                    .as("extra rows, which a full copy does not delete")
                    .isPositive();
            return;
        }
        if (report.phase() == Phase.SUCCEEDED) {
            // A resumed full copy may have scanned a key before the application wrote it.
            if (manifest.kind() != Kind.FULL || !isBefore(report.startTime(), start)) {
                application.assertReplicaCurrent(manifest.kind() != Kind.FULL);
            }
            if (manifest.stopAt() != null) {
                application.switchPrimary();
            }
            return;
        }
        assertThat(remainingAttempts).as(report.message()).isPositive();
        JobManifest failed = manifest;
        manifest = switch (report.reason().name()) {
            case "StreamLost" -> {
                assertThat(streamTrimmed).as(report.message()).isTrue();
                yield failed.withRerun(nextId++);
            }
            case "DeletedRowsRemain" -> failed.withRerun(nextId++).withOption(Option.REPAIR, true);
            case "WriteAfterCutover" -> failed.withKind(Kind.CONTINUOUS, pair.formatStopAt());
            default -> throw new AssertionError(report.message());
        };
        runWithRecovery(remainingAttempts - 1);
        // Leaving repair enabled would mask data loss in later runs.
        manifest = manifest.withOption(Option.REPAIR, false);
    }

    private boolean isVerifiedFullCopy() {
        return manifest.kind() == Kind.FULL && manifest.options().contains(Option.VERIFY);
    }

    private static boolean isStoredResult(Report report, Instant start) {
        return report.phase() == Phase.SKIPPED
                || (report.phase() == Phase.SUCCEEDED && isBefore(report.completionTime(), start));
    }

    /** A report's times are truncated to the second. */
    private static boolean isBefore(String reportTime, Instant time) {
        return Instant.parse(reportTime).isBefore(time.minusSeconds(1));
    }

    /** Stops or kills a run after a random number of requests. */
    private void interruptRun() {
        stopReplicator();
        if (manifest.stopAt() == null) {
            AtomicInteger remainingRequests = new AtomicInteger(random.nextInt(20, 90));
            try (Registration unused = wide.environment.inject(call -> {
                remainingRequests.decrementAndGet();
                return Outcome.pass();
            })) {
                appliedManifests.add(manifest);
                replicator = manifest.toJob(pair).start();
                Polling.waitUntil(() -> remainingRequests.get() <= 0 || replicator.isDone());
            }
            stopReplicator();
        }
    }

    private void stopReplicator() {
        if (replicator != null) {
            if (random.nextBoolean()) {
                replicator.stop();
            } else {
                replicator.kill();
                replicator.waitForResult();
                wide.environment.advanceClock(
                        Timings.LONG_LEASES.leaseDuration().plusMinutes(1));
            }
            replicator = null;
        }
    }

    /** Advances the clock past the lookback of a new run (1 h) or past the stream retention (30 h). */
    private void advanceClock() {
        stopReplicator();
        wide.environment.advanceClock(Duration.ofHours(random.nextInt(3) == 0 ? 30 : 1));
        streamTrimmed =
                Duration.between(Instant.now(), wide.environment.emulator.now()).toHours() >= 23;
    }

    private Report logResult(Report report) {
        actionLog.add("  %s: %s".formatted(manifest, report.reason()));
        return report;
    }

    private String createUid() {
        return "uid" + nextId++;
    }

    private <T> T pickRandom(List<T> values) {
        return values.get(random.nextInt(values.size()));
    }
}
