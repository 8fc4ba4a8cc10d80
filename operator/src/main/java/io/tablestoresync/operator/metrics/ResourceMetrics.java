package io.tablestoresync.operator.metrics;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ObjectArrays;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.client.CustomResource;
import io.prometheus.metrics.core.metrics.GaugeWithCallback;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.tablestoresync.api.resolve.Durations;
import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.api.status.Retention;
import io.tablestoresync.api.status.RowCounts;
import io.tablestoresync.operator.status.EnumNames;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Per-resource gauges. Each scrape reads the informer caches, so a deleted resource's series disappear. */
public record ResourceMetrics(
        PrometheusRegistry registry, Supplier<Stream<CustomResource<?, ? extends ResourceStatus>>> resources) {
    private static final String[] IDENTITY_LABELS = {"kind", "namespace", "name"};

    public void registerAll(InstantSource clock) {
        registerStatusGauges();
        registerStreamGauges(clock);
        registerTimestampGauge(
                "last_success", "Completion time of the latest successful run.", MetricValues::lastSuccess);
        registerTimestampGauge("next_run", "The next scheduled time.", MetricValues::nextRun);
        registerTimestampGauge(
                "owed_run",
                "The oldest scheduled time that no successful run has covered.",
                MetricValues::oldestPendingRun);
    }

    private void registerStatusGauges() {
        String statusHelp = "Always 1, labelled with the resource's mode, phase and reason.";
        registerLabelledGauge("status", statusHelp, ResourceMetrics::recordStatus, "mode", "phase", "reason");
        registerConditionGauge("ready", "Ready");
        registerConditionGauge("stalled", "Stalled");
        registerLabelledGauge("rows", "Rows of the latest run.", ResourceMetrics::recordRowCounts, "outcome");
    }

    private void registerStreamGauges(InstantSource clock) {
        registerGauge(
                "lag_seconds",
                "How far the target is behind the source.",
                MetricValues::lag,
                lag -> Durations.parse("status.lag", lag).toSeconds());
        registerGauge(
                "retention_seconds",
                "The retention period of the source's stream.",
                values -> values.status().retention(),
                Retention::seconds);
        registerGauge(
                "retention_left_seconds",
                "Time until the oldest change that has not been copied expires from the stream.",
                values -> values.status().retention(),
                retention -> Duration.between(clock.instant(), retention.computeExpiryTime())
                        .toSeconds());
    }

    private static void recordStatus(MetricValues values, GaugeWithCallback.Callback gauge) {
        ResourceStatus status = values.status();
        gauge.call(1, values.mode(), EnumNames.toUpperCamel(requireNonNull(status.phase())), status.reason());
    }

    private static void recordRowCounts(MetricValues values, GaugeWithCallback.Callback gauge) {
        RowCounts rows = values.rows();
        if (rows != null) {
            Map.of(
                            "read", rows.read(),
                            "written", rows.written(),
                            "filtered", rows.filtered(),
                            "rejected", rows.rejected(),
                            "expired", rows.expired(),
                            "kept", rows.kept())
                    .forEach((outcome, count) -> gauge.call(count.doubleValue(), outcome));
        }
    }

    private void registerConditionGauge(String name, String type) {
        String help = "Whether the condition " + type + " is true.";
        registerGauge(name, help, MetricValues::status, status -> status.isConditionTrue(type) ? 1 : 0);
    }

    private void registerTimestampGauge(String name, String help, Function<MetricValues, @Nullable String> time) {
        ToLongFunction<String> toEpochSeconds = text -> Instant.parse(text).getEpochSecond();
        registerGauge(name + "_timestamp_seconds", help, time, toEpochSeconds);
    }

    /** A resource has no series while {@code getter} returns null. */
    private <T> void registerGauge(
            String name, String help, Function<MetricValues, @Nullable T> getter, ToLongFunction<T> converter) {
        registerLabelledGauge(name, help, (values, gauge) -> {
            T value = getter.apply(values);
            if (value != null) {
                gauge.call((double) converter.applyAsLong(value));
            }
        });
    }

    private void registerLabelledGauge(
            String name, String help, BiConsumer<MetricValues, GaugeWithCallback.Callback> recorder, String... labels) {
        GaugeWithCallback.builder()
                .name("tablestore_sync_" + name)
                .help(help)
                .labelNames(ObjectArrays.concat(IDENTITY_LABELS, labels, String.class))
                .callback(gauge -> resources
                        .get()
                        .filter(resource -> resource.getStatus().phase() != null)
                        .forEach(resource -> recorder.accept(MetricValues.of(resource), withIdentity(resource, gauge))))
                .register(registry);
    }

    private static GaugeWithCallback.Callback withIdentity(HasMetadata resource, GaugeWithCallback.Callback gauge) {
        var metadata = resource.getMetadata();
        String[] identity = {resource.getKind(), metadata.getNamespace(), metadata.getName()};
        return (value, labels) -> gauge.call(value, ObjectArrays.concat(identity, labels, String.class));
    }
}
