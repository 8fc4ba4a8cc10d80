package io.tablestoresync.worker.app.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.STRING;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.worker.app.manifest.ValidationResult;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.fixture.TestEnvironment;
import java.io.IOException;
import java.io.PipedWriter;
import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests the subcommands that do not connect to Tablestore. */
class MainTest {
    private static final String SCRIPT = "src/test/resources/dataworks/incremental.json";
    private static final String JOB = """
            apiVersion: tablestoresync.io/v1alpha1
            kind: SyncJob
            metadata: {name: cpu}
            spec:
              source: {dataSource: here, table: cpu}
              target: {dataSource: here, table: copy}
            """;

    private static final String UNREACHABLE = """
            ---
            apiVersion: tablestoresync.io/v1alpha1
            kind: DataSource
            metadata: {name: here}
            spec: {instance: metrics, endpoint: "http://127.0.0.1:1", credentials: {secretRef: {name: keys}}}
            ---
            {apiVersion: v1, kind: Secret, metadata: {name: keys}}
            """;

    @TempDir
    Path directory;

    private record Result(int exitCode, String out, String err) {}

    @Test
    void importPrintsValidManifests() throws IOException {
        Result imported = runCli(
                "import",
                SCRIPT,
                "--schedule",
                "@hourly",
                "--time-zone",
                "Asia/Shanghai",
                "--param",
                "startTime=$[yyyymmddhh24miss-70/24/60] endTime=$[yyyymmddhh24miss-10/24/60]",
                "--param",
                "unused=a, b");

        assertThat(imported.out()).contains("$[yyyymmddhh24miss-70/24/60]");
        assertThat(runCli("validate", "-f", writeFile("all.yaml", imported.out())))
                .isEqualTo(new Result(0, """
                        DataSource my-source is valid
                        DataSource my-target is valid
                        SyncSchedule incremental is valid
                        """, ""));
    }

    @Test
    void printsNoManifestsForRejectedScript() {
        Result rejected = runCli("import", SCRIPT);

        assertThat(rejected.exitCode()).isEqualTo(2);
        assertThat(rejected.out()).isEmpty();
        assertThat(rejected.err())
                .contains("incremental.json:13: ", "--param 'startTime=")
                .hasLineCount(1);
    }

    @Test
    void validatesEveryFileAndDocument() throws IOException {
        writeFile("a.yaml", "kind: [");
        writeFile("b.yaml", JOB + "  workers: 0\n---\n" + JOB.replace("name: cpu", "name: fine"));

        Result result = runCli("validate", "-f", directory, "-o", "json");

        ValidationResult validation = Json.read(result.out(), ValidationResult.class);
        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(validation.valid()).containsExactly("SyncJob fine");
        assertThat(validation.errors())
                .satisfiesExactly(
                        error -> assertThat(error).contains("a.yaml:1: invalid YAML"),
                        error -> assertThat(error).contains("b.yaml:7: SyncJob cpu: spec.workers: must be"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"run", "plan", "rejects", "selftest"})
    void printsOneJsonDocumentForInvalidInput(String command) {
        Result result = runCli(command, "-f", directory.resolve("nothing.yaml"), "-o", "json");

        assertThat(result.exitCode()).isEqualTo(2);
        TestEnvironment.assertFailed(
                Json.read(result.out(), Report.class), "InvalidSpec", "nothing.yaml: no such file");
        assertThat(result.err()).startsWith("Error: ").hasLineCount(1);
    }

    @Test
    void printsUsageErrorWithoutFullHelp() {
        assertThat(runCli("run", "job.yaml"))
                .returns(2, Result::exitCode)
                .extracting(Result::err, STRING)
                .contains("--filename", "See 'tablestore-sync run --help'")
                .hasLineCount(2);
        assertThat(runCli("valdiate").err()).contains("tablestore-sync validate");
        assertThat(runCli().err()).contains("Commands:");
    }

    @Test
    void rejectsUndecodableArgument() {
        Result result = runCli("import", "src/test/resources/dataworks/full.json", "--param", "city=\ufffd\ufffd");

        assertThat(result.exitCode()).isEqualTo(2);
        assertThat(result.err()).contains("LC_ALL=C.UTF-8");
    }

    @Test
    void failsIfOutputCannotBeWritten() {
        PrintWriter broken = new PrintWriter(new PipedWriter());

        int exitCode = Main.createCommandLine(Map.of(), level -> {})
                .setOut(broken)
                .setErr(new PrintWriter(new StringWriter()))
                .execute("import", "src/test/resources/dataworks/full.json");

        assertThat(exitCode).isOne();
    }

    @Test
    void failsForSuspendedJob() throws IOException {
        Result suspended = runCli("run", "-f", writeFile("job.yaml", JOB + "  suspend: true\n" + UNREACHABLE));

        assertThat(suspended.exitCode()).isOne();
        assertThat(suspended.err()).startsWith("Suspended: ");
    }

    @ParameterizedTest
    @ValueSource(strings = {"validate", "run"})
    void stripsControlCharactersFromErrors(String command) throws IOException {
        Result result = runCli(command, "-f", writeFile("job.yaml", JOB + "  \"\\e[2Jmode\": Full"));

        assertThat(result.err()).contains("[2Jmode: unknown field").doesNotContain("\033");
    }

    @Test
    void failsValidationOfEmptyDirectory() {
        assertThat(runCli("validate", "-f", directory).exitCode()).isEqualTo(2);
    }

    @Test
    void completesSkippedJobWithoutConnecting() throws IOException {
        Result skipped = runCli("run", "-o", "json", "-f", writeFile("job.yaml", JOB + "  skip: true\n" + UNREACHABLE));

        assertThat(skipped.exitCode()).isZero();
        assertThat(skipped.out()).contains("\"phase\":\"Skipped\"");
    }

    @Test
    void hidesPodCommandFromHelpAndCompletion() {
        assertThat(runCli("--help").out())
                .contains("Examples:", "Exit codes:", "validate")
                .doesNotContain("  pod");
        assertThat(runCli("import", "--help").out()).contains("${NAME}", "--param 'endTime=$[");
        assertThat(runCli("completion").out())
                .contains("--time-zone", "validate")
                .doesNotContain("--secrets");
    }

    private Path writeFile(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name), text);
    }

    private static Result runCli(Object... arguments) {
        StringWriter out = new StringWriter();
        StringWriter err = new StringWriter();
        int exitCode = Main.createCommandLine(Map.of(), level -> {})
                .setOut(new PrintWriter(out))
                .setErr(new PrintWriter(err))
                .execute(Stream.of(arguments).map(Object::toString).toArray(String[]::new));
        return new Result(exitCode, out.toString(), err.toString());
    }
}
