package io.tablestoresync.bench.operator;

import com.google.common.base.Stopwatch;
import io.tablestoresync.bench.Machine;
import io.tablestoresync.bench.report.Report;
import io.tablestoresync.bench.scenario.SampleStats;
import io.tablestoresync.bench.suite.SummaryMetric;
import io.tablestoresync.bench.suite.Threshold;
import io.tablestoresync.bench.suite.Unit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Measures the operator under a {@link Workload}, on a temporary cluster. */
public final class OperatorBenchmark {
    private static final Logger LOG = LoggerFactory.getLogger(OperatorBenchmark.class);
    private static final int RESOURCE_COUNT = Workload.SYNC_JOBS + Workload.SCHEDULES;
    private static final int JOB_COUNT = Workload.SYNC_JOBS - Workload.DEPENDENT_JOBS;
    private static final Duration POLL_INTERVAL = Duration.ofSeconds(2);
    private static final Duration TIMEOUT = Duration.ofMinutes(10);

    /** Exceeds the maximum requeue interval of a pending Job, so that every resource is reconciled. */
    private static final Duration IDLE_DURATION = Duration.ofSeconds(70);

    private static final Duration FAILOVER_DURATION = Duration.ofSeconds(20);

    private interface Condition {
        boolean isMet() throws IOException, InterruptedException;
    }

    private final Cluster cluster;
    private final List<SummaryMetric> summaryMetrics = new ArrayList<>();

    private OperatorBenchmark(Cluster cluster) {
        this.cluster = cluster;
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        Path results =
                Files.createDirectories(Path.of(System.getProperty("project.root", "."), "bench/target/results"));
        var benchmark = new OperatorBenchmark(new Cluster(Files.createTempDirectory(results, "logs-")));
        benchmark.run();
        String summary = Report.formatSummary(benchmark.summaryMetrics);
        String report = "%s\n%s; %s.\n".formatted(summary, LocalDate.now(ZoneOffset.UTC), Machine.describeHardware());
        Files.writeString(results.resolve("operator.md"), report);
        System.out.println(report);
    }

    private void run() throws IOException, InterruptedException {
        waitUntil("a leader", () -> !cluster.getLeader().isEmpty());
        String leader = cluster.getLeader();
        measureReconciliation(leader);
        measureIdleWrites(leader);
        double peak = cluster.readPeakRssMegabytes();
        double restarts = cluster.countRestarts();
        measureFailover(leader);
        addMetric("Peak RSS of the operator", Math.max(peak, cluster.readPeakRssMegabytes()), 256, Unit.MEGABYTES);
        addMetric("Restarts of the operator", Math.max(restarts, cluster.countRestarts()), 0, Unit.COUNT);
    }

    private void measureReconciliation(String leader) throws IOException, InterruptedException {
        cluster.runKubectl("create", "namespace", Workload.NAMESPACE);
        cluster.runKubectl("create", "-f", cluster.writeManifest("datasources", Workload.formatDataSources()));
        Path workload = cluster.writeManifest("workload", Workload.formatJobsAndSchedules());
        Stopwatch stopwatch = Stopwatch.createStarted();
        cluster.runKubectl("create", "--save-config", "-f", workload);
        waitUntil("every status", () -> cluster.getStatusMetrics(leader).size() == RESOURCE_COUNT);
        String name = "`kubectl create` of 1,000 SyncJobs and 200 SyncSchedules to the last status";
        addMetric(name, stopwatch.elapsed().toMillis() / 1e3, 60, Unit.SECONDS);
        // The operator creates the child objects before it writes a status. Each DataSource has a probe Job.
        if (cluster.countResources("jobs") != JOB_COUNT + 2
                || cluster.countResources("cronjobs") != Workload.SCHEDULES) {
            throw new IOException("some resources have a status but no Job or CronJob");
        }
    }

    private void measureIdleWrites(String leader) throws IOException, InterruptedException {
        waitUntil(
                "every pod",
                () -> cluster.getStatusMetrics(leader).stream()
                                .filter(line -> line.contains("Unschedulable"))
                                .count()
                        == JOB_COUNT);
        double before = cluster.countWrites();
        if (before < RESOURCE_COUNT) {
            throw new IOException("the API server's metrics count fewer writes than resources");
        }
        Thread.sleep(IDLE_DURATION.toMillis());
        String name = "API writes in %d s when idle, excluding the lease".formatted(IDLE_DURATION.toSeconds());
        addMetric(name, cluster.countWrites() - before, 0, Unit.COUNT);
    }

    private void measureFailover(String leader) throws IOException, InterruptedException {
        double before = cluster.countWrites();
        cluster.deletePod(leader);
        waitUntil("another leader", () -> !List.of("", leader).contains(cluster.getLeader()));
        String successor = cluster.getLeader();
        waitUntil(
                "the new leader's caches",
                () -> cluster.getStatusMetrics(successor).size() == RESOURCE_COUNT);
        Thread.sleep(FAILOVER_DURATION.toMillis());
        addMetric("API writes after a leader failover", cluster.countWrites() - before, 0, Unit.COUNT);
    }

    private void addMetric(String name, double value, double max, Unit unit) {
        LOG.info("{}: {}", name, unit.format(value));
        summaryMetrics.add(
                new SummaryMetric(name, SampleStats.of(List.of(value)), new Threshold(unit, false, max, null)));
    }

    private static void waitUntil(String description, Condition condition) throws IOException, InterruptedException {
        LOG.info("Waiting for {}", description);
        Stopwatch stopwatch = Stopwatch.createStarted();
        while (!condition.isMet()) {
            if (stopwatch.elapsed().compareTo(TIMEOUT) > 0) {
                throw new IOException("timed out waiting for " + description);
            }
            Thread.sleep(POLL_INTERVAL.toMillis());
        }
    }
}
