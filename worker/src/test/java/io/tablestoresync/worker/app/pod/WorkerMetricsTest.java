package io.tablestoresync.worker.app.pod;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.emulator.Outcome;
import io.tablestoresync.worker.app.Worker;
import io.tablestoresync.worker.fixture.Polling;
import io.tablestoresync.worker.fixture.TestEnvironment;
import io.tablestoresync.worker.fixture.Timings;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class WorkerMetricsTest {
    @RegisterExtension
    final TestEnvironment environment = new TestEnvironment();

    @Test
    void exportsRowsBytesLatencyAndErrors() {
        environment.fillSource(100);
        AtomicInteger puts = new AtomicInteger();
        environment.inject(
                TestEnvironment.PUT_OPERATION,
                call -> puts.incrementAndGet() <= 2 ? Outcome.error(503, "OTSServerBusy", "Busy.") : Outcome.pass());
        environment.emulator.configure(settings -> settings.latency(Duration.ofMillis(3)));

        try (Worker worker = createWorker("mode: Full")) {
            WorkerMetrics metrics = new WorkerMetrics(worker);
            assertThat(scrape(metrics)).containsEntry("run_rows{outcome=\"written\"}", 0.0);
            worker.run();
            System.gc();
            Map<String, Double> samples = scrape(metrics);

            assertThat(samples)
                    .containsEntry("run_rows{outcome=\"written\"}", 100.0)
                    .containsEntry("throttled_total{side=\"target\"}", 2.0)
                    .containsEntry("request_failures_total{side=\"target\"}", 2.0)
                    .containsEntry("request_failures_total{side=\"source\"}", 0.0)
                    .containsEntry("request_duration_seconds_bucket{side=\"source\",le=\"0.002\"}", 0.0)
                    .doesNotContainKeys("run_lag_seconds", "run_retention_left_seconds");
            assertThat(samples.get("retries_total")).isGreaterThanOrEqualTo(2);
            assertThat(samples.get("request_duration_seconds_count{side=\"target\"}"))
                    .isGreaterThan(puts.get());
            assertThat(samples.get("transferred_bytes_total{direction=\"received\",side=\"source\"}"))
                    .isGreaterThan(100 * 100);
            assertThat(samples.get("transferred_bytes_total{direction=\"sent\",side=\"target\"}"))
                    .isGreaterThan(100 * 100);
        }
    }

    @Test
    void exportsLagRetentionAndNoUnlistedMetrics() {
        environment.fillSource(20);
        try (Worker worker = createWorker("mode: Continuous")) {
            CompletableFuture<Report> run =
                    CompletableFuture.supplyAsync(worker::run, task -> new Thread(task).start());
            Polling.waitUntil(() -> worker.getProgress().reason().equals(Reason.CaughtUp));
            Map<String, Double> samples = scrape(new WorkerMetrics(worker));
            worker.stop();
            run.join();

            assertThat(samples.get("run_lag_seconds")).isBetween(0.0, 3600.0);
            assertThat(samples.get("run_retention_left_seconds")).isBetween(23 * 3600.0, 24 * 3600.0);
            assertThat(samples.keySet().stream()
                            .map(sample -> sample.replaceAll("=\"[^\"]*\"", ""))
                            .distinct())
                    .containsExactlyInAnyOrder(
                            "run_rows{outcome}",
                            "run_lag_seconds",
                            "run_retention_left_seconds",
                            "request_duration_seconds_bucket{side,le}",
                            "request_duration_seconds_count{side}",
                            "request_duration_seconds_sum{side}",
                            "request_failures_total{side}",
                            "throttled_total{side}",
                            "retries_total",
                            "transferred_bytes_total{direction,side}");
        }
    }

    @Test
    void servesMetricsWhileAnotherClientStalls() throws Exception {
        InetAddress loopback = InetAddress.getLoopbackAddress();
        try (Worker worker = createWorker("mode: Full");
                ProgressServer server = new ProgressServer(new InetSocketAddress(loopback, 0), worker);
                Socket stalled = new Socket(loopback, server.getPort())) {
            stalled.getOutputStream().write('G');

            try (InputStream metrics = URI.create("http://127.0.0.1:%d/metrics".formatted(server.getPort()))
                    .toURL()
                    .openStream()) {
                assertThat(metrics).asString(StandardCharsets.UTF_8).contains("tablestore_sync_retries_total");
            }
        }
    }

    private Worker createWorker(String yaml) {
        return new Worker(
                environment.createJob(yaml).toRequest(),
                "invocation",
                TestEnvironment.buildSecrets(TestEnvironment.formatAccessKeyId(0), TestEnvironment.SECRET),
                Timings.LONG_LEASES);
    }

    private static Map<String, Double> scrape(WorkerMetrics metrics) {
        return metrics.scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.replaceFirst("^tablestore_sync_", "").split(" "))
                .collect(Collectors.toMap(sample -> sample[0], sample -> Double.valueOf(sample[1])));
    }
}
