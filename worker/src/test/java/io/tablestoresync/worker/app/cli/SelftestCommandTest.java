package io.tablestoresync.worker.app.cli;

import static io.tablestoresync.worker.fixture.TestEnvironment.assertFailed;
import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.fixture.TestEnvironment;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

class SelftestCommandTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment();

    @Test
    void rejectsReadOnlyDataSourceBeforeTestingAny(@TempDir Path directory) throws IOException {
        Path manifest = Files.writeString(
                directory.resolve("datasources.yaml"),
                """
                apiVersion: v1
                kind: Secret
                metadata: {name: keys}
                stringData: {accessKeyId: %s, accessKeySecret: %s}
                """.formatted(TestEnvironment.SDK_ACCESS_KEY_ID, TestEnvironment.SECRET)
                        + buildDataSource("a-writable", "target", false)
                        + buildDataSource("production", "source", true));
        // If a selftest starts, it fails at its first request.
        environment.inject(call -> Outcome.error(403, "OTSNoPermissionAccess", "Denied."));
        StringWriter output = new StringWriter();

        int exitCode = Main.createCommandLine(Map.of(), level -> {})
                .setOut(new PrintWriter(output))
                .setErr(new PrintWriter(new StringWriter()))
                .execute("selftest", "-f", manifest.toString(), "-o", "json");

        assertThat(environment.emulator.getRequestCounts()).isEmpty();
        assertFailed(Json.read(output.toString(), Report.class), "ReadOnly", "DataSource production", "readOnly: true");
        assertThat(exitCode).isEqualTo(Main.EXIT_FAILED);
    }

    private String buildDataSource(String name, String instance, boolean readOnly) {
        return """
                ---
                apiVersion: tablestoresync.io/v1alpha1
                kind: DataSource
                metadata: {name: %s}
                spec: {instance: %s, endpoint: '%s', readOnly: %s, credentials: {secretRef: {name: keys}}}
                """.formatted(name, instance, environment.emulator.getEndpoint(), readOnly);
    }
}
