package io.tablestoresync.e2e;

import static io.tablestoresync.e2e.Installation.EMULATOR;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** DataWorks scripts, imported by the CLI and applied with only the endpoints and keys edited. */
class ImportIT {
    private static final String SCRIPTS = "../worker/src/test/resources/dataworks/";
    private static final CommandLine IMPORT = new CommandLine(List.of(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "-jar",
            "../worker/target/tablestore-sync.jar",
            "import"));

    @RegisterExtension
    final TestNamespace namespace = new TestNamespace();

    @BeforeEach
    void applySecrets() {
        namespace.applySecret("my-source-keys", Emulator.KEY_SECRET);
        namespace.applySecret("my-target-keys", Emulator.KEY_SECRET);
    }

    @Test
    void runsImportedFullJob() {
        applyImported(EMULATOR, SCRIPTS + "full.json");

        namespace.waitForPhase("syncjob/full", "Succeeded");
        EMULATOR.assertSameRows("cpu", "cpu_full", 10_000);
    }

    /** Workers use the emulator's clock, so advancing it makes later slots pending. */
    @Test
    void runsImportedIncrementalJobAsSchedule() {
        Emulator emulator = Emulator.startIn(namespace.kubectl);
        applyImported(
                emulator,
                SCRIPTS + "incremental.json",
                "--time-zone=Asia/Shanghai",
                "--schedule=0 * * * *",
                "--param=startTime=$[yyyymmddhh24-2/24]$[miss-10/24/60]",
                "--param=endTime=$[yyyymmddhh24-1/24]$[miss-10/24/60]");
        String schedule = "syncschedule/incremental";
        assertThat(namespace
                        .waitForStatus(schedule, status -> status.has("nextRunTime"))
                        .path("nextRunTime")
                        .asText())
                .endsWith(":00:00Z");

        // Prevents the CronJob from starting a run at the next real hour.
        namespace.runAction(schedule, "suspend");
        namespace.kubectl.waitFor("condition=Ready", "datasources", "--all");

        namespace.runAction(schedule, "run-now");
        namespace.waitForStatus(
                schedule, status -> status.has("syncedThrough") && status.has("runNow") && !status.has("jobName"));
        emulator.assertSameRows("cpu", "cpu_hourly", 10_000);

        LiveTable source = new LiveTable(emulator, "cpu");
        source.writeRows();
        Instant written = Polling.waitForNextSecond();
        JsonNode inWindows = emulator.get("tables/source/cpu");
        emulator.post("clock?advance=2h");
        // The latest window ends ten minutes before its slot, so it excludes these rows.
        source.writeRows();

        JsonNode later = namespace.runManually("incremental", "later");
        assertThat(later.path("phase").asText()).as("%s", later).isEqualTo("Succeeded");
        assertThat(Instant.parse(later.at("/window/to").asText())).isAfter(written);
        assertThat(later.at("/parameters/endTime").asText()).matches("[0-9]{10}5000");
        assertThat(emulator.get("tables/target/cpu_hourly")).isEqualTo(inWindows);
    }

    private void applyImported(Emulator emulator, String... arguments) {
        namespace.apply(IMPORT.with(arguments)
                .run("")
                .replaceFirst("instance: your-instance", "instance: source")
                .replaceFirst("instance: your-instance", "instance: target")
                .replaceAll("https://[\\w-]+\\.invalid", emulator.getEndpoint()));
    }
}
