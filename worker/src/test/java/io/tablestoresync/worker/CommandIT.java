package io.tablestoresync.worker;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.collect.Iterables;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.emulator.Registration;
import io.tablestoresync.worker.app.log.LogOutput;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.engine.state.RowIssue;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.RequestBlocker;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.TestJob;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;

/** Runs the packaged jar in subprocesses, with real signals and the default timing. */
class CommandIT {
    private static final Path JAR = Path.of("target", "tablestore-sync.jar");

    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment();

    @TempDir
    Path directory;

    private final List<Process> processes = new ArrayList<>();

    private record CliProcess(Process process, Path out, Path err) {
        int waitForExit() throws InterruptedException {
            return process.waitFor();
        }
    }

    @AfterEach
    void destroyProcesses() {
        processes.forEach(Process::destroyForcibly);
    }

    @Test
    void printsJsonReportAndListsRowIssues() throws Exception {
        environment.fillSource(40);
        Path manifests = writeManifests(environment.createJob("verify: true"));
        Registration lossy = environment.injectRowLoss(0);

        CliProcess failed = launch("run", "-f", manifests, "-o", "json");
        assertThat(failed.waitForExit()).isOne();
        TestEnvironment.assertFailed(readReport(failed.out()), "VerificationFailed", "1 missing");

        AtomicInteger reads = new AtomicInteger();
        environment.inject(
                "GetRange",
                call -> reads.incrementAndGet() % 2 == 0 && reads.get() < 10 ? Outcome.corruptRows() : Outcome.pass());
        CliProcess rejects = launch("rejects", "-f", manifests, "-o", "json");
        assertThat(rejects.waitForExit()).isZero();
        assertThat(Files.readAllLines(rejects.err()))
                .as("the retry is logged, and the corrupt response is not")
                .singleElement()
                .asString()
                .contains("WARN Retrying", "event=retry")
                .doesNotContain("host-0");
        assertThat(Json.read(Files.readString(rejects.out()), RowIssue[].class))
                .singleElement()
                .extracting(RowIssue::kind, issue -> issue.key().dataSource())
                .containsExactly(RowIssue.Kind.Missing, "host-0");

        lossy.close();
        CliProcess rerun = launch("run", "-f", manifests, "-o", "json", "--log-level", "INFO");
        assertThat(rerun.waitForExit()).isZero();
        environment.assertExactCopy(readReport(rerun.out()));
        assertThat(failed.err()).content().doesNotContain(" INFO ");
        assertThat(rerun.err()).content().containsPattern("Z INFO Starting tablestore-sync version=[0-9]");
        assertThat(Files.readString(failed.err()) + Files.readString(rerun.err()))
                .contains("Succeeded: Copied 40 rows")
                .doesNotContain(TestEnvironment.SECRET, TestEnvironment.formatAccessKeyId(0), "host-0");
    }

    @Test
    void checkpointsOnSigtermAndResumes() throws Exception {
        environment.fillSource(2000);
        Path manifests = writeManifests(environment.createJob());
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 60);
        CliProcess stopped = launch("run", "-f", manifests, "-o", "json");
        blocker.waitUntilBlocked();

        stopped.process().destroy();

        assertThat(stopped.waitForExit()).isEqualTo(143);
        assertThat(stopped.err()).content().contains("To resume, run the same command again.");
        long checkpointed = readReport(stopped.out()).rows().written();
        blocker.unblock();
        long sentBefore = environment.countRowsSent();
        CliProcess resumed = launch("run", "-f", manifests, "-o", "json");
        assertThat(resumed.waitForExit()).isZero();
        environment.assertExactCopy(readReport(resumed.out()));
        assertThat(checkpointed).isPositive();
        assertThat(environment.countRowsSent() - sentBefore).isLessThan(2000);
        assertThat(resumed.err()).content().contains("Rows: 2,000 read, 2,000 written");
    }

    @Test
    void exitsWithCode2ForInvalidInput() throws Exception {
        CliProcess missing = launch("run", "-f", directory.resolve("nothing.yaml"));

        assertThat(missing.waitForExit()).isEqualTo(2);
        assertThat(missing.err())
                .content()
                .contains("nothing.yaml: no such file")
                .doesNotContain("Exception");
    }

    @Test
    void podsServeProgressCheckpointOnSigtermAndSurviveSigkill() throws Exception {
        environment.fillSource(2000);
        TestJob job = environment.createJob("workers: 2");
        RequestBlocker blocker = new RequestBlocker(environment, TestEnvironment.PUT_OPERATION, 60);

        CliProcess terminated = launchPod(job, "terminated");
        blocker.waitUntilBlocked();
        Matcher port = Pattern.compile("on port (\\d+)").matcher(Files.readString(terminated.err()));
        assertThat(port.find()).isTrue();
        Polling.waitUntil(() -> Json.read(httpGet(port.group(1), "/progress"), Report.class)
                .reason()
                .equals(Reason.Copying));
        assertThat(httpGet(port.group(1), "/metrics"))
                .contains("tablestore_sync_run_rows{outcome=\"written\"}", "tablestore_sync_retries_total");
        terminated.process().destroy();
        assertThat(terminated.waitForExit()).isEqualTo(PodContract.EXIT_STOPPED);
        assertThat(readReport(directory.resolve("terminated")).rows().written())
                .isPositive()
                .isEqualTo(job.countCheckpointedRows());

        CliProcess killed = launchPod(job, "killed");
        Polling.waitUntil(() -> !job.readRunView()
                .orElseThrow()
                .findLeaseHolders(environment.emulator.now())
                .isEmpty());
        killed.process().destroyForcibly().waitFor();
        blocker.unblock();

        assertThat(launchPod(job, "last").waitForExit()).isEqualTo(PodContract.EXIT_DONE);
        environment.assertExactCopy(readReport(directory.resolve("last")));
        assertThat(Files.readAllLines(terminated.err()))
                .filteredOn(line -> !line.startsWith("WARNING: "))
                .map(line -> Json.read(line, JsonNode.class))
                .allMatch(line -> line.has("time") && line.has("level"))
                .anyMatch(line -> line.path("version").asText().matches("[0-9]+\\.[0-9]+\\.[0-9]+.*"))
                .anyMatch(line -> line.get("message").asText().startsWith("Stopped: "));
    }

    @Test
    void selftestDeletesTablesAndReportsOnSigterm() throws Exception {
        environment.inject(TestEnvironment.STREAM_READ_OPERATION, call -> Outcome.error(503, "OTSServerBusy", "Busy."));

        CliProcess selftest =
                launch("selftest", "-f", writeManifests(environment.createJob()), "--name", "hangzhou", "-o", "json");
        Polling.waitUntil(() -> environment.countRequests("source/" + TestEnvironment.STREAM_READ_OPERATION) > 0);
        assertThat(environment.source.listTimeseriesTable().getTimeseriesTableNames())
                .isNotEmpty();
        selftest.process().destroy();

        assertThat(selftest.waitForExit()).isEqualTo(PodContract.EXIT_STOPPED);
        assertThat(environment.source.listTimeseriesTable().getTimeseriesTableNames())
                .isEmpty();
        assertThat(Json.read(Files.readString(selftest.out()), JsonNode.class).findValuesAsText("outcome"))
                .startsWith("Held", "Held")
                .endsWith("NotTried");
    }

    private CliProcess launchPod(TestJob job, String result) throws IOException {
        Path secret = Files.createDirectories(directory.resolve("secrets/keys"));
        Files.writeString(secret.resolve("accessKeyId"), TestEnvironment.formatAccessKeyId(0));
        Files.writeString(secret.resolve("accessKeySecret"), TestEnvironment.SECRET);
        Path request = Files.writeString(directory.resolve("request.json"), Json.write(job.toRequest()));
        return launch(
                "pod",
                "run",
                "--request",
                request,
                "--secrets",
                secret.getParent(),
                "--result",
                directory.resolve(result),
                "--address",
                "127.0.0.1",
                "--port",
                0);
    }

    private Path writeManifests(TestJob job) throws IOException {
        List<Object> items = new ArrayList<>();
        items.add(Map.of(
                "apiVersion",
                "v1",
                "kind",
                "Secret",
                "metadata",
                Map.of("name", "keys"),
                "stringData",
                Map.of(
                        "accessKeyId",
                        TestEnvironment.formatAccessKeyId(0),
                        "accessKeySecret",
                        TestEnvironment.SECRET)));
        environment.buildDataSources().forEach((name, spec) -> items.add(createResource("DataSource", name, spec)));
        items.add(createResource("SyncJob", job.name(), job.toRequest().spec()));
        return Files.writeString(directory.resolve("job.json"), Json.write(Map.of("kind", "List", "items", items)));
    }

    private static Object createResource(String kind, String name, Object spec) {
        return Map.of(
                "apiVersion",
                "tablestoresync.io/v1alpha1",
                "kind",
                kind,
                "metadata",
                Map.of("name", name),
                "spec",
                spec);
    }

    private CliProcess launch(Object... arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:TieredStopAtLevel=1",
                "-XX:+UseSerialGC",
                "-jar",
                JAR.toString()));
        Arrays.stream(arguments).map(Object::toString).forEach(command::add);
        Path out = directory.resolve(processes.size() + ".out");
        Path err = directory.resolve(processes.size() + ".err");
        ProcessBuilder process = new ProcessBuilder(command);
        process.environment().put(LogOutput.FORMAT_VARIABLE, arguments[0].equals("pod") ? "json" : "text");
        // The JVM prints these variables to standard error.
        process.environment().keySet().removeAll(List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS"));
        processes.add(
                process.redirectOutput(out.toFile()).redirectError(err.toFile()).start());
        return new CliProcess(Iterables.getLast(processes), out, err);
    }

    private static Report readReport(Path file) throws IOException {
        return Json.read(Files.readString(file), Report.class);
    }

    private static String httpGet(String port, String path) throws IOException, InterruptedException {
        return HttpClient.newHttpClient()
                .send(
                        HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + path))
                                .build(),
                        HttpResponse.BodyHandlers.ofString())
                .body();
    }
}
