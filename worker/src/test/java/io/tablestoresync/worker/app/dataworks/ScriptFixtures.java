package io.tablestoresync.worker.app.dataworks;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.worker.app.manifest.InputFile;
import io.tablestoresync.worker.app.manifest.ManifestFiles;
import io.tablestoresync.worker.app.manifest.Manifests;
import java.io.InputStream;
import java.util.Map;

/** Scripts for tests, written as YAML for brevity. */
final class ScriptFixtures {
    static final String SECRET = "s3cr3t-value";
    static final String POINT = "{name: _m_name}, {name: _data_source}, {name: _tags}, {name: _time}";
    static final Importer.Options NO_OPTIONS = new Importer.Options(null, null, null, Map.of(), false);
    static final Importer.Options ALLOW_ROW_DELETES = new Importer.Options(null, null, null, Map.of(), true);
    static final Map<String, String> HOURLY_WINDOW = Map.of(
            "startTime", "$[yyyymmddhh24-2/24]$[miss-10/24/60]", "endTime", "$[yyyymmddhh24-1/24]$[miss-10/24/60]");

    private static final YAMLMapper YAML = new YAMLMapper();

    private ScriptFixtures() {}

    /** A DataX job from source/cpu to target/copy, with these members in its reader's and writer's parameters. */
    static InputFile createDataXJob(String readerName, String reader, String writer, String setting) {
        String keys =
                "endpoint: 'http://127.0.0.1:1', accessId: key-0, accessKey: %s, newVersion: 'true'".formatted(SECRET);
        String table = readerName.contains("stream") ? "dataTable" : "table";
        return new InputFile(
                "job.json",
                parseYaml("""
                        job:
                          setting: {%s}
                          content:
                          - reader: {name: %s, parameter: {%s, instanceName: source, %s: cpu, %s}}
                            writer: {name: otswriter, parameter: {%s, instanceName: target, table: copy, %s}}
                        """.formatted(setting, readerName, keys, table, reader, keys, writer))
                        .toPrettyString());
    }

    static InputFile readFixture(String name) {
        return InputFile.read("src/test/resources/dataworks/" + name, InputStream.nullInputStream());
    }

    static InputFile replaceText(InputFile script, String text, String replacement) {
        return new InputFile(script.name(), script.text().replace(text, replacement));
    }

    static RunRequest parseRequest(String manifests) {
        return new Manifests(ManifestFiles.parse(new InputFile("imported.yaml", manifests))).resolveRequest(null);
    }

    /** Points the DataSource skeletons of a DataWorks script at the emulator's two instances. */
    static RunRequest parseRequestForEndpoint(String manifests, String endpoint) {
        return parseRequest(manifests
                .replaceFirst("your-instance", "source")
                .replaceFirst("your-instance", "target")
                .replaceAll("https://[-a-z]+\\.invalid", endpoint));
    }

    /** Returns the comments joined into one line. */
    static String extractComments(String manifests) {
        return String.join(
                "",
                manifests
                        .lines()
                        .map(String::strip)
                        .filter(line -> line.startsWith("#"))
                        .map(line -> line.substring(1))
                        .toList());
    }

    static JsonNode parseYaml(String yaml) {
        try {
            return YAML.readTree(yaml);
        } catch (JsonProcessingException e) {
            throw new IllegalArgumentException(e);
        }
    }
}
