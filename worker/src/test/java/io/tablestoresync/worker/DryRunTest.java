package io.tablestoresync.worker;

import static io.tablestoresync.worker.fixture.MultiTableEnvironment.formatTableStates;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.StreamSpecification;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.api.status.TablePlan;
import io.tablestoresync.api.status.TablePlan.Column;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class DryRunTest {
    private static final String DRY_RUN = "dryRun: true";

    @RegisterExtension
    final MultiTableEnvironment multiTable = new MultiTableEnvironment();

    private final TestEnvironment environment = multiTable.environment;

    @AfterEach
    void assertNoWriteRequests() {
        assertThat(multiTable.listWriteRequests()).isEmpty();
    }

    @Test
    void reportsTargetSchemaAndMappingWithoutRowValues() {
        multiTable.createWideSource("cpu", 50);

        Report report = runAndAssertPlanned(
                environment.createJob(
                        DRY_RUN,
                        "parameters: {env: prd}",
                        "fields: [{name: env, value: '${env}', role: Key}, {name: count, sourceField: n, type: Double}, {name: twice, expression: 'fields.n * 2'}]"));

        assertThat(report.parameters()).containsEntry("env", "prd");
        assertThat(report.tables().get(0).plan())
                .isEqualTo(new TablePlan(
                        "Wide",
                        "Create",
                        List.of(
                                new Column("id", "Key", "String", null, null),
                                new Column("env", "Key", "String", "constant prd", null),
                                new Column("count", "Field", "Double", "n", "Integer"),
                                new Column("origin", "Field", "String", null, null),
                                new Column("twice", "Field", "Integer", "expression fields.n * 2", null)),
                        0));
        assertThat(Json.write(report)).doesNotContain("value-of-");
    }

    @Test
    void plansEachTableAndCreatesSharedTargetOnce() {
        multiTable.createTimeSeriesSource("cpu", 5);
        Stream.of("kept", "t_1", "t_2").forEach(table -> multiTable.createWideSource(table, 1));
        MultiTableEnvironment.createWideTable(multiTable.wide.target, "kept", request -> {});

        Report report = runAndAssertPlanned(multiTable.createWildcardJob(
                DRY_RUN, "target: {writeMode: Replace, allow: [KeyCollisions], rename: [{from: '_.$', to: ''}]}"));

        assertThat(report.tables())
                .extracting(table -> table.target() + " " + table.plan().kind() + " "
                        + table.plan().action())
                .containsExactly("cpu TimeSeries Create", "kept Wide Replace", "t Wide Create", "t Wide Write");
        assertThat(report.tables().get(0).plan().columns())
                .extracting(Column::name)
                .startsWith("_m_name", "_data_source", "_tags", "_time");
        assertThat(report.message()).contains("create 2 and replace 1");
        assertThat(report.tableCounts().planned()).isEqualTo(4);
    }

    @Test
    void reportsPreflightFailures() {
        Stream.of("fine", "short_lived", "strict", "empty")
                .forEach(table -> multiTable.createWideSource(table, table.equals("empty") ? 0 : 1));
        MultiTableEnvironment.createWideTable(
                multiTable.wide.source,
                "still",
                request -> request.setStreamSpecification(new StreamSpecification(false)));
        MultiTableEnvironment.createWideTable(
                multiTable.wide.target,
                "short_lived",
                request -> request.getTableOptions().setTimeToLive(86400));
        MultiTableEnvironment.createWideTable(multiTable.wide.target, "strict", request -> {});
        MultiTableEnvironment.createWideTable(multiTable.wide.target, "empty", request -> {});
        MultiTableEnvironment.putRows(multiTable.wide.target, "empty", 0, 1);
        multiTable.createTimeSeriesSource("cpu", 1);
        CreateTimeseriesTableRequest withAnalyticalStore =
                new CreateTimeseriesTableRequest(new TimeseriesTableMeta("cpu"));
        withAnalyticalStore.setEnableAnalyticalStore(true);
        environment.target.createTimeseriesTable(withAnalyticalStore);
        environment.advanceClock(Duration.ofDays(3));

        Report continuousReport = multiTable
                .createWildcardJob(DRY_RUN, "mode: Continuous", "source: {tables: {exclude: [empty, cpu]}}")
                .run();

        assertFailed(continuousReport, "TableFailed", "3 of 4 tables");
        assertThat(formatTableStates(continuousReport))
                .containsExactly(
                        "short_lived ShorterRetention", "still NoStream", "strict OldVersionsRefused", "fine Planned");
        assertThat(formatTableStates(multiTable
                        .createJob("include: [cpu, empty]", DRY_RUN, "target: {writeMode: Replace}")
                        .run()))
                .containsExactly("cpu CannotReplace", "empty NothingSelected");
        assertFailed(
                multiTable.createWildcardJob(DRY_RUN, "target: {table: one}").run(), "KeyCollisions");
        assertFailed(
                environment
                        .createJob(DRY_RUN, "source: {table: fine, filter: 'fields.nn > 0'}")
                        .run(),
                "UnknownField");
        assertFailed(
                environment
                        .createJob(
                                DRY_RUN,
                                "source: {table: fine}",
                                "mode: Continuous",
                                "initialCopy: false",
                                "window: {from: '2020-01-01T00:00:00Z'}")
                        .run(),
                "OutsideRetention");
        assertFailed(
                environment
                        .createJob(DRY_RUN, "source: {table: fine}", "mode: Continuous", "target: {changeLog: strict}")
                        .run(),
                "IncompatibleTarget",
                "change log");
    }

    @Test
    void plansCompletedCopyAndKeepsItsStoredResult() {
        multiTable.createWideSource("cpu", 1);
        TestJob job = environment.createJob();
        assertSucceeded(job.run());
        multiTable.clearWriteRequests();

        assertThat(runAndAssertPlanned(job.withEdits(DRY_RUN))
                        .tables()
                        .get(0)
                        .plan()
                        .action())
                .isEqualTo("Write");
        assertThat(job.withNewUid().run().reason()).isEqualTo(Reason.AlreadyDone);
    }

    @Test
    void reportsParametersAndWindowOfNextSlot() {
        multiTable.advanceClockToMidday();
        multiTable.createWideSource("cpu", 1);
        Instant hour = environment.advanceClock(Duration.ofHours(3)).truncatedTo(ChronoUnit.HOURS);
        TestJob job = multiTable
                .createWildcardJob(
                        "timeZone: UTC",
                        "initialCopy: false",
                        "settleTime: 0s",
                        "parameters: {from: '$[yyyymmddhh24miss-1/24]', to: '$[yyyymmddhh24miss]'}",
                        "window: {from: '${from}', to: '${to}'}")
                .withSchedule("0 * * * *", hour);

        Report first = runAndAssertPlanned(job.withEdits(DRY_RUN));
        assertThat(multiTable.listWriteRequests()).isEmpty();
        assertSucceeded(job.run());
        multiTable.clearWriteRequests();
        Report second = runAndAssertPlanned(job.withEdits(DRY_RUN));

        assertThat(List.of(first.stream().windowTo(), second.stream().windowFrom()))
                .containsOnly(hour.toString());
        assertThat(second.stream().windowTo())
                .isEqualTo(hour.plus(Duration.ofHours(1)).toString());
        assertThat(second.parameters().get("from")).isEqualTo(first.parameters().get("to"));
    }

    private static Report runAndAssertPlanned(TestJob job) {
        Report report = job.run();
        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.PLANNED);
        return report;
    }
}
