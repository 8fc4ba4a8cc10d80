package io.tablestoresync.worker.app.dataworks;

import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.HOURLY_WINDOW;
import static io.tablestoresync.worker.app.dataworks.ScriptFixtures.NO_OPTIONS;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.timeseries.TimeseriesRow;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.emulator.client.TableReader;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Runs imported scripts after setting their instances, endpoints and credentials. */
class ImportedRunTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment();

    @Test
    void copiesListedColumnsOfFullScript() {
        environment.fillSource(60);

        runAndAssertSucceeded(Importer.translate(ScriptFixtures.readFixture("full.json"), NO_OPTIONS));

        assertListedColumnsCopied("cpu_full", 60);
    }

    @Test
    void copiesChangesInGapsBetweenScriptWindows() {
        String manifests = Importer.translate(
                ScriptFixtures.readFixture("incremental.json"),
                new Importer.Options(null, "Asia/Shanghai", "0 */6 * * *", HOURLY_WINDOW, false));
        Instant now = environment.emulator.now();
        // Align the clock, so that the same slots are pending whenever the test runs.
        environment.advanceClock(
                Duration.between(now, now.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1))));
        environment.fillSource(60);
        environment.advanceClock(Duration.ofHours(1));
        runAndAssertSucceeded(manifests);
        assertListedColumnsCopied("cpu_hourly", 60);

        environment.advanceClock(Duration.ofMinutes(30));
        environment.writeSampleRows(60, 80);
        environment.advanceClock(Duration.ofHours(12));
        runAndAssertSucceeded(manifests);

        assertListedColumnsCopied("cpu_hourly", 80);
    }

    @Test
    void copiesOnlyThePointsInTheScriptsTimeRange() {
        environment.fillSource(60);
        long endMicros = TestEnvironment.buildSampleRow(10).getTimeInUs();
        long expectedRowCount = new TableReader(environment.source, TestEnvironment.TABLE)
                .readRows().stream()
                        .filter(row -> row.getTimeInUs() < endMicros)
                        .count();

        runAndAssertSucceeded(Importer.translate(
                ScriptFixtures.replaceText(
                        ScriptFixtures.readFixture("full.json"),
                        "\"My_Source\",",
                        "'east', timeRange: {end: %d},".formatted(endMicros)),
                NO_OPTIONS));

        assertThat(expectedRowCount).isBetween(1L, 59L);
        assertThat(new TableReader(environment.target, "cpu_full").readRows())
                .hasSize((int) expectedRowCount)
                .allMatch(row -> row.getTimeInUs() < endMicros);
    }

    @Test
    void rejectsBackfillWithTooManySlots() {
        String manifests = Importer.translate(
                ScriptFixtures.readFixture("incremental.json"),
                new Importer.Options(null, "UTC", "@hourly", HOURLY_WINDOW, false));
        environment.fillSource(20);

        Report report = runManifests(manifests.replace("  template:", "  startAt: 2006-01-01\n  template:"));

        TestEnvironment.assertFailed(report, "InvalidSpec", "spec.startAt: more than 50000 slots");
        assertThat(environment.countRowsSent()).isZero();
    }

    private void runAndAssertSucceeded(String manifests) {
        Report report = runManifests(manifests);
        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.SUCCEEDED);
    }

    private Report runManifests(String manifests) {
        return environment
                .startWorker(
                        ScriptFixtures.parseRequestForEndpoint(manifests, environment.emulator.getEndpoint()),
                        Timings.SHORT_LEASES)
                .waitForResult();
    }

    private void assertListedColumnsCopied(String table, int rowCount) {
        List<TimeseriesRow> expected = new TableReader(environment.source, TestEnvironment.TABLE).readRows();
        expected.forEach(row -> row.getFields().remove("trace"));
        assertThat(new TableReader(environment.target, table).readRows())
                .hasSize(rowCount)
                .map(ImportedRunTest::getContent)
                .containsExactlyInAnyOrderElementsOf(
                        expected.stream().map(ImportedRunTest::getContent).toList());
    }

    private static List<Object> getContent(TimeseriesRow row) {
        return List.of(row.getTimeseriesKey(), row.getTimeInUs(), row.getFields());
    }
}
