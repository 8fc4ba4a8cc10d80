package io.tablestoresync.api.resource;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.google.common.base.Splitter;
import io.fabric8.crd.generator.annotation.AdditionalPrinterColumn;
import io.fabric8.kubernetes.api.model.HasMetadata;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CrdManifestTest {
    /** Client-side apply stores the manifest in an annotation, which is limited to 256 KiB. */
    private static final int MAX_CRD_LENGTH = 128 * 1024;

    @ParameterizedTest
    @ValueSource(classes = {DataSource.class, SyncJob.class, SyncSchedule.class})
    void generatedFilesMatchTheJavaTypes(Class<? extends HasMetadata> kind, @TempDir Path tempDirectory)
            throws IOException {
        CrdManifest manifest = new CrdManifest(kind);
        String crd = manifest.generateYaml(tempDirectory);
        JsonNode schema = new YAMLMapper().readTree(crd).at("/spec/versions/0/schema/openAPIV3Schema");
        String name = kind.getSimpleName().toLowerCase(Locale.ROOT);

        assertUpToDate(manifest.getFileName(), crd);
        assertUpToDate(
                "src/main/resources/schemas/" + name + ".json",
                JsonSchema.generateSchema(kind.getSimpleName(), schema));
        assertUpToDate("../docs/reference/" + name + ".md", FieldReference.generatePage(kind.getSimpleName(), schema));
        assertThat(crd.length()).isLessThan(MAX_CRD_LENGTH);
        assertThat(Files.readString(Path.of("src/test/resources/manifest-cases.csv")))
                .as(
                        "Each CRD validation rule needs a case in manifest-cases.csv that shows that validate enforces it too")
                .satisfies(cases -> assertThat(schema.findValues("x-kubernetes-validations").stream()
                                .flatMap(rules -> rules.findValuesAsText("message").stream()))
                        .allMatch(message -> cases.lines()
                                .map(line -> Splitter.on('|').trimResults().splitToList(line))
                                .anyMatch(cells -> cells.size() == 4
                                        && !cells.get(2).isEmpty()
                                        && message.startsWith(cells.get(2)))));
    }

    @ParameterizedTest
    @ValueSource(classes = {DataSource.class, SyncJob.class, SyncSchedule.class})
    void showsReasonColumnWithoutWideOutput(Class<?> kind) {
        assertThat(kind.getAnnotationsByType(AdditionalPrinterColumn.class))
                .anyMatch(column -> column.jsonPath().equals(".status.reason") && column.priority() == 0);
    }

    private static void assertUpToDate(String file, String generated) throws IOException {
        Path committed = Path.of(file);
        if (Boolean.getBoolean("crds.update")) {
            Files.writeString(committed, generated);
        }
        assertThat(committed)
                .as("crds/%s is stale. Regenerate it with: %s", committed, CrdManifest.REGENERATE)
                .hasContent(generated);
    }
}
