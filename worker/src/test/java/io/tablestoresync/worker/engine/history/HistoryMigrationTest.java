package io.tablestoresync.worker.engine.history;

import static io.tablestoresync.worker.fixture.TablePair.Side.SOURCE;
import static io.tablestoresync.worker.fixture.TablePair.Side.TARGET;
import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static io.tablestoresync.worker.fixture.WideTestEnvironment.assertSucceeded;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import com.alicloud.openservices.tablestore.model.PrimaryKeyBuilder;
import com.alicloud.openservices.tablestore.model.PrimaryKeyValue;
import com.alicloud.openservices.tablestore.model.RowPutChange;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.common.io.Resources;
import io.tablestoresync.emulator.client.WideSampleData;
import io.tablestoresync.worker.engine.concurrent.CancellationToken;
import io.tablestoresync.worker.engine.connector.TableDescriptor;
import io.tablestoresync.worker.engine.connector.TableKind;
import io.tablestoresync.worker.engine.run.WorkerContext;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TablePair;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import io.tablestoresync.worker.fixture.WideTestEnvironment;
import io.tablestoresync.worker.tablestore.TablestoreConnections;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each resource file holds the table identities and the state table that release 0.1.0 wrote in one scenario. */
class HistoryMigrationTest {
    @RegisterExtension
    final WideTestEnvironment wide = new WideTestEnvironment(Timings.LONG_LEASES);

    private final TestEnvironment environment = wide.environment;

    @ParameterizedTest
    @ValueSource(strings = {"cutover-wide", "cutover-series", "cutover-many-tables", "cutover-without-initial-copy"})
    void protectsAFinishedCutover(String scenario) throws IOException {
        TablePair pair = restoreScenario(scenario);
        pair.writeRows(TARGET, 0, 10, 7);

        assertFailed(pair.createCutover().asCliJob().run(), "OverwritePrimary", "SyncJob/default/cpu");
        assertFailed(environment.createJob().withName("renamed").run(), "OverwritePrimary");
        assertThat(pair.readRows(TARGET).values()).containsOnly(7L);
        pair.assertEqualTables(environment
                .createJob(TablePair.SWAPPED_DATA_SOURCES)
                .withName("failback")
                .run());
    }

    @Test
    void protectsCutoverFromOtherSourceAfterJobNameIsReused() throws IOException {
        restoreScenario("cutover-wide");
        WideSampleData.fillTable(wide.source, "other", 1);
        assertSucceeded(environment.createJob("source: {table: other}").run());

        assertFailed(
                environment
                        .createJob("source: {table: other}", "target: {table: cpu}")
                        .withName("other")
                        .run(),
                "OverwritePrimary");
        assertFailed(environment.createJob().withName("renamed").run(), "OverwritePrimary");
        assertSucceeded(environment
                .createJob("target: {allow: [OverwritePrimary]}")
                .withName("hourly")
                .withSchedule("0 * * * *", null)
                .run());
        assertSucceeded(environment.createJob().withName("renamed").run());
    }

    @ParameterizedTest
    @ValueSource(strings = {"full", "window", "schedule"})
    void migratesDirectionWithoutCutoverForOtherRuns(String scenario) throws IOException {
        restoreScenario(scenario);

        assertFailed(
                environment
                        .createJob(TablePair.SWAPPED_DATA_SOURCES)
                        .withName("swapped")
                        .run(),
                "OverwritePrimary",
                "swapped");
        wide.assertEqualTables(environment.createJob().withName("renamed").run());
    }

    @Test
    void migratesTargetCreatedFlag() throws IOException {
        restoreScenario("full").deleteRows(SOURCE, 0, 3);
        environment.advanceClock(Duration.ofSeconds(1));

        assertFailed(environment.createJob("mode: Verify", "settleTime: 1ms").run(), "VerificationFailed", "3 extra");
        assertFailed(environment.createJob("mode: Continuous").run(), "DeletedRowsRemain", "3 rows");
    }

    /** Creates two equal tables, and restores the state table of {@code scenario} with their identities. */
    private TablePair restoreScenario(String scenario) throws IOException {
        TableKind kind = scenario.endsWith("series") ? TableKind.TIME_SERIES : TableKind.WIDE;
        TablePair pair = TablePair.create(wide, kind, 10);
        if (kind == TableKind.WIDE) {
            WideTestEnvironment.createTable(wide.target, table -> {});
        } else {
            TestEnvironment.createTimeSeriesTable(environment.target, meta -> {});
        }
        pair.writeRows(TARGET, 0, 10, 0);
        ObjectMapper mapper = new ObjectMapper();
        List<String> lines = Resources.readLines(Resources.getResource("release-0.1.0/" + scenario + ".jsonl"), UTF_8);
        JsonNode captured = mapper.readTree(lines.get(0));
        try (TablestoreConnections opened = environment.createJob().openContext()) {
            WorkerContext context = opened.context();
            CancellationToken cancellation = new CancellationToken();
            TableDescriptor source =
                    context.connector().source().describe(kind, cancellation).orElseThrow();
            TableDescriptor target =
                    context.connector().target().describe(kind, cancellation).orElseThrow();
            context.state().store().create(cancellation);
            for (String line : lines.subList(1, lines.size())) {
                WideTestEnvironment.applyChanges(
                        wide.target,
                        toPut(mapper.readTree(
                                line.replace(captured.get("sourceStream").asText(), source.streamId())
                                        .replace(captured.get("sourceIdentity").asText(), source.identity())
                                        .replace(captured.get("targetIdentity").asText(), target.identity()))));
            }
        }
        return pair;
    }

    private static RowPutChange toPut(JsonNode row) {
        RowPutChange put = new RowPutChange(
                MultiTableEnvironment.STATE_TABLE,
                PrimaryKeyBuilder.createPrimaryKeyBuilder()
                        .addPrimaryKeyColumn(
                                "scope",
                                PrimaryKeyValue.fromString(row.get("scope").asText()))
                        .addPrimaryKeyColumn(
                                "entry",
                                PrimaryKeyValue.fromString(row.get("entry").asText()))
                        .build());
        Stream.of("revision", "value", "detail")
                .filter(row::has)
                .forEach(column -> put.addColumn(
                        column, ColumnValue.fromString(row.get(column).asText())));
        return put.addColumn("format", ColumnValue.fromLong(row.get("format").asLong()));
    }
}
