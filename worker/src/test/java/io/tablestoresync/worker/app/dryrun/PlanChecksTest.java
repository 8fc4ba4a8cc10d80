package io.tablestoresync.worker.app.dryrun;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.client.SampleData;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

@Execution(ExecutionMode.CONCURRENT)
class PlanChecksTest {
    private static final String DRY_RUN = "dryRun: true";

    /** Rejects the rows with n = 0 and n = 10. */
    private static final String DIVISION = "fields: [{name: ratio, expression: 100 / (fields.n % 10)}]";

    @RegisterExtension
    final MultiTableEnvironment instances = new MultiTableEnvironment();

    private final TestEnvironment environment = instances.environment;

    @Test
    void failsIfTheSampleExceedsTheErrorLimit() {
        instances.createWideSource("cpu", 20);
        TestJob job = environment.createJob(DRY_RUN, DIVISION);

        Report report = job.run();

        assertFailed(report, "RowsRejected", "2 of the first 20 rows", "divides by zero", "errorLimit");
        assertThat(report.tables().get(0).plan()).isNotNull();
        assertFailed(job.withEdits("errorLimit: {percent: 5}").run(), "RowsRejected");
        assertPlanned(job.withEdits("errorLimit: {percent: 10}"));
        assertPlanned(job.withEdits("errorLimit: {rows: 2}"));
    }

    @Test
    void appliesTheErrorLimitToEachTableAndToTheirSum() {
        instances.createWideSource("a", 20);
        instances.createWideSource("b", 5);
        TestJob job = instances.createWildcardJob(DRY_RUN, DIVISION);

        assertThat(MultiTableEnvironment.formatTableStates(
                        job.withEdits("errorLimit: {rows: 1}").run()))
                .containsExactly("a RowsRejected", "b Planned");
        assertFailed(job.withEdits("errorLimit: {rows: 2}").run(), "RowsRejected", "3 ");
        assertPlanned(job.withEdits("errorLimit: {rows: 3}"));
    }

    @Test
    void runWithoutASnapshotFailsOnlyIfEverySampledRowIsRejected() {
        instances.createWideSource("cpu", 20);
        TestJob job = environment.createJob(DRY_RUN, "mode: Continuous", "initialCopy: false");

        assertPlanned(job.withEdits(DIVISION));
        assertFailed(job.withEdits("fields: [{name: origin, type: Integer}]").run(), "RowsRejected");
    }

    @Test
    void failsIfDropLeavesNoPoint() {
        environment.fillSource(20);
        String onlyATag = "{unlistedFields: Drop, fields: [{name: region}]}";

        assertFailed(environment.createJob(DRY_RUN, onlyATag).run(), "UnknownField", "None of the 20 rows");
        assertFailed(instances.createWildcardJob(DRY_RUN, onlyATag).run(), "UnknownField", "None of the 20 rows");
    }

    @Test
    void notesWhetherAnExistingTargetHasRows() {
        for (String table : List.of("denied", "empty", "filled", "missing")) {
            instances.createWideSource(table, 1);
            if (!table.equals("missing")) {
                MultiTableEnvironment.createWideTable(instances.wide.target, table, request -> {});
            }
        }
        MultiTableEnvironment.putRows(instances.wide.target, "filled", 5, 6);
        instances.createTimeSeriesSource("cpu", 1);
        SampleData.fillTable(environment.target, "cpu", 1);
        environment.inject(
                "GetRange",
                call -> call.getInstance().equals("target") && call.getTable().equals("denied")
                        ? Outcome.error(403, "OTSNoPermissionAccess", "Denied.")
                        : Outcome.pass());

        Report report = assertPlanned(instances.createWildcardJob(DRY_RUN));

        assertThat(report.tables())
                .map(table -> table.source() + ": " + String.join(" ", table.notes()))
                .containsExactlyInAnyOrder(
                        "cpu: The target already has rows.",
                        "denied: Whether the target has rows is unknown: reading it failed with OTSNoPermissionAccess.",
                        "empty: ",
                        "filled: The target already has rows.",
                        "missing: ");
        assertThat(report.message()).contains("Targets that already have rows: 2.");
        assertThat(assertPlanned(environment.createJob(DRY_RUN)).message()).contains("The target already has rows.");
    }

    private static Report assertPlanned(TestJob job) {
        Report report = job.run();
        assertThat(report.phase()).as(report.message()).isEqualTo(Phase.PLANNED);
        return report;
    }
}
