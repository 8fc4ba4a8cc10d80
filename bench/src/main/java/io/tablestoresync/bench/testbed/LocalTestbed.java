package io.tablestoresync.bench.testbed;

import io.tablestoresync.bench.emulator.Certificate;
import io.tablestoresync.bench.emulator.ControlClient;
import io.tablestoresync.bench.emulator.DataProfile;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.emulator.EmulatorProcess;
import io.tablestoresync.bench.emulator.Load;
import io.tablestoresync.bench.emulator.PageWarmer;
import io.tablestoresync.bench.emulator.RowDigest;
import io.tablestoresync.bench.emulator.Stats;
import io.tablestoresync.bench.launch.Launch;
import io.tablestoresync.bench.launch.Launcher;
import io.tablestoresync.bench.process.ChildProcess;
import io.tablestoresync.bench.process.ResourceUsage;
import io.tablestoresync.bench.scenario.Program;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import io.tablestoresync.bench.sdkloop.SdkLoop;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;

/** Runs programs as processes on this machine, all against one emulator. */
public final class LocalTestbed implements Testbed {
    /** A warm-up run copies this fraction of the table, unless it also fills the emulator's page cache. */
    private static final int WARM_UP_DIVISOR = 50;

    private final Set<Scenario> warmedUp = new HashSet<>();
    private final Set<Dataset> scanned = new HashSet<>();
    private final Launcher launcher;
    private final Path directory;
    private final Certificate certificate;
    private final EmulatorProcess emulator;
    private final ControlClient control;

    public LocalTestbed(Launcher launcher, Path emulatorJar, Collection<Scenario> scenarios, Path directory)
            throws IOException, InterruptedException {
        this.launcher = launcher;
        this.directory = directory;
        List<Dataset> datasets = scenarios.stream()
                .flatMap(scenario -> Stream.of(
                        scenario.dataset(),
                        scenario.getExpectedDataset(),
                        toWarmUpScenario(scenario).dataset()))
                .distinct()
                .toList();
        int keyCount = scenarios.stream().mapToInt(Scenario::workers).max().orElse(1);
        certificate = Certificate.createIn(directory);
        emulator = new EmulatorProcess(emulatorJar, datasets, keyCount, certificate, directory.resolve("emulator.log"));
        control = new ControlClient(emulator.getHttpEndpoint());
    }

    /** A warm-up run triggers JIT compilation in the emulator, and fills its page cache. */
    @Override
    public void warmUp(Scenario scenario) throws IOException, InterruptedException {
        Scenario warmUpScenario = toWarmUpScenario(scenario);
        if (warmedUp.add(warmUpScenario)) {
            run(warmUpScenario);
        }
        Dataset dataset = scenario.dataset();
        if (scenario.program().isPeer() && benefitsFromPageCache(dataset) && scanned.add(dataset)) {
            control.setLatencyAndRateLimit(0, 0);
            new PageWarmer(emulator.getHttpEndpoint()).warm(dataset, SdkLoop.SPLIT_COUNT);
        }
    }

    @Override
    public Sample run(Scenario scenario) throws IOException, InterruptedException {
        Launch launch = prepare(scenario);
        control.setLatencyAndRateLimit(scenario.latencyMillis(), scenario.ratePerKey());
        control.reset();
        Load load = scenario.dataset().load();
        return load == null ? timeCopy(launch) : measureContinuousJob(launch, load);
    }

    private Launch prepare(Scenario scenario) throws IOException, InterruptedException {
        Launch launch = scenario.https()
                ? Launch.prepare(scenario, emulator.getHttpsEndpoint(), directory, certificate.getTrustOptions())
                : Launch.prepare(scenario, emulator.getHttpEndpoint(), directory, List.of());
        return scenario.dataset().hasBacklog() ? launch.withWindow(control.getBacklogWindow()) : launch;
    }

    private Sample measureContinuousJob(Launch launch, Load load) throws IOException, InterruptedException {
        try (ChildProcess job =
                launcher.buildCommands(launch).get(0).start(launch.directory().resolve("process.log"))) {
            var run = new ContinuousRun(control, job, launch.scenario(), load);
            return launch.scenario().dataset().hasBacklog() ? run.measureSteadyState() : run.measureReplication();
        }
    }

    private Sample timeCopy(Launch launch) throws IOException, InterruptedException {
        Scenario scenario = launch.scenario();
        Stats before = control.getStats();
        ResourceUsage usage = ResourceUsage.measure(launcher.buildCommands(launch), launch.directory());
        Stats after = control.getStats();
        var cost = new Sample.Cost(
                usage.cpuSeconds(),
                usage.peakRssMegabytes(),
                after.cpuSeconds() - before.cpuSeconds(),
                after.getPutBytes(scenario.dataset().profile()),
                after.getRequestCount(),
                after.getStateRequestCount());
        RowDigest written = control.getDigest(Dataset.TARGET_INSTANCE, scenario.dataset(), scenario.keepsVersions());
        return new Sample(scenario, written, usage.wallSeconds(), cost);
    }

    @Override
    public RowDigest getExpectedDigest(Scenario scenario) throws IOException, InterruptedException {
        return control.getDigest(Dataset.SOURCE_INSTANCE, scenario.getExpectedDataset(), scenario.keepsVersions());
    }

    @Override
    public void close() {
        emulator.close();
    }

    /** The cache saves the emulator an MD5, which is a small part of its cost for a stream record or a wide row. */
    private static boolean benefitsFromPageCache(Dataset dataset) {
        return !dataset.hasBacklog() && dataset.profile() != DataProfile.WIDE;
    }

    private static Scenario toWarmUpScenario(Scenario scenario) {
        Dataset dataset = scenario.dataset();
        Program program = scenario.program();
        // A peer would take minutes for a whole copy, and cached pages do not speed up a rate-limited run.
        boolean partial = program.isPeer() || !benefitsFromPageCache(dataset) || scenario.ratePerKey() > 0;
        Dataset warmUpDataset = partial ? dataset.withRows(dataset.rows() / WARM_UP_DIVISOR) : dataset;
        Scenario warmUp = Scenario.of(program.isDataX() ? Program.DATAX_TUNED : program, warmUpDataset);
        return scenario.https() ? warmUp.withHttps() : warmUp;
    }
}
