package io.tablestoresync.worker.app.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.CsvSource;

class ValidationTest {
    private static final String MINIMAL_SPEC = "source: {dataSource: a, table: cpu}, target: {dataSource: b}";
    private static final String JOB = """
            apiVersion: tablestoresync.io/v1alpha1
            kind: SyncJob
            metadata:
              name: cpu
            spec:
              source:
                dataSource: a
                table: cpu
              target:
                dataSource: b
              fields:
                - name: load
                - name: zone
                  value: north
            """;

    @Test
    void rejectsAReadOnlyTarget() {
        String dataSource = """
        ---
        apiVersion: tablestoresync.io/v1alpha1
        kind: DataSource
        metadata: {name: %s}
        spec: {instance: prod, endpoint: 'http://127.0.0.1:1', credentials: {secretRef: {name: keys}}, readOnly: %s}
        """;

        assertThat(getErrors(JOB + dataSource.formatted("a", true) + dataSource.formatted("b", false)))
                .isEmpty();
        assertThat(getErrors(JOB + dataSource.formatted("a", false) + dataSource.formatted("b", true)))
                .singleElement()
                .asString()
                .contains("DataSource b has readOnly: true");
    }

    /** SchemaIT applies the same cases to a cluster. */
    @ParameterizedTest
    @CsvFileSource(files = "../crds/src/test/resources/manifest-cases.csv", delimiter = '|', quoteCharacter = '`')
    void agreesWithTheApiServer(String kind, String spec, String apiServerError, String expectedError) {
        List<String> errors =
                getErrors("{apiVersion: tablestoresync.io/v1alpha1, kind: %s, metadata: {name: case}, spec: {%s}}"
                        .formatted(kind, spec.replace("COPY", MINIMAL_SPEC)));

        if (apiServerError == null) {
            assertThat(errors).isEmpty();
        } else {
            assertThat(errors).singleElement().asString().contains(expectedError);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            value: north   | valeu: north     | :14: SyncJob cpu: spec.fields[1].valeu: unknown field; did you mean value?
            value: north   | colour:          | :14: SyncJob cpu: spec.fields[1].colour: unknown field; valid fields are expression, name,
            value: north   | value: 007       | :14: SyncJob cpu: spec.fields[1].value: would be read as the number 7; put it in quotes
            value: north   | value: 1.0       | would be read as the number 1;
            value: north   | value: 2026_01   | would be read as the number 202601;
            table: cpu     | workers: 2       | :8: SyncJob cpu: spec.source.workers: unknown field; does it belong under spec?
            table: cpu     | table: ${day}    | :8: SyncJob cpu: spec.source.table: ${day} is unknown
            name: cpu      | name: My_Job     | :4: SyncJob My_Job: metadata.name: takes lower case letters
            name: cpu      | {name: a, lables: {}} | :4: SyncJob a: metadata.lables: unknown field; did you mean labels?
            sync.io/v1alpha1 | snyc.io/v1alpha1 | :1: SyncJob cpu: apiVersion: must be tablestoresync.io/v1alpha1
            sync.io/v1alpha1 | .aliyun.com/v1   | :1: SyncJob cpu: apiVersion: must be tablestoresync.io/v1alpha1
            """)
    void reportsLineFieldAndSuggestion(String original, String replacement, String message) {
        assertThat(getErrors(JOB.replace(original, replacement)))
                .singleElement()
                .asString()
                .contains(message);
    }

    @Test
    void appliesOperatorValidationRules() {
        assertThat(getErrors(JOB + "  pod: {resources: {limits: {memory: 1GB}}}"))
                .singleElement()
                .asString()
                .contains(":15: SyncJob cpu: spec.pod.resources.limits.memory: '1GB' is not a quantity");
    }

    @Test
    void validatesSecretWithoutPrintingValues() {
        assertThat(getErrors("{apiVersion: v1, kind: Secret, metadata: {name: k}, stringdata: {}, data: {key: 4711}}"))
                .containsExactly(
                        "standard input:1: Secret k: stringdata: unknown field; did you mean stringData?",
                        "standard input:1: Secret k: data.key: must be a string; put it in quotes");
    }

    @Test
    void reportsTooManyFieldsAsOneError() {
        assertThat(getErrors(JOB + "    - {nome: x}\n".repeat(2000)))
                .singleElement()
                .asString()
                .endsWith("spec.fields: must have at most 1100 items");
    }

    static List<String> getErrors(String manifests) {
        return ValidationResult.of(List.of("-"), new ByteArrayInputStream(manifests.getBytes(UTF_8)))
                .errors();
    }
}
