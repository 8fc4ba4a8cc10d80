package io.tablestoresync.worker.engine.memory;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.resolve.TableRef;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.StateLocation;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.worker.engine.concurrent.EventLog;
import io.tablestoresync.worker.engine.concurrent.JobLimits;
import io.tablestoresync.worker.engine.concurrent.Scheduler;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import io.tablestoresync.worker.engine.connector.RetryPolicy;
import io.tablestoresync.worker.engine.history.StateLocations;
import io.tablestoresync.worker.engine.job.SyncExecutor;
import io.tablestoresync.worker.engine.run.JobRunner;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.engine.state.JobStateStore;
import io.tablestoresync.worker.engine.state.StateStore;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.Timings;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.LongStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Runs the engine without Tablestore. {@link #startWorker} has all the wiring that a connector needs. */
class MemoryConnectorTest {
    private record RunningWorker(JobRunner runner, CompletableFuture<Report> result) {
        Report stop() {
            runner.stop();
            return result.join();
        }
    }

    private final AtomicReference<Duration> clockOffset = new AtomicReference<>(Duration.ZERO);
    private final InstantSource clock = () -> Instant.now().plus(clockOffset.get());
    private final MemoryTable source = new MemoryTable(new TableRef("from", "source", "items"), clock);
    private final MemoryTable target = new MemoryTable(new TableRef("to", "target", "items"), clock);
    private final StateStore sourceState =
            new MemoryStateStore(new TableRef("from", "source", StateLocation.DEFAULT_TABLE), clock);
    private final StateStore targetState =
            new MemoryStateStore(new TableRef("to", "target", StateLocation.DEFAULT_TABLE), clock);
    private final List<RunningWorker> workers = new ArrayList<>();

    /** 100 rows are 4 splits of 3 pages. They are older than the changes that a Continuous job reads. */
    @BeforeEach
    void fillSource() {
        source.create();
        LongStream.range(0, 100).forEach(key -> source.put(key, "value-" + key));
        advanceClock(Duration.ofHours(1));
    }

    @AfterEach
    void stopWorkers() {
        workers.forEach(RunningWorker::stop);
    }

    @Test
    void copiesAndVerifiesSnapshot() throws IOException {
        Report report = startWorker("mode: Full, verify: true").result().join();

        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
        assertThat(target.getRows()).hasSize(100).isEqualTo(source.getRows());
        assertThat(report.rows()).isEqualTo(new RowCounts(100, 100, 0, 0, 0, 0));
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, 0, 0, 0));
        assertThat(source.getScannedPageCount()).isEqualTo(12);
        assertThat(target.getScannedPageCount()).isEqualTo(12);
    }

    @Test
    void reportsMissingDifferentAndExtraRows() throws IOException {
        startWorker("mode: Full").result().join();
        target.remove(1);
        target.put(2, "corrupt");
        target.put(3, "corrupt");
        LongStream.range(100, 103).forEach(key -> target.put(key, "extra"));

        Report report = startWorker("mode: Verify").result().join();

        assertThat(report.reason()).as(report.message()).isEqualTo(Reason.VerificationFailed);
        assertThat(report.verification()).isEqualTo(new Verification(1, 2, 3, 0, 0));
    }

    @Test
    void replicatesResumesAndCutsOver() throws IOException {
        RunningWorker first = startWorker("mode: Continuous");
        Report progress = Polling.waitForValue(
                first.runner()::getProgress,
                report -> report.reason() == Reason.CaughtUp || first.result().isDone());
        assertThat(target.getRows()).as(progress.message()).isEqualTo(source.getRows());
        int snapshotPageCount = source.getScannedPageCount();

        source.put(0, "updated");
        source.put(100, "inserted");
        source.remove(1);
        Polling.waitUntil(() -> first.runner().getProgress().rows().written() == 103);
        assertThat(target.getRows()).isEqualTo(source.getRows());
        assertThat(first.stop().phase()).isEqualTo(Phase.SUSPENDED);

        LongStream.range(50, 75).forEach(source::remove);
        source.put(74, "reinserted");
        Instant stopAt = advanceClock(Duration.ofMinutes(1)).truncatedTo(ChronoUnit.SECONDS);
        advanceClock(Duration.ofMinutes(10));
        Report report = startWorker("mode: Continuous, stopAt: '" + stopAt + "'")
                .result()
                .join();

        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
        assertThat(target.getRows()).hasSize(76).isEqualTo(source.getRows());
        assertThat(report.rows()).isEqualTo(new RowCounts(129, 129, 0, 0, 0, 0));
        assertThat(report.stream().windowTo()).isEqualTo(stopAt.toString());
        assertThat(source.getScannedPageCount()).isEqualTo(snapshotPageCount);
    }

    /** Each call applies the next generation of one SyncJob, with {@code specFields} in YAML flow style. */
    private RunningWorker startWorker(String specFields) throws IOException {
        YAMLMapper yaml = new YAMLMapper();
        String spec = "{source: {dataSource: from, table: items}, target: {dataSource: to}, " + specFields + "}";
        Map<String, DataSourceSpec> dataSources =
                Map.of("from", createDataSource("source"), "to", createDataSource("target"));
        RunRequest request = new RunRequest(
                "default",
                "items",
                "uid",
                workers.size() + 1,
                yaml.readValue(spec, SyncJobSpec.class),
                dataSources,
                null);
        TimingConfig timing = Timings.LONG_LEASES;
        WorkerContext context = new WorkerContext(
                new MemoryConnector(source, target),
                targetState,
                JobStateStore.formatScope(request),
                new StateLocations(targetState, name -> sourceState, name -> targetState),
                new RetryPolicy(timing),
                new JobLimits(Resolver.resolve(request).settings()),
                Scheduler.create(),
                timing,
                new EventLog());
        JobRunner runner = new JobRunner(SyncExecutor.create(request, "invocation", context), context);
        RunningWorker worker =
                new RunningWorker(runner, CompletableFuture.supplyAsync(runner::run, task -> new Thread(task).start()));
        workers.add(worker);
        return worker;
    }

    /** The engine uses only the instance name. Nothing connects to the endpoint. */
    private static DataSourceSpec createDataSource(String instance) {
        return new DataSourceSpec(
                instance,
                null,
                null,
                "http://localhost",
                null,
                null,
                DataSourceSpec.Credentials.ofSecret("unused"),
                null,
                null);
    }

    private Instant advanceClock(Duration duration) {
        clockOffset.updateAndGet(duration::plus);
        return clock.instant();
    }
}
