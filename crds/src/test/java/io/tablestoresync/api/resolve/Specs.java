package io.tablestoresync.api.resolve;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.SyncScheduleSpec;
import java.io.UncheckedIOException;
import java.util.Map;

/** Valid specs with some fields overlaid, in YAML's flow style. */
final class Specs {
    private static final ObjectMapper YAML = new YAMLMapper();

    private static final String COPY = "source: {dataSource: from, table: cpu}, target: {dataSource: to}";
    private static final Map<String, DataSourceSpec> DATA_SOURCES = Map.of(
            "from", parseDataSource("instance: Metrics-A"),
            "from.alias", parseDataSource("instance: metrics-a, network: Public"),
            "to", parseDataSource("instance: metrics-b"));

    private Specs() {}

    static RunRequest createJobRequest(String overlay) {
        return new RunRequest("test", "cpu", "uid", 1, parseSyncJob(overlay), DATA_SOURCES, null);
    }

    static RunRequest createScheduleRequest(String overlay) {
        SyncScheduleSpec spec = parseSyncSchedule(overlay);
        return new RunRequest("test", "cpu", "uid", 1, spec.toJobSpec(), DATA_SOURCES, RunRequest.Schedule.of(spec));
    }

    static SyncScheduleSpec parseSyncSchedule(String overlay) {
        return applyOverlay("schedule: '@hourly', template: {" + COPY + "}", overlay, SyncScheduleSpec.class);
    }

    static SyncJobSpec parseSyncJob(String overlay) {
        return applyOverlay(COPY, overlay, SyncJobSpec.class);
    }

    static DataSourceSpec parseDataSource(String overlay) {
        return applyOverlay(
                "instance: Metrics-A, region: cn-hangzhou, credentials: {secretRef: {name: keys}}",
                overlay,
                DataSourceSpec.class);
    }

    private static <T> T applyOverlay(String base, String overlay, Class<T> type) {
        try {
            return YAML.treeToValue(
                    YAML.readerForUpdating(YAML.readTree("{" + base + "}")).readTree("{" + overlay + "}"), type);
        } catch (JsonProcessingException e) {
            throw new UncheckedIOException(e);
        }
    }
}
