package io.tablestoresync.operator.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.fabric8.kubernetes.client.CustomResource;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.api.resource.SyncSchedule;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.operator.fixture.Fixtures;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class ResourceMetricsTest {
    private static final Instant NOW = Instant.ofEpochSecond(1000);

    @Test
    void exportsLagAndRemainingRetention() throws IOException {
        SyncJob job = Fixtures.createSyncJob("cpu", "mode: Continuous");
        job.setStatus(new YAMLMapper().readValue("""
                {phase: Running, reason: CaughtUp, lag: 1m30s, rows: {read: 5, written: 4, filtered: 1},
                 retention: {readThrough: '1970-01-01T00:10:00Z', seconds: 3600},
                 conditions: [{type: Ready, status: 'True'}]}
                """, SyncJobStatus.class));

        assertThat(scrapeMetrics(job))
                .contains(
                        "status{mode=Continuous,phase=Running,reason=CaughtUp} 1.0",
                        "ready{} 1.0",
                        "stalled{} 0.0",
                        "rows{outcome=written} 4.0",
                        "rows{outcome=filtered} 1.0",
                        "lag_seconds{} 90.0",
                        "retention_seconds{} 3600.0",
                        "retention_left_seconds{} 3200.0")
                .noneMatch(line -> line.contains("timestamp"));
    }

    @Test
    void exportsScheduleTimestamps() throws IOException {
        SyncSchedule schedule = Fixtures.createSyncSchedule("cpu", "");
        schedule.setStatus(new YAMLMapper().readValue("""
                {phase: Failed, reason: Timeout, lastSuccessTime: '1970-01-01T00:01:00Z', owedRunTime: '1970-01-01T01:00:00Z',
                 nextRunTime: '1970-01-01T03:00:00Z', conditions: [{type: Ready, status: 'False'}, {type: Stalled, status: 'True'}]}
                """, SyncScheduleStatus.class));

        assertThat(scrapeMetrics(schedule))
                .containsExactlyInAnyOrder(
                        "status{mode=Incremental,phase=Failed,reason=Timeout} 1.0",
                        "ready{} 0.0",
                        "stalled{} 1.0",
                        "last_success_timestamp_seconds{} 60.0",
                        "owed_run_timestamp_seconds{} 3600.0",
                        "next_run_timestamp_seconds{} 10800.0");
    }

    @Test
    void exportsNothingWithoutStatus() {
        assertThat(scrapeMetrics(Fixtures.createDataSource("cpu", ""))).isEmpty();
    }

    /** Strips the metric prefix, the quotes and the labels that identify the resource. */
    private static List<String> scrapeMetrics(CustomResource<?, ? extends ResourceStatus> resource) {
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        new ResourceMetrics(metrics.getPrometheusRegistry(), () -> Stream.of(resource)).registerAll(() -> NOW);
        return metrics.scrape()
                .lines()
                .filter(line -> !line.startsWith("#"))
                .map(line -> line.replace("\"", "")
                        .replaceFirst(
                                "tablestore_sync_(\\w+)\\{kind=" + resource.getKind()
                                        + ",(.*)name=cpu,namespace=test,?",
                                "$1{$2"))
                .toList();
    }
}
