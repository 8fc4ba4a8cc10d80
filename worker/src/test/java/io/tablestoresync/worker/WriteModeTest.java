package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.WideTestEnvironment.BASE_VERSION;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.applyChanges;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.buildRowPut;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.createTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.describeTable;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.toIntegerValue;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.IndexMeta;
import com.alicloud.openservices.tablestore.model.TableOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesMetaOptions;
import com.alicloud.openservices.tablestore.model.search.CreateSearchIndexRequest;
import com.alicloud.openservices.tablestore.model.search.FieldSchema;
import com.alicloud.openservices.tablestore.model.search.FieldType;
import com.alicloud.openservices.tablestore.model.search.IndexSchema;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.fixture.WorkerHandle;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Execution(ExecutionMode.CONCURRENT)
class WriteModeTest {
    private static final String REPLACE = "target: {writeMode: Replace}";

    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    static Stream<Arguments> createWriteModeCases() {
        List<String> targetOnlyCells = List.of("own@0=9");
        List<String> existing = List.of("a@5=8", "own@0=9");
        return Stream.of(
                Arguments.of(
                        "Upsert",
                        Map.of(
                                1L,
                                List.of("a@0=1"),
                                2L,
                                List.of("a@0=2"),
                                3L,
                                targetOnlyCells,
                                4L,
                                List.of(),
                                5L,
                                List.of()),
                        0),
                Arguments.of(
                        "Merge",
                        Map.of(
                                1L,
                                List.of("a@0=1", "own@0=9"),
                                2L,
                                List.of("a@0=2"),
                                3L,
                                targetOnlyCells,
                                4L,
                                targetOnlyCells,
                                5L,
                                List.of()),
                        1),
                Arguments.of(
                        "InsertOnly",
                        Map.of(
                                1L,
                                existing,
                                2L,
                                List.of("a@0=2"),
                                3L,
                                targetOnlyCells,
                                4L,
                                targetOnlyCells,
                                5L,
                                List.of()),
                        2),
                Arguments.of(
                        "Replace",
                        Map.of(1L, List.of("a@0=1"), 2L, List.of("a@0=2"), 4L, List.of(), 5L, List.of()),
                        0));
    }

    @ParameterizedTest
    @MethodSource("createWriteModeCases")
    void appliesAndVerifiesEachWriteModeOnExistingRows(
            String writeMode, Map<Long, List<String>> expected, int keptCount) {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> {});
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION),
                buildRowPut(2).addColumn("a", toIntegerValue(2), BASE_VERSION),
                buildRowPut(4),
                buildRowPut(5));
        applyChanges(
                wide.target,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(8), BASE_VERSION + 5)
                        .addColumn("own", toIntegerValue(9), BASE_VERSION),
                buildRowPut(3).addColumn("own", toIntegerValue(9), BASE_VERSION),
                buildRowPut(4).addColumn("own", toIntegerValue(9), BASE_VERSION));

        Report report = wide.createJob("target: {writeMode: %s}".formatted(writeMode), "verify: true")
                .run();

        assertThat(assertSucceeded(report).rows()).isEqualTo(new RowCounts(4, 4 - keptCount, 0, 0, 0, keptCount));
        assertThat(wide.readTargetCells()).isEqualTo(expected);
        assertThat(report.verification()).isEqualTo(new Verification(0, 0, expected.size() - 4, 0, 0));
    }

    @Test
    void keepsTargetOnlyColumnsOnMergeRepair() {
        createTable(wide.source, table -> {});
        createTable(wide.target, table -> {});
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));
        applyChanges(
                wide.target,
                buildRowPut(1)
                        .addColumn("a", toIntegerValue(1), BASE_VERSION)
                        .addColumn("a", toIntegerValue(8), BASE_VERSION + 5)
                        .addColumn("own", toIntegerValue(9), BASE_VERSION));

        Report report = wide.createJob("mode: Verify", "repair: true", "target: {writeMode: Merge}")
                .run();

        assertThat(assertSucceeded(report).verification().repaired()).isEqualTo(1);
        assertThat(wide.readTargetCells()).isEqualTo(Map.of(1L, List.of("a@0=1", "own@0=9")));
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void replacesOnceAfterCrashBetweenDropAndCreate(boolean edited) {
        wide.fillSource(60);
        createTable(wide.target, table -> table.setTableOptions(new TableOptions(-1, 7)));
        applyChanges(wide.target, buildRowPut(999));
        AtomicBoolean dropped = new AtomicBoolean();
        Registration outage = wide.environment.inject("CreateTable", call -> {
            dropped.set(wide.environment.countRequests("target/DeleteTable") > 0);
            return dropped.get()
                    ? Outcome.error(503, "OTSPartitionUnavailable", "Partition unavailable.")
                    : Outcome.pass();
        });
        TestJob job = wide.createJob(REPLACE, "target: {createIfMissing: false}");
        WorkerHandle first = job.start();
        Polling.waitUntil(dropped::get);
        crashWorker(first);
        assertThat(wide.target.listTable().getTableNames()).doesNotContain(TestEnvironment.TABLE);
        outage.close();
        job = edited ? job.withEdits("parameters: {a: b}") : job;
        RequestBlocker blocker = new RequestBlocker(wide.environment, "ComputeSplitPointsBySize", 0);
        WorkerHandle second = job.start();
        blocker.waitUntilBlocked();
        crashWorker(second);
        blocker.unblock();

        Report report = job.run();

        wide.assertEqualTables(report);
        assertThat(report.tables().get(0).replaced()).isTrue();
        assertThat(describeTable(wide.target, TestEnvironment.TABLE)
                        .getTableOptions()
                        .getMaxVersions())
                .isEqualTo(7);
        assertThat(wide.environment.countRequests("target/DeleteTable")).isEqualTo(1);
    }

    @Test
    void rebuildsIndexesOnReplaceAndRejectsUnsafeReplaceBeforeDrop() {
        wide.environment.emulator.configure(settings -> settings.indexesBlockDelete(true));
        createTable(wide.source, table -> table.getTableOptions().setMaxVersions(1));
        IndexMeta index = new IndexMeta("by_region");
        index.addPrimaryKeyColumn("region");
        createTable(wide.target, table -> {
            table.getTableOptions().setMaxVersions(1);
            table.addIndex(index);
        });
        applyChanges(wide.target, buildRowPut(9));
        TestJob job = wide.createJob(REPLACE);
        TestEnvironment.assertFailed(job.run(), "NothingSelected");
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1)));
        try (Registration unused = wide.environment.inject(
                "CreateTable", call -> Outcome.error(403, "OTSNoPermissionAccess", "Denied."))) {
            TestEnvironment.assertFailed(job.withEdits("rerun: 1").run(), "PermissionDenied", "CreateTable");
        }
        assertThat(wide.readTargetCells()).containsOnlyKeys(9L);

        wide.assertEqualTables(job.withEdits().withEdits("rerun: 2").run());

        assertThat(describeTable(wide.target, TestEnvironment.TABLE).getIndexMeta())
                .extracting(IndexMeta::getIndexName)
                .containsExactly("by_region");
        var search = new CreateSearchIndexRequest(TestEnvironment.TABLE, "words");
        search.setIndexSchema(new IndexSchema());
        search.getIndexSchema().addFieldSchema(new FieldSchema("region", FieldType.KEYWORD));
        wide.target.createSearchIndex(search);
        TestEnvironment.assertFailed(job.withName("again").run(), "CannotReplace", "search index words");
        assertThat(wide.readTargetCells()).containsOnlyKeys(1L);
    }

    @Test
    void restoresAttributesBeforeOptionsOnTimeSeriesReplace() {
        TestEnvironment environment = wide.environment;
        environment.fillSource(40);
        TestEnvironment.setAttributes(
                environment.source, TestEnvironment.buildSampleRow(0).getTimeseriesKey(), Map.of("owner", "ops"));
        TestEnvironment.createTimeSeriesTable(environment.target, meta -> {
            TimeseriesMetaOptions locked = new TimeseriesMetaOptions();
            locked.setAllowUpdateAttributes(false);
            meta.setTimeseriesMetaOptions(locked);
        });
        TestEnvironment.putRows(environment.target, List.of(TestEnvironment.buildSampleRow(500)));
        TestJob job = environment.createJob(REPLACE, "workers: 2");
        WorkerHandle other = job.start();

        environment.assertExactCopy(job.run());

        assertSucceeded(other.waitForResult());
        assertThat(TestEnvironment.describeTable(environment.target, TestEnvironment.TABLE)
                        .getTimeseriesTableMeta()
                        .getTimeseriesMetaOptions()
                        .getAllowUpdateAttributes())
                .isFalse();
        assertThat(environment.countRequests("target/DeleteTimeseriesTable")).isEqualTo(1);
        TestEnvironment.assertFailed(
                environment
                        .createJob("target: {writeMode: Merge}")
                        .withName("merge")
                        .run(),
                "InvalidSpec",
                "needs wide tables");
    }

    @Test
    void delaysReplaceWhileAnotherSourceWritesTarget() {
        wide.fillSource(30);
        WideSampleData.fillTable(wide.source, "other", 5);
        createTable(wide.target, table -> {});
        RequestBlocker blocker = new RequestBlocker(wide.environment, "ComputeSplitPointsBySize", 0);
        WorkerHandle writer = wide.createJob("source: {table: other}", "target: {table: cpu}")
                .withName("writer")
                .start();
        blocker.waitUntilBlocked();

        WorkerHandle replacer = wide.createJob(REPLACE).start();

        replacer.waitForReason(Reason.TargetBusy);
        blocker.unblock();
        assertSucceeded(writer.waitForResult());
        wide.assertEqualTables(replacer.waitForResult());
    }

    /** Kills {@code worker} and advances the clock until its leases have expired. */
    private void crashWorker(WorkerHandle worker) {
        worker.kill();
        worker.waitForResult();
        wide.environment.advanceClock(Duration.ofMinutes(6));
    }
}
