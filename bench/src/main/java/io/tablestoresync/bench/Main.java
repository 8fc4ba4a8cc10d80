package io.tablestoresync.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.tablestoresync.bench.launch.DataX;
import io.tablestoresync.bench.launch.Launcher;
import io.tablestoresync.bench.launch.WorkerInstallation;
import io.tablestoresync.bench.report.Report;
import io.tablestoresync.bench.report.ResultStore;
import io.tablestoresync.bench.suite.ReplicasSuite;
import io.tablestoresync.bench.suite.Suite;
import io.tablestoresync.bench.suite.Suites;
import io.tablestoresync.bench.testbed.ClusterTestbed;
import io.tablestoresync.bench.testbed.LocalTestbed;
import io.tablestoresync.bench.testbed.Testbed;
import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Option;

@CommandLine.Command(
        name = "bench/run",
        sortOptions = false,
        description = {
            "Measures tablestore-sync against a copy loop on the official SDK, and against DataX if"
                    + " DATAX_HOME is set (DATAX_JAVA selects its JVM). Requires Linux and GNU time.",
            "Suites in one invocation share identical scenarios. The report covers the latest results of"
                    + " every suite. The exit code is 1 if a program failed or its copy differs from the source.",
            "Pass --no-build to use the existing jars."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class Main implements Callable<Integer> {
    @CommandLine.Spec
    CommandLine.Model.CommandSpec spec;

    @CommandLine.Parameters(
            paramLabel = "SUITE",
            completionCandidates = Suites.class,
            description = "${COMPLETION-CANDIDATES}. Default: all but cluster, which runs alone.")
    List<Suite> suites = new ArrayList<>();

    @Option(
            names = "--rows",
            description = "Row count of the standard table; other tables scale with it. Default: ${DEFAULT-VALUE}.")
    long rows = Suite.FULL_ROWS;

    @Option(
            names = "--replica-tables",
            paramLabel = "N",
            description = "Table count of the replicas suite. Default: ${DEFAULT-VALUE}.")
    int replicaTableCount = ReplicasSuite.MAX_TABLE_COUNT;

    @Option(names = "--repeats", paramLabel = "N", description = "Runs of each scenario. Default: ${DEFAULT-VALUE}.")
    int repeats = 3;

    @Option(
            names = "--peer-repeats",
            paramLabel = "N",
            description = "Runs of the SDK loop and DataX; 0 skips them. Default: --repeats.")
    @Nullable
    Integer peerRepeats;

    @Option(
            names = "--java",
            paramLabel = "PATH",
            description = "The java executable for tablestore-sync and the SDK loop.")
    String java = Path.of(System.getProperty("java.home"), "bin", "java").toString();

    @Option(
            names = "--worker-jar",
            paramLabel = "FILE",
            description = "The jar to measure. It runs with the JVM options of this checkout's launcher script.",
            defaultValue = "${sys:project.root:-.}/worker/target/tablestore-sync.jar")
    Path workerJar;

    @Option(
            names = "--emulator-jar",
            paramLabel = "FILE",
            defaultValue = "${sys:project.root:-.}/emulator/target/tablestore-emulator.jar")
    Path emulatorJar;

    @Option(
            names = "--results",
            paramLabel = "DIRECTORY",
            defaultValue = "${sys:project.root:-.}/bench/target/results",
            description = "Directory for samples, logs, report.md and speed.svg. Default: bench/target/results.")
    Path resultsDirectory;

    @Option(names = "--report", description = "Only prints the report of earlier runs.")
    boolean reportOnly;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this help.")
    boolean help;

    public static void main(String[] arguments) {
        // An interrupted benchmark must not leave an emulator or a copy running.
        Runnable stopChildren = () -> ProcessHandle.current().descendants().forEach(ProcessHandle::destroy);
        Runtime.getRuntime().addShutdownHook(new Thread(stopChildren));
        System.exit(new CommandLine(new Main())
                .registerConverter(Suite.class, Suites::parse)
                .setOut(new PrintWriter(System.out, true, UTF_8))
                .execute(arguments));
    }

    @Override
    public Integer call() throws IOException, InterruptedException {
        var store = new ResultStore(Files.createDirectories(resultsDirectory.toAbsolutePath()));
        boolean exact = reportOnly || measure(store);
        spec.commandLine().getOut().println(new Report(store).write());
        return exact ? 0 : 1;
    }

    private boolean measure(ResultStore store) throws IOException, InterruptedException {
        Optional<DataX> dataX = DataX.fromEnvironment();
        BenchmarkPlan plan = createPlan(dataX.isPresent());
        require(Files.isRegularFile(workerJar), "--worker-jar: " + workerJar + " does not exist");
        require(Files.isExecutable(Path.of(java)), "--java: " + java + " is not the path of an executable");
        Path logs = Files.createTempDirectory(store.directory(), "logs-");
        var worker = WorkerInstallation.create(workerJar, Path.of(java), logs.resolve("worker"));
        var launcher = new Launcher(java, worker, dataX);
        boolean inCluster = plan.suites().stream().anyMatch(Suite::requiresCluster);
        String environment = LocalDate.now(ZoneOffset.UTC) + "; " + Machine.describeHardware()
                + (inCluster ? "" : describeJvms(launcher, logs.resolve("java-version.log"))) + ".";
        try (Testbed testbed = inCluster
                ? new ClusterTestbed(emulatorJar, logs)
                : new LocalTestbed(launcher, emulatorJar, plan.getScenarios(), logs)) {
            return new Benchmark(plan, store, environment).runOn(testbed);
        }
    }

    private BenchmarkPlan createPlan(boolean withDataX) {
        int peerRepeatCount = Objects.requireNonNullElse(peerRepeats, repeats);
        require(rows > 0 && repeats > 0, "--rows and --repeats must be at least 1");
        require(
                replicaTableCount >= 1 && replicaTableCount <= ReplicasSuite.MAX_TABLE_COUNT,
                "--replica-tables must be from 1 to " + ReplicasSuite.MAX_TABLE_COUNT);
        require(peerRepeatCount >= 0, "--peer-repeats must not be negative");
        require(
                suites.stream().map(Suite::requiresCluster).distinct().count() <= 1,
                "Run the cluster suite alone: the cluster would slow down the other suites");
        List<Suite> selectedSuites = suites.isEmpty()
                ? Suites.ALL.stream().filter(suite -> !suite.requiresCluster()).toList()
                : suites;
        List<Suite> configuredSuites = selectedSuites.stream()
                .map(suite -> suite instanceof ReplicasSuite ? new ReplicasSuite(replicaTableCount) : suite)
                .toList();
        return new BenchmarkPlan(configuredSuites, rows, repeats, peerRepeatCount, withDataX);
    }

    private void require(boolean condition, String message) {
        if (!condition) {
            throw new CommandLine.ParameterException(spec.commandLine(), message);
        }
    }

    private static String describeJvms(Launcher launcher, Path log) throws IOException, InterruptedException {
        String workerJvm = "; " + Machine.readJavaVersion(launcher.java(), log);
        return launcher.dataX().isEmpty()
                ? workerJvm
                : workerJvm + "; DataX on "
                        + Machine.readJavaVersion(launcher.dataX().get().java(), log);
    }
}
