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

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.Row;
import io.tablestoresync.emulator.client.WideTableReader;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What a spec filters out or masks never reaches the change log. */
@Execution(ExecutionMode.CONCURRENT)
class ChangeLogSelectionTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private static final String LOG = "target: {changeLog: log}";

    @ParameterizedTest
    @CsvSource(
            delimiter = ';',
            value = {
                "{filter: fields.a > 5} ; source.filter",
                "{timeRange: {from: '2026-01-01T00:00:00Z'}} ; source.timeRange"
            })
    void rejectsSelectionThatNeedsWholeRow(String selection, String field) {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        applyChanges(wide.source, buildRowPut(1).addColumn("a", toIntegerValue(1), BASE_VERSION));
        TestJob job = wide.createWindowJob(from, LOG, "source: " + selection);

        assertFailed(job.withEdits("dryRun: true").run(), "InvalidSpec", field, "target.changeLog");
        assertFailed(job.run(), "InvalidSpec", field, "target.changeLog");
        assertThat(wide.environment.countWriteRequests()).isZero();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "fields: [{name: email, expression: 'size(fields.email)'}]",
                "fields: [{name: email, value: redacted}]",
                "{fields: [{name: email, value: redacted}], unlistedFields: Drop}"
            })
    void omitsMaskedCells(String masking) {
        createTable(wide.source, table -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        ColumnValue email = ColumnValue.fromString("private@example.com");
        applyChanges(
                wide.source,
                buildRowPut(1).addColumn("email", email),
                buildRowUpdate(1).put("email", email));

        assertSucceeded(wide.createWindowJob(from, LOG, masking, "errorLimit: {unlimited: true}")
                .run());

        assertThat(readLog()).hasSize(2).noneMatch(entry -> entry.toString().contains("private"));
    }

    @Test
    void omitsPointsOutsideRangeAndMaskedFields() {
        TestEnvironment.createTimeSeriesTable(wide.environment.source, meta -> {});
        Instant from = wide.environment.advanceClock(Duration.ofSeconds(1));
        TestEnvironment.putRows(
                wide.environment.source,
                List.of(TestEnvironment.buildRowVersion(0, 100), TestEnvironment.buildRowVersion(1, 107)));
        Instant secondPointTime =
                Instant.EPOCH.plus(TestEnvironment.buildSampleRow(1).getTimeInUs(), ChronoUnit.MICROS);

        assertSucceeded(wide.createWindowJob(
                        from,
                        LOG,
                        "source: {timeRange: {from: '%s'}}".formatted(secondPointTime),
                        "fields: [{name: jobs, expression: 'fields.jobs % 10'}]")
                .run());

        assertThat(readLog())
                .extracting(entry -> entry.getLatestColumn("jobs").getValue().asLong())
                .containsExactly(7L);
        assertFailed(
                wide.createWindowJob(from, LOG, "source: {filter: fields.jobs > 100}")
                        .withName("filtered")
                        .run(),
                "InvalidSpec",
                "source.filter");
    }

    private List<Row> readLog() {
        return new WideTableReader(wide.target, "log").readRows();
    }
}
