package io.tablestoresync.worker.upgrade;

import static io.tablestoresync.worker.upgrade.RequestCounter.STATE_TABLE;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.emulator.client.Comparison;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.upgrade.Scenario.RequestCounts;
import io.tablestoresync.worker.upgrade.Scenario.Step;
import io.tablestoresync.worker.upgrade.Scenario.StoredRow;
import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The current worker continues from the state that release 0.1.0 stored, and does what that release would have done. */
@Execution(ExecutionMode.CONCURRENT)
class UpgradeTest {
    private static final String CHANGE_LOG = "change_log";

    @RegisterExtension
    final WideTestEnvironment environment = new WideTestEnvironment(Timings.LONG_LEASES);

    private final ScenarioTables tables =
            new ScenarioTables(environment.environment.emulator, environment.source, environment.target);
    private final RequestCounter counter = new RequestCounter();

    @ParameterizedTest(name = "{0}")
    @ValueSource(
            strings = {
                "full-series",
                "full-wide",
                "full-many",
                "incremental-many",
                "continuous-snapshot-series",
                "continuous-snapshot-wide",
                "continuous-replication-wide",
                "continuous-replication-many",
                "verify-wide",
                "verify-many",
                "replace-dropped-series",
                "replace-wide",
                "replace-many",
                "schedule-between-runs-series",
                "schedule-between-runs-many",
                "schedule-mid-run-wide",
                "schedule-mid-run-many"
            })
    void resumesFromCheckpoints(String name) throws IOException {
        Scenario scenario = restoreScenario(name);

        assertResumed(scenario, runJob(scenario));
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"incremental-wide-change-log", "incremental-series-change-log"})
    void completesChangeLogWithSameKeysAndCells(String name) throws IOException {
        Scenario scenario = restoreScenario(name);

        assertResumed(scenario, runJob(scenario));
        assertThat(tables.readRows(CHANGE_LOG)).containsExactlyElementsOf(scenario.finalChangeLogRows());
    }

    @ParameterizedTest(name = "{0}")
    @ValueSource(strings = {"finished-series", "finished-continuous-wide", "finished-many"})
    void doesNotRunFinishedSyncJobAgain(String name) throws IOException {
        Scenario scenario = restoreScenario(name);

        assertResumed(scenario, runJob(scenario));
        assertThat(counter.getCounts()).isEqualTo(new RequestCounts(0, 0, 0));
        assertThat(tables.readRows(STATE_TABLE)).containsExactlyElementsOf(scenario.stateRows());
    }

    @Test
    void archivesReleasedRunRowUnderTargetIdentity() throws IOException {
        Scenario scenario = restoreScenario("schedule-between-runs-series");
        long createdMicros = tables.listTimestamps("target", "series_a").get(0);

        runJob(scenario);

        assertThat(tables.readRows(STATE_TABLE))
                .extracting(row -> row.key().get("entry"))
                .contains("archive/series_a_" + createdMicros);
    }

    /** Rebuilds the emulator's tables and streams, and returns the scenario with their timestamps. */
    private Scenario restoreScenario(String name) throws IOException {
        Scenario captured = Scenario.load(name);
        environment.environment.emulator.configure(
                settings -> settings.pageRows(10).splitBytes(2000).initialShards(2));
        captured.steps().forEach(tables::applyStep);
        Scenario scenario = captured.bindTo(tables);
        tables.restoreTable(STATE_TABLE, 1, scenario.stateRows());
        List<StoredRow> changeLogRows = scenario.changeLogRows();
        if (!changeLogRows.isEmpty()) {
            tables.restoreTable(CHANGE_LOG, Integer.MAX_VALUE, changeLogRows);
        }
        tables.advanceClockTo(scenario.resumeTime());
        return scenario;
    }

    private Report runJob(Scenario scenario) {
        TestJob job = environment.createJob(scenario.spec().toArray(String[]::new));
        if (scenario.cron() != null) {
            job = job.withSchedule(scenario.cron(), null);
        }
        if (scenario.specEdit() != null) {
            job = job.withEdits(scenario.specEdit());
        }
        environment.environment.inject(counter);
        return job.start(scenario.invocationId()).waitForResult();
    }

    private void assertResumed(Scenario scenario, Report report) {
        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
        scenario.steps().stream().map(Step::table).distinct().forEach(table -> {
            Comparison comparison = tables.compareTables(table);
            assertThat(comparison.isEqual()).as("%s: %s", table, comparison).isTrue();
        });
        assertThat(Scenario.toJson(report.rows()))
                .isEqualTo(scenario.finalReport().get("rows"));
        assertThat(Scenario.toJson(report.verification()))
                .isEqualTo(scenario.finalReport().get("verification"));

        RequestCounts actual = counter.getCounts();
        RequestCounts expected = scenario.resumed();
        assertThat(actual.writtenRowCount()).as("writtenRowCount").isEqualTo(expected.writtenRowCount());
        assertThat(actual.tableChangeCount()).as("tableChangeCount").isEqualTo(expected.tableChangeCount());
        assertThat(actual.scanRequestCount()).as("scanRequestCount").isLessThanOrEqualTo(expected.scanRequestCount());
    }
}
