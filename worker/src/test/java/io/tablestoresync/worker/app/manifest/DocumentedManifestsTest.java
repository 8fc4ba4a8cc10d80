package io.tablestoresync.worker.app.manifest;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.Named;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * Validates the manifests under config/ and the manual's yaml blocks. A block without a kind is a spec fragment, and is
 * merged into a minimal spec. Other YAML belongs in a yml block.
 */
class DocumentedManifestsTest {
    private static final Pattern BLOCK = Pattern.compile("(?ms)^ *```yaml\n(.*?)^ *```");
    private static final Pattern ANY_KIND = Pattern.compile("(?m)^ *kind: ");
    private static final Pattern CUSTOM_KIND =
            Pattern.compile("(?m)^ *kind: (DataSource|SyncJob|SyncSchedule)\\b|tablestoresync.io/v1alpha1\nkind");
    private static final String MINIMAL_SPEC = "{source: {dataSource: a, table: cpu}, target: {dataSource: b}}";
    private static final YAMLMapper YAML = new YAMLMapper();

    @ParameterizedTest
    @MethodSource
    void isValid(String manifests) {
        assertThat(ValidationTest.getErrors(manifests)).as(manifests).isEmpty();
    }

    static List<Named<String>> isValid() throws IOException {
        List<Named<String>> found = new ArrayList<>();
        for (Path file : listFiles("README.md", "docs", "config")) {
            String text = Files.readString(file);
            List<String> blocks = file.toString().endsWith(".yaml")
                    ? List.of(text)
                    : BLOCK.matcher(text)
                            .results()
                            .map(block -> block.group(1).stripTrailing().stripIndent())
                            .toList();
            for (String block : blocks) {
                if (CUSTOM_KIND.matcher(block).find()) {
                    found.add(Named.of(file.toString(), block));
                } else if (file.toString().endsWith(".md")
                        && !ANY_KIND.matcher(block).find()) {
                    found.add(Named.of(file.toString(), completeFragment(YAML.readTree(block))));
                }
            }
        }
        return found;
    }

    private static String completeFragment(JsonNode block) throws IOException {
        JsonNode fragment = block.has("spec") ? block.get("spec") : block;
        String first = fragment.isObject() ? fragment.fieldNames().next() : "";
        String kind = "SyncJob";
        String minimal = MINIMAL_SPEC;
        if (Set.of("instance", "region", "network", "endpoint", "caBundle", "credentials")
                .contains(first)) {
            kind = "DataSource";
            minimal = "{instance: metrics, region: cn-hangzhou%s}"
                    .formatted(fragment.has("credentials") ? "" : ", credentials: {secretRef: {name: keys}}");
        } else if (Set.of("schedule", "startAt", "template").contains(first)) {
            kind = "SyncSchedule";
            minimal = "{schedule: '@daily', template: %s}".formatted(MINIMAL_SPEC);
        }
        boolean manyTables = fragment.path("template").path("source").has("tables")
                || fragment.path("source").has("tables");
        JsonNode spec = YAML.readerForUpdating(
                        YAML.readTree(manyTables ? minimal.replace(", table: cpu", "") : minimal))
                .readTree(fragment.toString());
        return "{apiVersion: tablestoresync.io/v1alpha1, kind: %s, metadata: {name: fragment}, spec: %s}"
                .formatted(kind, spec);
    }

    private static List<Path> listFiles(String... roots) throws IOException {
        List<Path> found = new ArrayList<>();
        for (String root : roots) {
            try (Stream<Path> files = Files.walk(Path.of("..", root))) {
                files.filter(file -> file.toString().matches(".*\\.(md|yaml)"))
                        .sorted()
                        .forEach(found::add);
            }
        }
        return found;
    }
}
