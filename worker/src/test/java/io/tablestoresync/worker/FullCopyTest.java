package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.TimeseriesClient;
import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyType;
import com.alicloud.openservices.tablestore.model.TimeseriesMetaOptions;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.alicloud.openservices.tablestore.model.timeseries.DescribeTimeseriesTableResponse;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesKey;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesLastpointIndex;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.alicloud.openservices.tablestore.model.timeseries.UpdateTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.emulator.Settings;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.emulator.client.TableReader;
import io.tablestoresync.worker.fixture.EdgeCaseRows;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

class FullCopyTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    @Test
    void copiesEdgeCaseRowsExactly() {
        TestEnvironment.createTimeSeriesTable(environment.source, meta -> {});
        TestEnvironment.putRows(environment.source, EdgeCaseRows.generateRows(new Random(7), 1500));
        environment.emulator.configure(settings -> settings.pageRows(400).fieldSuffixes("qqqqq"));

        environment.assertExactCopy(environment.createJob("verify: true").run());
    }

    @Test
    void copiesMaxSizeValuesFromPagesWithoutByteLimit() {
        TestEnvironment.createTimeSeriesTable(environment.source, meta -> {});
        for (int i = 0; i < 12; i++) {
            TimeseriesRow row = TestEnvironment.buildSampleRow(i);
            row.addField(
                    "large",
                    i % 2 == 0
                            ? ColumnValue.fromBinary(new byte[2 << 20])
                            : ColumnValue.fromString("x".repeat(2 << 20)));
            TestEnvironment.putRows(environment.source, List.of(row));
        }
        environment.emulator.configure(settings -> settings.pageBytes(Settings.UNLIMITED));

        environment.assertExactCopy(environment.createJob().run());
    }

    @Test
    void continuesAfterEmptyPage() {
        environment.fillSource(400);
        environment.emulator.configure(settings -> settings.emptyPageEvery(2));

        environment.assertExactCopy(environment.createJob("verify: true").run());
    }

    @Test
    void copiesAnEmptyTable() {
        environment.fillSource(0);

        environment.assertExactCopy(environment.createJob("verify: true").run());
    }

    @Test
    void preservesRowsThatDifferOnlyInCustomKeys() {
        TestEnvironment.createTimeSeriesTable(environment.source, FullCopyTest::addCustomKeys);
        List<TimeseriesRow> rows = IntStream.range(0, 300)
                .mapToObj(i -> {
                    TimeseriesRow row = new TimeseriesRow(
                            new TimeseriesKey("cpu", "", Map.of("region", "r" + i % 3, "os", "linux")), 5);
                    row.addField("core", ColumnValue.fromLong(i));
                    row.addField("load", ColumnValue.fromDouble(i));
                    return row;
                })
                .toList();
        TestEnvironment.putRows(environment.source, rows);

        environment.assertExactCopy(environment.createJob("verify: true").run());

        assertThat(environment.readTargetRows()).hasSize(300);
        assertThat(TestEnvironment.describeTable(environment.target, "cpu")
                        .getTimeseriesTableMeta()
                        .getTimeseriesKeys())
                .containsExactly("_m_name", "region", "_tags");
    }

    @Test
    void copiesAttributesAndEmptySeriesWithSmallBatchLimit() {
        environment.fillSource(200);
        TestEnvironment.setAttributes(
                environment.source, TestEnvironment.buildSampleRow(0).getTimeseriesKey(), Map.of("owner", "a,b\\c"));
        TestEnvironment.setAttributes(
                environment.source, new TimeseriesKey("idle", "host", Map.of()), Map.of("state", "new"));
        TestEnvironment.setAttributes(environment.source, new TimeseriesKey("bare", "host", Map.of()), Map.of());
        environment.emulator.configure(settings -> settings.maxMetaBatch(3));

        Report report = environment.createJob().run();

        environment.assertExactCopy(report);
        assertThat(report.tables().get(0).series()).isEqualTo(12);
    }

    @Test
    void createsTargetFromSourceSchemaAndLocksAttributesLast() {
        CreateTimeseriesTableRequest create = new CreateTimeseriesTableRequest(
                new TimeseriesTableMeta("cpu", new TimeseriesTableOptions(86400 * 3650)));
        create.setEnableAnalyticalStore(true);
        create.addLastpointIndex(new CreateTimeseriesTableRequest.LastpointIndex("cpu_last"));
        environment.source.createTimeseriesTable(create);
        TestEnvironment.setAttributes(
                environment.source, TestEnvironment.buildSampleRow(0).getTimeseriesKey(), Map.of("owner", "ops"));
        lockAttributes(environment.source, 86400 * 3650);

        TestJob job = environment.createJob("target: {table: '${table}_copy'}");
        Report report = job.run();

        DescribeTimeseriesTableResponse copy = TestEnvironment.describeTable(environment.target, "cpu_copy");
        assertThat(copy.getTimeseriesTableMeta().getTimeseriesTableOptions().getTimeToLive())
                .isEqualTo(86400 * 3650);
        assertThat(copy.getTimeseriesTableMeta().getTimeseriesMetaOptions().getMetaTimeToLive())
                .isEqualTo(86400 * 3650);
        assertThat(copy.getTimeseriesTableMeta().getTimeseriesMetaOptions().getAllowUpdateAttributes())
                .isFalse();
        assertThat(copy.getLastpointIndexes())
                .extracting(TimeseriesLastpointIndex::getLastpointIndexName)
                .containsExactly("cpu_copy_last");
        assertThat(copy.getAnalyticalStores()).isNullOrEmpty();
        assertThat(report.tables().get(0).notes())
                .singleElement()
                .asString()
                .contains("default_analytical_store", "billed");
        assertThat(Comparison.of(environment.source, "cpu", environment.target, "cpu_copy")
                        .isEqual())
                .isTrue();
        assertThat(job.withEdits("rerun: again").run().phase()).isEqualTo(Phase.SUCCEEDED);
    }

    @ParameterizedTest
    @EnumSource(Settings.WarmUpError.class)
    void retriesEachWarmUpErrorOfNewTable(Settings.WarmUpError error) {
        environment.fillSource(10);
        environment.emulator.configure(
                settings -> settings.warmUp(Duration.ofMillis(300)).warmUpError(error));
        Duration minute = Duration.ofMinutes(1);

        environment.assertExactCopy(environment
                .createJob()
                .withTiming(Timings.of(Duration.ofSeconds(2), minute, minute, minute))
                .run());
    }

    @Test
    void pushesDownMeasurementAndTimeRange() {
        environment.fillSource(600);
        long from = Instant.parse("2026-01-01T00:00:05Z").toEpochMilli() * 1000;
        List<TimeseriesRow> selected = IntStream.range(0, 600)
                .mapToObj(TestEnvironment::buildSampleRow)
                .filter(row -> row.getTimeseriesKey().getMeasurementName().equals("memory"))
                .filter(row -> row.getTimeInUs() >= from && row.getTimeInUs() < from + 10_000_000)
                .toList();

        Report report = environment
                .createJob(
                        "source: {measurement: memory, timeRange: {from: '2026-01-01 08:00:05', to: 20260101080015}}",
                        "timeZone: Asia/Shanghai",
                        "verify: true")
                .run();

        assertThat(report.rows()).isEqualTo(new RowCounts(100, 100, 0, 0, 0, 0));
        assertThat(environment.readTargetRows()).containsExactlyInAnyOrderElementsOf(selected);
        assertThat(new TableReader(environment.target, "cpu").readAttributes()).hasSize(10);
    }

    @Test
    void rejectsTargetWithCollidingKeys() {
        TestEnvironment.createTimeSeriesTable(environment.source, FullCopyTest::addCustomKeys);
        TestEnvironment.createTimeSeriesTable(environment.target, meta -> {});

        TestEnvironment.assertFailed(environment.createJob().run(), "KeyCollisions", "lacks core", "target.allow");
        assertThat(environment.countWriteRequests()).isZero();
        assertThat(environment
                        .createJob("target: {allow: [KeyCollisions]}")
                        .run()
                        .phase())
                .isEqualTo(Phase.SUCCEEDED);
    }

    @Test
    void rejectsTargetWithoutSeriesKey() {
        environment.fillSource(1);
        TestEnvironment.createTimeSeriesTable(environment.target, FullCopyTest::addCustomKeys);

        TestEnvironment.assertFailed(environment.createJob().run(), "KeyCollisions", "lacks _data_source");
    }

    @Test
    void rejectsShorterTimeToLive() {
        environment.fillSource(1);
        TestEnvironment.createTimeSeriesTable(
                environment.target, meta -> meta.setTimeseriesTableOptions(new TimeseriesTableOptions(86400)));

        TestEnvironment.assertFailed(environment.createJob().run(), "ShorterRetention", "is 1d", "unlimited");
        assertThat(environment.countWriteRequests()).isZero();
    }

    @Test
    void rejectsSameTableUnderDifferentInstanceName() {
        environment.fillSource(1);
        var dataSources = Map.of(
                "hangzhou",
                environment.buildDataSource("source", null),
                "shanghai",
                environment.buildDataSource("SOURCE", null));

        TestEnvironment.assertFailed(
                environment
                        .startWorker(environment.createJob().toRequest(dataSources), Timings.LONG_LEASES)
                        .waitForResult(),
                "SameTable");
        assertThat(environment.countWriteRequests()).isZero();
    }

    @Test
    void rejectsTargetWithLockedAttributes() {
        environment.fillSource(1);
        TestEnvironment.setAttributes(
                environment.source, TestEnvironment.buildSampleRow(0).getTimeseriesKey(), Map.of("owner", "ops"));
        TestEnvironment.createTimeSeriesTable(environment.target, meta -> {});
        lockAttributes(environment.target, -1);

        TestEnvironment.assertFailed(environment.createJob().run(), "AttributesLocked", "shanghai/cpu");
        assertThat(environment.countRowsSent()).isZero();
    }

    private static void addCustomKeys(TimeseriesTableMeta meta) {
        List.of("_m_name", "region", "_tags").forEach(meta::addTimeseriesKey);
        meta.addFieldPrimaryKey("core", PrimaryKeyType.INTEGER);
    }

    private static void lockAttributes(TimeseriesClient client, int timeToLiveSeconds) {
        TimeseriesMetaOptions options = new TimeseriesMetaOptions();
        options.setAllowUpdateAttributes(false);
        options.setMetaTimeToLive(timeToLiveSeconds);
        UpdateTimeseriesTableRequest update = new UpdateTimeseriesTableRequest("cpu");
        update.setTimeseriesMetaOptions(options);
        client.updateTimeseriesTable(update);
    }
}
