package io.tablestoresync.bench.testbed;

import com.alicloud.openservices.tablestore.TimeseriesClient;
import com.alicloud.openservices.tablestore.model.TimeseriesTableMeta;
import com.alicloud.openservices.tablestore.model.TimeseriesTableOptions;
import com.alicloud.openservices.tablestore.model.timeseries.CreateTimeseriesTableRequest;
import com.google.common.base.Stopwatch;
import io.tablestoresync.bench.emulator.AccessKey;
import io.tablestoresync.bench.emulator.ControlClient;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.emulator.RowDigest;
import io.tablestoresync.bench.launch.Launch;
import io.tablestoresync.bench.launch.Manifests;
import io.tablestoresync.bench.process.ChildProcess;
import io.tablestoresync.bench.process.Command;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Pattern;

/** Runs SyncJobs in the cluster of the current kubectl context, where the chart and its emulator must be installed. */
public final class ClusterTestbed implements Testbed {
    private static final String NAMESPACE = "tablestore-sync";
    private static final URI EMULATOR = URI.create("http://tablestore-emulator." + NAMESPACE + ".svc:9400");
    private static final AccessKey CHART_KEY = new AccessKey("emulator", "emulator-secret");
    private static final Command KUBECTL = Command.of("kubectl", "--namespace", NAMESPACE);
    private static final Pattern FORWARDING = Pattern.compile("Forwarding from (127\\.0\\.0\\.1:\\d+) ");

    private final Path emulatorJar;
    private final Path directory;
    private final ChildProcess portForward;
    private final URI forwardedEndpoint;
    private final ControlClient control;

    public ClusterTestbed(Path emulatorJar, Path directory) throws IOException, InterruptedException {
        this.emulatorJar = emulatorJar;
        this.directory = directory;
        portForward = KUBECTL.with("port-forward", "service/tablestore-emulator", ":" + EMULATOR.getPort())
                .start(directory.resolve("port-forward.log"));
        forwardedEndpoint = URI.create("http://" + portForward.waitForOutput(FORWARDING));
        control = new ControlClient(forwardedEndpoint);
    }

    /** Fills a stored source table, because generated tables cannot be added to a running emulator. */
    @Override
    public void warmUp(Scenario scenario) throws IOException, InterruptedException {
        Dataset dataset = scenario.dataset();
        Command.ofJdkTool("java")
                .with("-jar", emulatorJar, "fill", "--endpoint=" + forwardedEndpoint, CHART_KEY.toArgument())
                .with(dataset.getSourcePath() + "=" + dataset.rows())
                .run(directory.resolve("fill.log"));
        timeSyncJob(scenario);
    }

    @Override
    public Sample run(Scenario scenario) throws IOException, InterruptedException {
        recreateTarget(scenario.dataset());
        double seconds = timeSyncJob(scenario);
        return new Sample(scenario, control.getDigest(scenario.dataset().getTargetPath()), seconds, null);
    }

    @Override
    public RowDigest getExpectedDigest(Scenario scenario) throws IOException, InterruptedException {
        return control.getDigest(scenario.getExpectedDataset().getSourcePath());
    }

    @Override
    public void close() {
        portForward.close();
    }

    private double timeSyncJob(Scenario scenario) throws IOException, InterruptedException {
        Launch launch = Launch.prepare(scenario, EMULATOR, directory, List.of());
        var manifests = new Manifests(launch);
        Path log = launch.directory().resolve("kubectl.log");
        Path dataSources = manifests.writeDataSources(CHART_KEY);
        Path job = manifests.writeSyncJob();
        KUBECTL.with("apply", "-f", dataSources).run(log);
        KUBECTL.with("wait", "--for=condition=Ready", "--timeout=2m", "datasources.tablestoresync.io")
                .withAll(Manifests.DATA_SOURCES)
                .run(log);
        Stopwatch stopwatch = Stopwatch.createStarted();
        KUBECTL.with("apply", "-f", job).run(log);
        KUBECTL.with("wait", "--for=jsonpath={.status.phase}=Succeeded", "--timeout=2m", "-f", job)
                .run(log);
        double seconds = stopwatch.elapsed().toMillis() / 1e3;
        KUBECTL.with("delete", "-f", job, "-f", dataSources).run(log);
        return seconds;
    }

    private void recreateTarget(Dataset dataset) throws IOException, InterruptedException {
        control.deleteTable(dataset.getTargetPath());
        var client = new TimeseriesClient(
                forwardedEndpoint.toString(), CHART_KEY.id(), CHART_KEY.secret(), Dataset.TARGET_INSTANCE);
        try {
            client.createTimeseriesTable(new CreateTimeseriesTableRequest(
                    new TimeseriesTableMeta(dataset.getTableName(), new TimeseriesTableOptions(-1))));
        } finally {
            client.shutdown();
        }
    }
}
