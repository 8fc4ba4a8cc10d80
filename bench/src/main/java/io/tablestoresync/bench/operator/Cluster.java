package io.tablestoresync.bench.operator;

import io.tablestoresync.bench.process.Command;
import io.tablestoresync.bench.process.ProcessStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The cluster of the current kubectl context, with the chart installed. Its processes must be visible in /proc. */
record Cluster(Path directory) {
    private static final String NAMESPACE = "tablestore-sync";

    /** The operator's writes, excluding its lease, and excluding events, which only accompany status writes. */
    private static final Pattern WRITES = Pattern.compile("apiserver_request_total\\{.*"
            + "(group=\"tablestoresync\\.io\"|resource=\"(jobs|cronjobs|configmaps)\",.*subresource=\"\")"
            + ".*verb=\"(POST|PUT|PATCH|APPLY|DELETE)\".*} (?<count>\\S+)");

    String runKubectl(Object... arguments) throws IOException, InterruptedException {
        Path output = directory.resolve("kubectl.log");
        Command.of("kubectl").with(arguments).run(output);
        return Files.readString(output);
    }

    /** Separate from {@code kubectl create}, so that writing the file is not timed. */
    Path writeManifest(String name, String text) throws IOException {
        return Files.writeString(directory.resolve(name + ".yaml"), text);
    }

    long countResources(String kind) throws IOException, InterruptedException {
        return runKubectl("get", kind, "--namespace", Workload.NAMESPACE, "--no-headers")
                .lines()
                .count();
    }

    /** Empty during a leader election. */
    String getLeader() throws IOException, InterruptedException {
        return runKubectl(
                "get", "leases", "--namespace", NAMESPACE, "--output=jsonpath={.items[0].spec.holderIdentity}");
    }

    void deletePod(String name) throws IOException, InterruptedException {
        runKubectl("delete", "pod", name, "--namespace", NAMESPACE);
    }

    /** The status metric lines of {@code pod}: one for each SyncJob and SyncSchedule that has a status. */
    List<String> getStatusMetrics(String pod) throws IOException, InterruptedException {
        return runKubectl("get", "--raw", "/api/v1/namespaces/%s/pods/%s:8080/proxy/metrics".formatted(NAMESPACE, pod))
                .lines()
                .filter(line -> line.startsWith("tablestore_sync_status{kind=\"Sync"))
                .toList();
    }

    /** The cumulative count from the API server's metrics. */
    double countWrites() throws IOException, InterruptedException {
        return runKubectl("get", "--raw", "/metrics")
                .lines()
                .map(WRITES::matcher)
                .filter(Matcher::matches)
                .mapToDouble(line -> Double.parseDouble(line.group("count")))
                .sum();
    }

    double countRestarts() throws IOException, InterruptedException {
        String selector = "--selector=app.kubernetes.io/component=operator";
        String output = "--output=jsonpath={range .items[*].status.containerStatuses[*]}{.restartCount}{\"\\n\"}{end}";
        return runKubectl("get", "pods", "--namespace", NAMESPACE, selector, output)
                .lines()
                .mapToDouble(Double::parseDouble)
                .sum();
    }

    /** The maximum over all replicas. */
    double readPeakRssMegabytes() throws IOException {
        double peak = 0;
        for (ProcessHandle process :
                ProcessHandle.allProcesses().filter(Cluster::isOperator).toList()) {
            peak = Math.max(peak, ProcessStatus.read(process.pid()).peakRssMegabytes());
        }
        if (peak == 0) {
            throw new IOException("no operator process is visible in /proc");
        }
        return peak;
    }

    private static boolean isOperator(ProcessHandle process) {
        return process.info().commandLine().orElse("").contains("io.tablestoresync.operator.Main");
    }
}
