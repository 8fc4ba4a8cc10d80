package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Percent;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.app.log.LogCapture;
import io.tablestoresync.worker.app.log.LogLine;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.slf4j.event.Level;

/** The log and the report state what a job is doing. Table names are unique, because the log is process-wide. */
@Execution(ExecutionMode.CONCURRENT)
class LogAndStatusTest {
    private static final String OUTAGE_CODE = "OTSServerUnavailable";

    enum Layout {
        ONE_TABLE,
        MANY_TABLES
    }

    @RegisterExtension
    final MultiTableEnvironment tables = new MultiTableEnvironment();

    private final TestEnvironment environment = tables.environment;
    private final String table = "t" + UUID.randomUUID().toString().replace("-", "");
    private final LogCapture log = new LogCapture();

    @AfterEach
    void closeLog() {
        log.close();
    }

    @ParameterizedTest
    @EnumSource
    void reportsSourceOutageAndRecovers(Layout layout) {
        WorkerHandle worker = createJob(layout, 10, "mode: Continuous").start();
        worker.waitForReason(Reason.CaughtUp);

        Registration outage = environment.inject(call -> call.getInstance().equals("source")
                ? Outcome.error(503, OUTAGE_CODE, "Service unavailable.")
                : Outcome.pass());
        MultiTableEnvironment.putRows(tables.wide.source, table, 10, 20);
        Report retrying = worker.waitForReason(Reason.Retrying);

        assertThat(retrying.phase()).isEqualTo(Phase.RUNNING);
        assertThat(retrying.message()).contains(OUTAGE_CODE);
        assertThat(log.getLinesWith("code", OUTAGE_CODE)).anySatisfy(line -> {
            assertThat(line.level()).isEqualTo(Level.WARN);
            assertThat(line.message()).contains(table, OUTAGE_CODE).containsPattern("Request ID:? [0-9a-f-]{8,}");
        });

        outage.close();
        Polling.waitUntil(() -> tables.areWideTablesEqual(table, table));
        assertThat(worker.waitForReason(Reason.CaughtUp).message()).doesNotContain(OUTAGE_CODE);
    }

    @ParameterizedTest
    @EnumSource
    void logsStartStagesAndResumeOffset(Layout layout) {
        TestJob job = createJob(layout, 10, "mode: Continuous");
        WorkerHandle worker = job.start();
        worker.waitForReason(Reason.CaughtUp);
        Instant minOffset = environment.advanceClock(Duration.ofMinutes(1)).truncatedTo(ChronoUnit.SECONDS);
        Polling.waitUntil(() ->
                !Instant.parse(worker.getProgress().stream().readThrough()).isBefore(minOffset));
        worker.stop();
        Instant maxOffset = environment.emulator.now();
        environment.advanceClock(Duration.ofMinutes(1));
        job.start().waitForReason(Reason.CaughtUp);

        List<LogLine> starts = listEvents("run-start");
        assertThat(starts)
                .extracting(LogLine::message)
                .containsExactly("Starting a new run.", "Resuming the run from its checkpoints.");
        assertThat(listFieldValues("run-start", "rowsRead")).containsExactly("0", "20");
        assertThat(Instant.parse(listFieldValues("run-start", "offset").get(1))).isBetween(minOffset, maxOffset);
        assertThat(listFieldValues("stage", "stage")).containsExactly("SNAPSHOT", "REPLICATE");
        assertThat(listFieldValues("lease-acquired", "unit")).contains("s0");
        assertThat(listEvents("lease-lost")).isEmpty();
    }

    @Test
    void logsLeaseTakeoverOnBothWorkers() {
        TestJob job = createJob(Layout.ONE_TABLE, 10, "mode: Continuous");
        WorkerHandle partitioned = job.start();
        partitioned.waitForReason(Reason.CaughtUp);

        partitioned.disconnect();
        environment.advanceClock(job.timing().leaseDuration().multipliedBy(2));
        job.start();
        Polling.waitUntil(() -> listEvents("lease-acquired").stream()
                .anyMatch(line -> getField(line, "unit").equals("s0")
                        && getField(line, "claims").equals("2")));
        partitioned.reconnect();

        Polling.waitUntil(() -> listFieldValues("lease-lost", "unit").contains("s0"));
        assertThat(listEvents("lease-lost")).extracting(LogLine::level).containsOnly(Level.WARN);
    }

    @Test
    void logsReplayAfterWriteOfUnknownOutcome() {
        createJob(Layout.ONE_TABLE, 0, "mode: Continuous").start().waitForReason(Reason.CaughtUp);
        AtomicBoolean injected = new AtomicBoolean();
        environment.inject(
                WideTestEnvironment.WRITE_OPERATION,
                call -> call.getTable().equals(table) && !injected.getAndSet(true)
                        ? Outcome.error(503, "OTSTimeout", "Operation timeout.")
                        : Outcome.pass());
        assertThat(listEvents("replay")).isEmpty();

        MultiTableEnvironment.putRows(tables.wide.source, table, 0, 1);

        LogLine replay = Polling.waitForValue(() -> listEvents("replay"), lines -> !lines.isEmpty())
                .get(0);
        assertThat(getField(replay, "unit")).matches("s\\d+");
        assertThat(Instant.parse(getField(replay, "from"))).isBefore(environment.emulator.now());
    }

    @ParameterizedTest
    @EnumSource
    void omitsPercentageWhileOnlySplitIsCopied(Layout layout) {
        TestJob job = createJob(layout, 600);
        Registration fault = failReadsAfter(10, RequestBlocker.RETRYABLE_ERROR);
        WorkerHandle worker = job.start();

        Report progress = Polling.waitForValue(
                worker::getProgress,
                report -> report.rows() != null
                        && report.rows().written() > 0
                        && (layout == Layout.ONE_TABLE || report.tableCounts().succeeded() == 1));

        assertThat(progress.phase()).isEqualTo(Phase.RUNNING);
        assertThat(progress.progress()).isNull();
        fault.close();
        assertThat(worker.waitForResult().progress()).isEqualTo(Percent.COMPLETE);
    }

    @ParameterizedTest
    @EnumSource
    void reportsSameRowCountInMessageAfterResumingFailedInvocation(Layout layout) {
        TestJob schedule =
                createJob(layout, 600, "mode: Incremental", "settleTime: 1ms").withSchedule("0 * * * *", null);
        environment.advanceClock(Duration.ofHours(1));
        Registration fault = failReadsAfter(10, Outcome.error(403, "OTSNoPermissionAccess", "Denied."));
        assertThat(schedule.run().phase()).isEqualTo(Phase.FAILED);
        fault.close();
        // Otherwise the next invocation waits for the writes that the failure aborted.
        environment.advanceClock(Duration.ofHours(1));

        Report report = WideTestEnvironment.assertSucceeded(schedule.run());

        assertThat(report.rows().written()).isEqualTo(600);
        assertThat(report.message()).startsWith("Copied 600 rows");
    }

    @ParameterizedTest
    @EnumSource
    void reportsEndOfWaitWithoutPercentageWhileSettling(Layout layout) {
        TestJob job = createJob(layout, 200, "mode: Continuous", "settleTime: 5m");
        Instant stopAt = replicateAndStop(job);

        Report settling = job.withEdits("stopAt: '" + stopAt + "'").start().waitForReason(Reason.Settling);

        assertThat(settling.message()).contains("Waiting until " + stopAt.plus(Duration.ofMinutes(5)));
        assertThat(settling.progress()).isNull();
    }

    /** The rows are recent, so they are in the snapshot and in the replicated part of the stream. */
    @ParameterizedTest
    @EnumSource
    void countsSnapshotRowsSeparatelyFromChangesAtCutover(Layout layout) {
        TestJob job = createJob(layout, 200, "mode: Continuous", "settleTime: 1ms");
        Instant stopAt = replicateAndStop(job);

        Report report = WideTestEnvironment.assertSucceeded(
                job.withEdits("stopAt: '" + stopAt + "'").run());

        assertThat(report.rows().written()).isEqualTo(400);
        assertThat(report.message())
                .startsWith("Copied 200 rows and 200 changes from")
                .doesNotContain("past the requested end");
    }

    /** Creates the source table, and for {@code MANY_TABLES} a second one that is empty. */
    private TestJob createJob(Layout layout, int rowCount, String... yaml) {
        tables.createWideSource(table, rowCount);
        if (layout == Layout.MANY_TABLES) {
            tables.createWideSource(table + "_empty", 0);
        }
        TestJob job = layout == Layout.MANY_TABLES
                ? tables.createWildcardJob()
                : environment.createJob("source: {table: " + table + "}");
        return job.withEdits(yaml).withTiming(Timings.LONG_LEASES);
    }

    /** Returns a {@code stopAt} that is in the past, and later than all that the job has read. */
    private Instant replicateAndStop(TestJob job) {
        WorkerHandle worker = job.start();
        worker.waitForReason(Reason.CaughtUp);
        worker.stop();
        return environment.advanceClock(Duration.ofMinutes(1)).truncatedTo(ChronoUnit.SECONDS);
    }

    /** Fails the scans of the source table after {@code pageCount} pages of 15 rows. */
    private Registration failReadsAfter(int pageCount, Outcome error) {
        environment.emulator.configure(settings -> settings.pageRows(15));
        AtomicInteger readCount = new AtomicInteger();
        return environment.inject(
                "GetRange",
                call -> call.getInstance().equals("source")
                                && call.getTable().equals(table)
                                && readCount.incrementAndGet() > pageCount
                        ? error
                        : Outcome.pass());
    }

    private List<LogLine> listEvents(String event) {
        return log.getLinesWith("table", table).stream()
                .filter(line -> getField(line, "event").equals(event))
                .toList();
    }

    private List<String> listFieldValues(String event, String key) {
        return listEvents(event).stream().map(line -> getField(line, key)).toList();
    }

    private static String getField(LogLine line, String key) {
        return String.valueOf(line.fields().get(key));
    }
}
