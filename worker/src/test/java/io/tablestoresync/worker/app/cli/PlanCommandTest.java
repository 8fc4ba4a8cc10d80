package io.tablestoresync.worker.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.fixture.MultiTableEnvironment;
import io.tablestoresync.worker.fixture.TestEnvironment;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class PlanCommandTest {
    private static final String TRANSFORMING_SPEC = """
              source: {dataSource: a, table: orders, filter: 'fields.n >= 60'}
              target: {dataSource: b, table: '${table}_${env}'}
              parameters: {env: prd}
              fields: [{name: count, sourceField: 'n', type: Double}]
            """;

    @RegisterExtension
    final MultiTableEnvironment instances = new MultiTableEnvironment();

    @TempDir
    Path directory;

    private record Result(int exitCode, String out, String err) {}

    @BeforeEach
    void fillSource() {
        instances.createWideSource("orders", 100);
        instances.environment.emulator.configure(settings -> settings.pageRows(7));
    }

    @AfterEach
    void assertNoWrites() {
        assertThat(instances.listWriteRequests()).isEmpty();
    }

    @Test
    void showsTheMappingAndTheFirstThirtyRowsAfterTheFilter() throws IOException {
        Result result = runCli("plan", TRANSFORMING_SPEC, "text");

        assertThat(result.exitCode()).isZero();
        assertThat(result.out()).startsWith("""
                Parameter env: prd
                orders -> orders_prd: Create (Wide)
                  NAME    ROLE   TYPE    FROM
                  id      Key    String
                  count   Field  Double  n (Integer)
                  origin  Field  String
                  First rows:
                    {"primaryKey":{"id":"0060"}} {"count":60.0,"origin":"value-of-orders"}
                """).contains("\"0089\"").doesNotContain("\"0090\"");
    }

    @Test
    void printsEveryTableAsJsonAndFailsIfAnyTableFails() throws IOException {
        instances.createTimeSeriesSource("cpu", 2);
        instances.createWideSource("locked", 1);
        instances.denyOperation("GetRange", "locked");

        Result result = runCli(
                "plan", "  source: {dataSource: a, tables: {include: ['*']}}\n  target: {dataSource: b}\n", "json");
        JsonNode plan = new ObjectMapper().readTree(result.out());

        assertThat(result.exitCode()).isEqualTo(1);
        assertThat(plan.at("/reason").asText()).isEqualTo("PermissionDenied");
        assertThat(plan.at("/tables"))
                .extracting(table -> table.at("/source").asText() + " "
                        + table.at("/plan/action").asText() + " "
                        + table.at("/firstRows").size())
                .containsExactly("cpu Create 2", "locked  0", "orders Create 30");
    }

    @Test
    void failsToListRejectsOfJobThatNeverRan() throws IOException {
        Result result = runCli("rejects", TRANSFORMING_SPEC, "json");

        assertThat(result.exitCode()).isOne();
        TestEnvironment.assertFailed(Json.read(result.out(), Report.class), "NoRun", "default/orders");
    }

    @Test
    void printsPlanWithoutRowsForDryRunJob() throws IOException {
        Result result = runCli("run", TRANSFORMING_SPEC + "  dryRun: true\n", "json");

        assertThat(result.exitCode()).isZero();
        assertThat(result.out()).contains("\"phase\":\"Planned\"", "\"action\":\"Create\"");
        assertThat(result.err()).contains("orders -> orders_prd: Create");
        assertThat(result.out() + result.err()).doesNotContain("value-of-", "0060");
    }

    private Result runCli(String command, String spec, String format) throws IOException {
        Path file = Files.writeString(directory.resolve("job.yaml"), """
                apiVersion: tablestoresync.io/v1alpha1
                kind: SyncJob
                metadata: {name: orders}
                spec:
                %1$s---
                apiVersion: tablestoresync.io/v1alpha1
                kind: DataSource
                metadata: {name: a}
                spec: {instance: source, endpoint: "%2$s", credentials: {secretRef: {name: keys}}}
                ---
                apiVersion: tablestoresync.io/v1alpha1
                kind: DataSource
                metadata: {name: b}
                spec: {instance: target, endpoint: "%2$s", credentials: {secretRef: {name: keys}}}
                ---
                {apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {accessKeyId: %3$s, accessKeySecret: %4$s}}
                """.formatted(
                        spec,
                        instances.environment.emulator.getEndpoint(),
                        TestEnvironment.formatAccessKeyId(0),
                        TestEnvironment.SECRET));
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.createCommandLine(Map.of(), level -> {})
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(command, "-f", file.toString(), "-o", format);
        return new Result(exitCode, out.toString(), err.toString());
    }
}
