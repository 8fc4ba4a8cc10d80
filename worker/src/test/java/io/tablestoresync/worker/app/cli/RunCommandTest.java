package io.tablestoresync.worker.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.alicloud.openservices.tablestore.SyncClient;
import io.tablestoresync.emulator.Emulator;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.client.PlainClients;
import io.tablestoresync.worker.fixture.TestEnvironment;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import picocli.CommandLine;

class RunCommandTest {
    @Test
    void warnsIfFailedRunHasUsedOverHalfOfTheRetention(@TempDir Path directory) throws IOException {
        try (Emulator emulator =
                Emulator.builder().instance("source").accessKey("id", "secret").start()) {
            SyncClient source = PlainClients.connect(emulator.getEndpoint(), "id", "secret", "source");
            TestEnvironment.createTimeSeriesTable(source.asTimeseriesClient(), meta -> {});
            emulator.advanceClock(Duration.ofMinutes(1));
            Instant from = emulator.now();
            TestEnvironment.putRows(source.asTimeseriesClient(), List.of(TestEnvironment.buildSampleRow(0)));
            source.shutdown();
            emulator.advanceClock(Duration.ofMinutes(10));
            emulator.injectFault(call -> call.getOperation().equals(TestEnvironment.PUT_OPERATION)
                    ? Outcome.error(403, "OTSNoPermissionAccess", "Denied.")
                    : Outcome.pass());
            Path manifests = Files.writeString(
                    directory.resolve("job.yaml"), """
                    apiVersion: tablestoresync.io/v1alpha1
                    kind: SyncJob
                    metadata: {name: cpu}
                    spec:
                      mode: Incremental
                      window: {from: '%s', to: '%s'}
                      source: {dataSource: a, table: cpu}
                      target: {dataSource: a, table: copy}
                    ---
                    apiVersion: tablestoresync.io/v1alpha1
                    kind: DataSource
                    metadata: {name: a}
                    spec: {instance: source, endpoint: '%s', credentials: {secretRef: {name: keys}}}
                    ---
                    {apiVersion: v1, kind: Secret, metadata: {name: keys}, stringData: {accessKeyId: id, accessKeySecret: secret}}
                    """.formatted(from, from.plusSeconds(60), emulator.getEndpoint()));
            StringWriter err = new StringWriter();
            CommandLine cli = Main.createCommandLine(Map.of(), level -> {}).setErr(new PrintWriter(err));
            RunCommand command = cli.getSubcommands().get("run").getCommand();
            command.clock = Clock.offset(Clock.systemUTC(), Duration.ofHours(20));

            cli.execute("run", "-f", manifests.toString());

            assertThat(err.toString())
                    .containsOnlyOnce("Warning (RetentionLow)")
                    .contains("Failed (PermissionDenied)");
        }
    }
}
