package io.tablestoresync.worker.tablestore.wide;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.BASE_VERSION;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.applyChanges;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowPut;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowUpdate;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.toIntegerValue;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.RowChange;
import com.alicloud.openservices.tablestore.model.RowUpdateChange;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** InsertOnly completes a row that an interrupted run wrote only in part. */
@Execution(ExecutionMode.CONCURRENT)
class IncompleteRowTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private static final String INSERT_ONLY = "{target: {writeMode: InsertOnly}, verify: true}";

    @BeforeEach
    void createTables() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> {});
        IntStream.range(0, 3).forEach(part -> applyChanges(wide.source, createUpdate(1000 * part, 1000 * (part + 1))));
    }

    static Stream<RowChange> sourceChanges() {
        return Stream.of(
                buildRowUpdate(1).put("c0000", toIntegerValue(-1), BASE_VERSION),
                buildRowUpdate(1).deleteColumns("c0001"),
                buildRowPut(1).addColumn("c0000", toIntegerValue(-1), BASE_VERSION - 1));
    }

    @ParameterizedTest
    @MethodSource("sourceChanges")
    void completesRowAfterSourceChange(RowChange change) {
        TestJob job = wide.createJob(INSERT_ONLY);
        killAfterFirstChunk(job);
        applyChanges(wide.source, change);

        Report report = job.run();

        wide.assertEqualTables(report);
        assertThat(report.rows()).isEqualTo(new RowCounts(1, 1, 0, 0, 0, 0));
    }

    @Test
    void keepsApplicationWriteToIncompleteRow() {
        TestJob job = wide.createJob(INSERT_ONLY);
        killAfterFirstChunk(job);
        applyChanges(wide.target, buildRowUpdate(1).put("own", toIntegerValue(9)));

        assertSucceeded(job.run());

        assertThat(wide.readTargetCells().get(1L))
                .hasSize(3001)
                .last()
                .asString()
                .startsWith("own@");
    }

    @Test
    void verificationReportsAndRepairsIncompleteRow() {
        killAfterFirstChunk(wide.createJob(INSERT_ONLY));
        TestJob verify = wide.createJob(INSERT_ONLY, "mode: Verify").withName("verify");

        assertFailed(verify.run(), "VerificationFailed", "1 different");

        wide.assertEqualTables(verify.withEdits("repair: true").run());
    }

    @Test
    void completesRowThatWasStartedWithoutMarker() {
        applyChanges(wide.target, createUpdate(0, 1024));

        wide.assertEqualTables(wide.createJob(INSERT_ONLY).run());
    }

    @Test
    void keepsExistingRow() {
        applyChanges(wide.target, buildRowPut(1).addColumn("c0000", toIntegerValue(0), BASE_VERSION));

        assertThat(assertSucceeded(wide.createJob(INSERT_ONLY).run()).rows().kept())
                .isEqualTo(1);

        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("c0000@0=0")));
    }

    private static RowUpdateChange createUpdate(int fromColumn, int toColumn) {
        RowUpdateChange change = buildRowUpdate(1);
        IntStream.range(fromColumn, toColumn)
                .forEach(index -> change.put("c%04d".formatted(index), toIntegerValue(index), BASE_VERSION));
        return change;
    }

    private void killAfterFirstChunk(TestJob job) {
        AtomicInteger writeCount = new AtomicInteger();
        try (Registration unused = wide.injectWriteFault(call -> writeCount.incrementAndGet() > 1
                ? Outcome.error(503, "OTSPartitionUnavailable", "Wait.")
                : Outcome.pass())) {
            WorkerHandle worker = job.start();
            Polling.waitUntil(() -> writeCount.get() > 1);
            worker.kill();
            worker.waitForResult();
        }
        // Expires the leases.
        wide.environment.advanceClock(Duration.ofMinutes(6));
    }
}
