package io.tablestoresync.worker.app.pod;

import static java.util.Objects.requireNonNullElse;

import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.Collector;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Retention;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.api.status.StreamStatus;
import io.tablestoresync.worker.app.Worker;
import io.tablestoresync.worker.tablestore.TablestoreConnections;
import io.tablestoresync.worker.tablestore.client.RequestStats;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.LongSupplier;
import java.util.function.Supplier;

/** A worker's metrics. They are read from the engine when scraped. No label holds a name that a user chose. */
final class WorkerMetrics {
    private static final String PREFIX = "tablestore_sync_";

    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
    private final Supplier<Report> progress;
    private final MultiGauge rows = registerGauge("run_rows", "Rows of the whole run, all workers together");
    private final MultiGauge lag = registerGauge("run_lag_seconds", "How far the run is behind the source's stream");
    private final MultiGauge retentionLeft = registerGauge(
            "run_retention_left_seconds", "Time until the stream drops a change that the run still needs");

    WorkerMetrics(Worker worker) {
        progress = worker::getProgress;
        TablestoreConnections connections = worker.getConnections();
        Map<String, RequestStats> sides = Map.of(
                "source", connections.source().client().getStats(),
                "target", connections.target().client().getStats(),
                "state", connections.stateClient().getStats());
        sides.forEach(this::registerRequestCounters);
        registerThrottleCounter("source", connections.source().throttle()::getThrottledCount);
        registerThrottleCounter("target", connections.target().throttle()::getThrottledCount);
        registerCounter(
                "retries", "Retries of this worker", connections.context().retries()::getRetryCount);
        // Micrometer has no histogram that reads counts kept elsewhere.
        registry.getPrometheusRegistry().register((Collector) () -> buildLatencyHistogram(sides));
    }

    synchronized String scrape() {
        Report report = progress.get();
        RowCounts counts = requireNonNullElse(report.rows(), RowCounts.NONE);
        List<MultiGauge.Row<?>> outcomes = List.of(
                createOutcomeRow("written", counts.written()),
                createOutcomeRow("filtered", counts.filtered()),
                createOutcomeRow("rejected", counts.rejected()),
                createOutcomeRow("expired", counts.expired()),
                createOutcomeRow("kept", counts.kept()));
        rows.register(outcomes, true);
        setIfPresent(lag, Optional.ofNullable(report.stream()).map(StreamStatus::lagSeconds));
        Optional<Long> secondsLeft = Optional.ofNullable(Retention.of(report.stream()))
                .map(retention -> Duration.between(Instant.now(), retention.computeExpiryTime())
                        .toSeconds());
        setIfPresent(retentionLeft, secondsLeft);
        return registry.scrape();
    }

    private static MultiGauge.Row<?> createOutcomeRow(String outcome, long count) {
        return MultiGauge.Row.of(Tags.of("outcome", outcome), count);
    }

    /** A gauge with no value is left out, since 0 would fire or silence alerts. */
    private static void setIfPresent(MultiGauge gauge, Optional<Long> value) {
        gauge.register(value.isPresent() ? List.of(MultiGauge.Row.of(Tags.empty(), value.get())) : List.of(), true);
    }

    private void registerRequestCounters(String side, RequestStats stats) {
        registerCounter("request_failures", "Requests that failed as a whole", stats::getFailureCount, "side", side);
        String description = "Bytes of requests and responses";
        registerCounter("transferred_bytes", description, stats::getSentBytes, "side", side, "direction", "sent");
        registerCounter(
                "transferred_bytes", description, stats::getReceivedBytes, "side", side, "direction", "received");
    }

    private void registerThrottleCounter(String side, LongSupplier count) {
        registerCounter("throttled", "Requests that were throttled, wholly or in part", count, "side", side);
    }

    private MultiGauge registerGauge(String name, String description) {
        return MultiGauge.builder(PREFIX + name).description(description).register(registry);
    }

    private void registerCounter(String name, String description, LongSupplier count, String... tags) {
        // Micrometer holds the observed object weakly, so that is this one and not the supplier.
        FunctionCounter.builder(PREFIX + name, this, unused -> (double) count.getAsLong())
                .description(description)
                .tags(tags)
                .register(registry);
    }

    private static HistogramSnapshot buildLatencyHistogram(Map<String, RequestStats> sides) {
        HistogramSnapshot.Builder histogram = HistogramSnapshot.builder()
                .name(PREFIX + "request_duration_seconds")
                .help("Time from sending a request to the end of its response");
        sides.forEach((side, stats) -> histogram.dataPoint(HistogramSnapshot.HistogramDataPointSnapshot.builder()
                .labels(Labels.of("side", side))
                .classicHistogramBuckets(
                        ClassicHistogramBuckets.of(RequestStats.LATENCY_BOUNDS_SECONDS, stats.getBucketCounts()))
                .sum(stats.getTotalLatencySeconds())
                .build()));
        return histogram.build();
    }
}
