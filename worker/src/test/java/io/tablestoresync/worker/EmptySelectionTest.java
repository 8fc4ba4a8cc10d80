package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/** The first 40 sample points have the measurement {@code cpu}, and the next 20 have {@code memory}. */
@Execution(ExecutionMode.CONCURRENT)
class EmptySelectionTest {
    private static final String MEMORY = "source: {measurement: memory}";

    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;

    @Test
    void rejectsMisspeltMeasurementBeforeAnyWrite() {
        environment.fillSource(60);
        String misspelt = "source: {measurement: memroy}";

        for (TestJob job : List.of(environment.createJob(misspelt), multiTable.createWildcardJob(misspelt))) {
            for (TestJob variant : List.of(
                    job,
                    job.withEdits("dryRun: true"),
                    job.withEdits("settleTime: 1ms").withSchedule("@hourly", null))) {
                assertFailed(variant.run(), "NothingSelected", "source.measurement", "memroy");
            }
        }
        assertThat(multiTable.listWriteRequests()).isEmpty();
    }

    @Test
    void acceptsMeasurementThatOneOfManyTablesHas() {
        multiTable.createTimeSeriesSource("a", 5);
        environment.fillSource(60);

        assertThat(assertSucceeded(multiTable.createWildcardJob(MEMORY).run())
                        .rows()
                        .written())
                .isEqualTo(20);
    }

    @Test
    void acceptsMeasurementOfEmptyTableOrOutsideTheTimeRange() {
        environment.fillSource(0);
        assertSucceeded(environment.createJob(MEMORY).withName("empty").run());
        environment.writeSampleRows(0, 60);

        Report report = environment
                .createJob(MEMORY, "source: {timeRange: {to: '2001-01-01T00:00:00Z'}}")
                .run();

        assertThat(assertSucceeded(report).rows().read()).isZero();
    }

    @Test
    void reportsPatternsThatMatchNoTable() {
        multiTable.createWideSource("users", 1);
        multiTable.createWideSource("users_tmp", 1);
        TestJob job = multiTable.createJob("include: ['user*', 'odrer*'], exclude: ['*_tmp', '*_bak']");

        for (Report report : List.of(job.withEdits("dryRun: true").run(), assertSucceeded(job.run()))) {
            assertThat(report.message())
                    .contains("source.tables.include: 'odrer*'", "source.tables.exclude: '*_bak'")
                    .doesNotContain("user*", "*_tmp");
        }
    }

    @Test
    void rejectsAChangeThatDropLeavesEmptyUnlessExtraRowsAreAllowed() {
        environment.fillSource(20);
        TestJob schedule = environment
                .createJob("settleTime: 1ms", "unlistedFields: Drop", "fields: [{name: load}]")
                .withSchedule("@hourly", null);
        assertSucceeded(schedule.run());
        TimeseriesRow overwritten = new TimeseriesRow(
                TestEnvironment.buildSampleRow(0).getTimeseriesKey(),
                TestEnvironment.buildSampleRow(0).getTimeInUs());
        overwritten.addField("jobs", ColumnValue.fromLong(1));
        TestEnvironment.putRows(environment.source, List.of(overwritten));

        assertFailed(schedule.run(), "RowsRejected");
        assertThat(schedule.listRowIssues())
                .singleElement()
                .satisfies(issue -> assertThat(issue.reason()).contains("target.allow: [ExtraRows]"));
        assertSucceeded(schedule.withEdits("target: {allow: [ExtraRows]}").run());
    }
}
