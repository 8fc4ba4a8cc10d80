package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.BASE_VERSION;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.applyChanges;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowPut;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowUpdate;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.toIntegerValue;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.writeHugeRow;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Rows that need several responses to read, or several requests to write. */
@Execution(ExecutionMode.CONCURRENT)
class LargeRowsTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    @BeforeEach
    void createSource() {
        createTable(wide.source, table -> {});
    }

    @ParameterizedTest
    @ValueSource(strings = {"Upsert", "Merge", "InsertOnly", "Replace"})
    void completesChunkedRowAfterCrash(String mode) {
        createTable(wide.target, table -> {});
        writeHugeRow(wide.source, 1);
        applyChanges(
                wide.source,
                buildRowPut(0).addColumn("a", toIntegerValue(0)),
                buildRowPut(2).addColumn("a", toIntegerValue(2)));
        TestJob job = wide.createJob("target: {writeMode: %s}".formatted(mode), "verify: true");

        killAfterFirstChunk(job);

        assertThat(wide.compareTables().different()).isEqualTo(1);
        assertThat(wide.assertEqualTables(job.run())).isEqualTo(3);
    }

    @Test
    void completesInsertOnlyRowWithExpiredFirstCells() {
        createTable(wide.target, table -> table.getTableOptions().setTimeToLive(86_400));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(0), BASE_VERSION));
        for (String prefix : List.of("b", "c")) {
            RowUpdateChange change = buildRowUpdate(1);
            IntStream.range(0, 800).forEach(column -> change.put(prefix + column, toIntegerValue(column)));
            applyChanges(wide.source, change);
        }
        TestJob job = wide.createJob("target: {writeMode: InsertOnly, allow: [ShorterRetention]}");

        killAfterFirstChunk(job);
        WideTestEnvironment.assertSucceeded(job.run());

        assertThat(wide.readTargetCells().get(1L).size()).isEqualTo(1600);
    }

    @Test
    void completesInsertOnlyRowAfterLostResponse() {
        writeHugeRow(wide.source, 1);
        AtomicBoolean first = new AtomicBoolean(true);
        wide.injectWriteFault(call -> first.getAndSet(false) ? Outcome.resetAfterApplying() : Outcome.pass());

        wide.assertEqualTables(wide.createJob("target: {writeMode: InsertOnly}").run());
    }

    @Test
    void delaysLaterChunksAfterFirstChunkTimesOut() {
        writeHugeRow(wide.source, 1);
        AtomicReference<Instant> created = new AtomicReference<>();
        wide.environment.inject("CreateTable", call -> {
            created.set(wide.environment.emulator.now().truncatedTo(ChronoUnit.MILLIS));
            return Outcome.pass();
        });
        List<Instant> arrivals = new CopyOnWriteArrayList<>();
        wide.injectWriteFault(call -> {
            arrivals.add(wide.environment.emulator.now());
            return arrivals.size() == 1 ? Outcome.error(503, "OTSTimeout", "Timeout.") : Outcome.pass();
        });

        wide.assertEqualTables(wide.createJob().run());

        // The worker's estimate of the target's clock can lag, but not behind a response that it received.
        assertThat(arrivals.get(2)).isAfterOrEqualTo(created.get().plus(Timings.LATE_WRITE_WINDOW));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 2})
    void copiesRowThatSpansResponsesOnce(int emptyPageEvery) {
        for (int key = 0; key < 6; key++) {
            RowUpdateChange change = buildRowUpdate(key);
            IntStream.range(0, key % 3 == 0 ? 1 : 50)
                    .forEach(column -> change.put("c" + column, ColumnValue.fromBinary(new byte[2000])));
            applyChanges(wide.source, change);
        }
        wide.environment.emulator.configure(
                settings -> settings.pageBytes(40_000).emptyPageEvery(emptyPageEvery));

        Report report = wide.createJob().run();

        wide.assertEqualTables(report);
        assertThat(report.rows().read()).isEqualTo(6);
    }

    @Test
    void failsOnOversizedRowDespiteErrorLimit() {
        ColumnValue value = ColumnValue.fromBinary(new byte[2 << 20]);
        IntStream.range(0, 32)
                .forEach(column -> applyChanges(wide.source, buildRowUpdate(1).put("c" + column, value, BASE_VERSION)));
        TestJob job = wide.createJob("errorLimit: {unlimited: true}");

        TestEnvironment.assertFailed(job.run(), "RequestRefused", "over 64 MB");
        assertThat(wide.countRowsSent()).isZero();
    }

    private void killAfterFirstChunk(TestJob job) {
        AtomicInteger chunkCount = new AtomicInteger();
        try (Registration unused = wide.injectWriteFault(call ->
                call.getWrites().stream().anyMatch(row -> row.cellCount() > 100) && chunkCount.incrementAndGet() > 1
                        ? Outcome.error(503, "OTSPartitionUnavailable", "Wait.")
                        : Outcome.pass())) {
            WorkerHandle worker = job.start();
            Polling.waitUntil(() -> chunkCount.get() > 1);
            worker.kill();
            worker.waitForResult();
        }
        // Expires the leases.
        wide.environment.advanceClock(Duration.ofMinutes(6));
    }
}
