package io.tablestoresync.bench.testbed;

import com.google.common.base.Stopwatch;
import com.google.common.collect.Lists;
import com.google.common.math.IntMath;
import io.tablestoresync.bench.emulator.ControlClient;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.emulator.Load;
import io.tablestoresync.bench.emulator.RowDigest;
import io.tablestoresync.bench.process.ChildProcess;
import io.tablestoresync.bench.process.ProcessStatus;
import io.tablestoresync.bench.process.ThreadCountSampler;
import io.tablestoresync.bench.scenario.Sample;
import io.tablestoresync.bench.scenario.Scenario;
import java.io.IOException;
import java.math.RoundingMode;
import java.time.Duration;
import java.util.List;

/** Measures a Continuous job that has just been started. */
record ContinuousRun(ControlClient control, ChildProcess job, Scenario scenario, Load load) {
    private static final Duration POLL_INTERVAL = Duration.ofMillis(200);
    private static final Duration CATCH_UP_TIMEOUT = Duration.ofMinutes(2);
    private static final int LOAD_GROUP_COUNT = 10;

    /** Waits for catch-up, warms up under the load, measures lag and CPU usage, and drains. */
    Sample measureSteadyState() throws IOException, InterruptedException {
        Dataset dataset = scenario.dataset();
        waitForCatchUp();
        if (load.rowsPerSecond() > 0) {
            control.startLoad(dataset.getSourcePath(), load.rowsPerSecond());
        }
        double coreShare;
        try {
            job.keepRunningFor(load.getWarmUpDuration());
            control.resetLag(dataset.getTargetPath());
            coreShare = measureCoreShare();
        } finally {
            control.stopLoad(dataset.getSourcePath());
        }
        // The lag is read after draining, so that the rows that are furthest behind count too.
        waitForCatchUp();
        var steadyState = new Sample.SteadyState(coreShare, control.getLag(dataset.getTargetPath()));
        return new Sample(
                scenario, control.getDigest(dataset.getTargetPath()), (double) load.seconds(), null, steadyState, null);
    }

    /** Waits for the snapshot of every table, writes to each table, and drains. The peaks cover all three steps. */
    Sample measureReplication() throws IOException, InterruptedException {
        Stopwatch stopwatch = Stopwatch.createStarted();
        try (var sampler = new ThreadCountSampler(job.getPid())) {
            waitForCatchUp();
            double catchUpSeconds = stopwatch.elapsed().toMillis() / 1e3;
            writeToTablesInGroups();
            waitForCatchUp();
            double wallSeconds = stopwatch.elapsed().toMillis() / 1e3;
            long peakThreadCount = sampler.stopAndGetPeak();
            double peakRssMegabytes = ProcessStatus.read(job.getPid()).peakRssMegabytes();
            var replication = new Sample.Replication(catchUpSeconds, peakThreadCount, peakRssMegabytes);
            RowDigest written = control.getDigest(Dataset.TARGET_INSTANCE, scenario.dataset(), true);
            return new Sample(scenario, written, wallSeconds, null, null, replication);
        }
    }

    /** Loads one group of tables at a time, which keeps the total write rate low and still changes every table. */
    private void writeToTablesInGroups() throws IOException, InterruptedException {
        List<String> paths =
                Lists.transform(scenario.dataset().getTableNames(), table -> Dataset.SOURCE_INSTANCE + "/" + table);
        List<List<String>> groups =
                Lists.partition(paths, IntMath.divide(paths.size(), LOAD_GROUP_COUNT, RoundingMode.CEILING));
        for (List<String> group : groups) {
            try {
                for (String path : group) {
                    control.startLoad(path, load.rowsPerSecond());
                }
                job.keepRunningFor(load.getDuration().dividedBy(groups.size()));
            } finally {
                for (String path : group) {
                    control.stopLoad(path);
                }
            }
        }
    }

    private double measureCoreShare() throws IOException, InterruptedException {
        Duration before = job.getCpuTime();
        Stopwatch stopwatch = Stopwatch.createStarted();
        job.keepRunningFor(load.getDuration());
        return (double) job.getCpuTime().minus(before).toNanos()
                / stopwatch.elapsed().toNanos();
    }

    /** Waits until every target table has at least the row count of its source. */
    private void waitForCatchUp() throws IOException, InterruptedException {
        List<String> tables = scenario.dataset().getTableNames();
        Duration timeout = CATCH_UP_TIMEOUT.plusSeconds(tables.size());
        Stopwatch stopwatch = Stopwatch.createStarted();
        for (String table : tables) {
            long expectedRowCount = countRows(Dataset.SOURCE_INSTANCE, table);
            while (countRows(Dataset.TARGET_INSTANCE, table) < expectedRowCount) {
                if (stopwatch.elapsed().compareTo(timeout) > 0) {
                    throw new IOException("table " + table + " has not caught up after " + timeout.toSeconds() + " s");
                }
                job.keepRunningFor(POLL_INTERVAL);
            }
        }
    }

    private long countRows(String instance, String table) throws IOException, InterruptedException {
        return control.getDigest(instance + "/" + table).rows();
    }
}
