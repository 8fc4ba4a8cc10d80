package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import com.google.common.collect.Iterables;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.Verification;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.engine.connector.RowKey;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RejectedRowsTest {
    private static final TimeseriesRow INVALID_ROW = TestEnvironment.buildSampleRow(47);

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment(Timings.LONG_LEASES);

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void failsOnFirstRejectedRowAndCopiesItOnRerun(boolean failsWholeBatch) {
        fillWithNan(failsWholeBatch, 47);
        TestJob job = environment.createJob();

        Report report = job.run();

        RowIssue issue = Iterables.getOnlyElement(job.listRowIssues());
        TestEnvironment.assertFailed(report, "RowsRejected", "OTSParameterInvalid", "reject id " + issue.id());
        assertThat(report.message())
                .doesNotContain(INVALID_ROW.getTimeseriesKey().getDataSource());
        assertThat(report.rows().rejected()).isOne();
        assertThat(report.rows().read()).isEqualTo(report.rows().written() + 1);
        assertThat(issue.key())
                .isEqualTo(new RowKey(
                        "memory",
                        "host-2",
                        INVALID_ROW.getTimeseriesKey().getTags(),
                        INVALID_ROW.getTimeInUs(),
                        null,
                        null));

        environment.emulator.configure(settings -> settings.refuseNonFinite(false));
        environment.assertExactCopy(job.withEdits("rerun: '2'").run());
        assertThat(job.listRowIssues()).isEmpty();
    }

    @Test
    void skipsRejectedRowsWithinErrorLimitAndVerifies() {
        fillWithNan(true, 3, 4, 47, 199);
        TestJob job = environment.createJob("errorLimit: {rows: 4}", "verify: true");

        Report report = job.run();

        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
        assertThat(report.rows()).isEqualTo(new RowCounts(200, 196, 0, 4, 0, 0));
        assertThat(report.verification()).isEqualTo(new Verification(4, 0, 0, 0, 0));
        assertThat(environment.compareTables().missing()).isEqualTo(4);
        assertThat(job.listRowIssues())
                .filteredOn(issue -> issue.kind() == RowIssue.Kind.Rejected)
                .hasSize(4)
                .allMatch(issue -> issue.reason().startsWith("OTSParameterInvalid"));
    }

    @Test
    void failsVerificationForLostRowDespiteRejectedRows() {
        fillWithNan(true, 47);
        environment.injectRowLoss(0);

        TestEnvironment.assertFailed(
                environment.createJob("errorLimit: {rows: 10}", "verify: true").run(),
                "VerificationFailed",
                "2 missing");
    }

    @Test
    void checksPercentLimitAtEndAndResumesWhenRaised() {
        fillWithNan(false, 3, 47, 199);
        TestJob job = environment.createJob("errorLimit: {percent: 1.4}");
        TestEnvironment.assertFailed(job.run(), "RowsRejected", "3 rows");
        long sentRowCount = environment.countRowsSent();

        Report report = job.withEdits("errorLimit: {percent: 1.5}").run();

        assertThat(report.phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(report.rows()).isEqualTo(new RowCounts(200, 197, 0, 3, 0, 0));
        assertThat(environment.countRowsSent()).isEqualTo(sentRowCount);
    }

    @Test
    void redactsValueQuotedInServiceError() {
        environment.fillSource(1);
        String value = TestEnvironment.buildSampleRow(0).getFields().get("note").asString();
        environment.inject(
                TestEnvironment.PUT_OPERATION,
                call -> Outcome.error(400, "OTSParameterInvalid", "Bad value: " + value));
        TestJob job = environment.createJob();

        assertThat(Json.write(job.run())).contains("RowsRejected").doesNotContain(value);
        assertThat(Json.write(job.listRowIssues()))
                .contains("OTSParameterInvalid")
                .doesNotContain(value);
    }

    @Test
    void countsRejectedSeriesMetadataAsRejectedRow() {
        environment.fillSource(1);
        environment.inject("UpdateTimeseriesMeta", call -> Outcome.failRows(Map.of(0, "OTSParameterInvalid")));
        TestJob job = environment.createJob();

        TestEnvironment.assertFailed(job.run(), "RowsRejected");
        assertThat(Iterables.getOnlyElement(job.listRowIssues()).key().timeMicros())
                .isNull();
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void countsPointsPastTargetTimeToLiveAsExpiredByServiceClock(boolean serviceRejectsExpired) {
        TestEnvironment.createTimeSeriesTable(environment.source, meta -> {});
        TestEnvironment.createTimeSeriesTable(
                environment.target, meta -> meta.setTimeseriesTableOptions(new TimeseriesTableOptions(86400)));
        environment.emulator.configure(settings -> settings.refuseExpiredPoints(serviceRejectsExpired));
        List<TimeseriesRow> rows =
                IntStream.range(0, 10).mapToObj(TestEnvironment::buildSampleRow).toList();
        for (int i = 0; i < rows.size(); i++) {
            rows.get(i)
                    .setTimeInUs(environment
                                    .emulator
                                    .now()
                                    .minus(Duration.ofHours(4L * i + 1))
                                    .toEpochMilli()
                            * 1000);
        }
        TestEnvironment.putRows(environment.source, rows);
        environment.emulator.advanceClock(Duration.ofHours(8));

        Report report = environment
                .createJob("target: {allow: [ShorterRetention]}", "verify: true")
                .run();

        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
        assertThat(report.rows()).isEqualTo(new RowCounts(10, 4, 0, 0, 6, 0));
        assertThat(environment.readTargetRows()).hasSize(4);
    }

    private void fillWithNan(boolean failsWholeBatch, int... indexes) {
        environment.fillSource(200);
        List<TimeseriesRow> rows =
                Arrays.stream(indexes).mapToObj(TestEnvironment::buildSampleRow).toList();
        rows.forEach(row -> row.addField("load", ColumnValue.fromDouble(Double.NaN)));
        TestEnvironment.putRows(environment.source, rows);
        environment.emulator.configure(
                settings -> settings.refuseNonFinite(true).badRowsFailRequest(failsWholeBatch));
    }
}
