package io.tablestoresync.bench.launch;

import com.fasterxml.jackson.databind.ObjectMapper;
import io.tablestoresync.bench.emulator.AccessKey;
import io.tablestoresync.bench.emulator.Dataset;
import io.tablestoresync.bench.emulator.Window;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.UUID;

/** The tablestore-sync manifests of a launch, with every optional setting at its default. */
public record Manifests(Launch launch) {
    private static final String API_VERSION = "tablestoresync.io/v1alpha1";
    private static final String SECRET = "bench-keys";
    private static final String SOURCE = "bench-source";
    private static final String TARGET = "bench-target";
    private static final List<Map<String, String>> RENAME_AND_CONSTANT =
            List.of(Map.of("name", "mean", "sourceField", "load"), Map.of("name", "site", "value", "east"));

    public static final List<String> DATA_SOURCES = List.of(SOURCE, TARGET);

    /** A file with the Secret and both DataSources. */
    public Path writeDataSources(AccessKey key) throws IOException {
        List<String> documents = new ArrayList<>();
        documents.add(formatDocument("v1", "Secret", SECRET, "stringData", buildSecretData(key)));
        for (var dataSource : buildDataSources().entrySet()) {
            documents.add(
                    formatDocument(API_VERSION, "DataSource", dataSource.getKey(), "spec", dataSource.getValue()));
        }
        return Files.writeString(launch.directory().resolve("datasources.yaml"), String.join("", documents));
    }

    public Path writeSyncJob() throws IOException {
        return Files.writeString(
                launch.directory().resolve("syncjob.yaml"),
                formatDocument(API_VERSION, "SyncJob", launch.jobName(), "spec", buildJobSpec()));
    }

    /** The file that the operator mounts in a pod. */
    Path writePodRequest() throws IOException {
        return launch.writeJson(
                "request.json",
                Map.of(
                        "namespace", "bench",
                        "name", launch.jobName(),
                        "uid", UUID.randomUUID().toString(),
                        "generation", 1,
                        "spec", buildJobSpec(),
                        "dataSources", buildDataSources()));
    }

    /** A directory of Secrets, as the kubelet mounts them. */
    Path writePodSecrets(AccessKey key) throws IOException {
        Path secrets = launch.directory().resolve("secrets-" + key.id());
        Path secret = Files.createDirectories(secrets.resolve(SECRET));
        for (var entry : buildSecretData(key).entrySet()) {
            Files.writeString(secret.resolve(entry.getKey()), entry.getValue());
        }
        return secrets;
    }

    private Map<String, Object> buildJobSpec() {
        Map<String, Object> source = new TreeMap<>(Map.of("dataSource", SOURCE));
        if (launch.scenario().dataset().tableCount() == 1) {
            source.put("table", launch.getTableName());
        } else {
            source.put("tables", Map.of("include", List.of(launch.getTableName() + "*")));
        }
        Map<String, Object> target = new TreeMap<>(Map.of("dataSource", TARGET));
        Map<String, Object> spec = new TreeMap<>(Map.of("source", source, "target", target));
        spec.put("verify", launch.scenario().isVerified());
        spec.put("workers", launch.scenario().workers());
        switch (launch.scenario().job()) {
            case PLAIN -> {}
            case MAPPED -> spec.put("fields", RENAME_AND_CONSTANT);
            case FILTERED -> source.put("filter", "fields.load >= 0.0");
            case MERGE -> target.put("writeMode", "Merge");
            case INSERT_ONLY -> target.put("writeMode", "InsertOnly");
            case REPLACE -> target.put("writeMode", "Replace");
        }
        if (launch.scenario().dataset().load() != null) {
            spec.put("mode", "Continuous");
        }
        launch.window().map(this::buildStreamSettings).ifPresent(spec::putAll);
        return spec;
    }

    private Map<String, Object> buildStreamSettings(Window window) {
        return launch.scenario().dataset().load() == null
                ? Map.of("mode", "Incremental", "window", window)
                : Map.of("initialCopy", false, "window", Map.of("from", window.from()));
    }

    private Map<String, Object> buildDataSources() {
        return Map.of(
                SOURCE, buildDataSource(Dataset.SOURCE_INSTANCE), TARGET, buildDataSource(Dataset.TARGET_INSTANCE));
    }

    private Map<String, Object> buildDataSource(String instance) {
        return Map.of(
                "instance", instance,
                "endpoint", launch.endpoint().toString(),
                "credentials", Map.of("secretRef", Map.of("name", SECRET)));
    }

    private static Map<String, String> buildSecretData(AccessKey key) {
        return Map.of("accessKeyId", key.id(), "accessKeySecret", key.secret());
    }

    /** The body is written as JSON, which is also YAML. */
    private static String formatDocument(String apiVersion, String kind, String name, String bodyKey, Object body)
            throws IOException {
        return """
                ---
                apiVersion: %s
                kind: %s
                metadata: {name: %s}
                %s: %s
                """.formatted(apiVersion, kind, name, bodyKey, new ObjectMapper().writeValueAsString(body));
    }
}
