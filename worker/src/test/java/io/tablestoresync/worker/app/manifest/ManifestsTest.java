package io.tablestoresync.worker.app.manifest;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablestoresync.worker.engine.state.Json;
import io.tablestoresync.worker.tablestore.client.SecretProvider;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.Charset;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ManifestsTest {
    private static final String VALID_MANIFESTS = """
            apiVersion: v1
            kind: Secret
            metadata: {name: keys}
            data: {accessKeyId: aWQ=}
            stringData:
              accessKeySecret: hunter2
            ---
            apiVersion: tablestoresync.io/v1alpha1
            kind: DataSource
            metadata: {name: here}
            spec: {instance: metrics, endpoint: "http://127.0.0.1:1", credentials: {secretRef: {name: keys}}}
            ---
            apiVersion: tablestoresync.io/v1alpha1
            kind: SyncJob
            metadata: {name: cpu}
            spec:
              source: {dataSource: here, table: cpu, timeRange: {from: 20260101}}
              target: {dataSource: here, table: copy}
              timeZone: UTC
            """;

    @TempDir
    Path directory;

    @Test
    void findsTheJobItsDataSourcesAndTheirSecrets() {
        Manifests.Job job = resolveJob(VALID_MANIFESTS.getBytes(UTF_8));

        assertThat(job.request().spec().source().timeRange().from()).isEqualTo("20260101");
        assertThat(job.request().dataSources().get("here").instance()).isEqualTo("metrics");
        assertThat(job.secrets().read("keys", "accessKeyId")).contains("id");
        assertThat(job.secrets().read("keys", "accessKeySecret")).contains("hunter2");
    }

    @ParameterizedTest
    @ValueSource(strings = {"UTF-8", "UTF-16LE", "UTF-16BE"})
    void acceptsByteOrderMarkAndCrlf(String charset) {
        byte[] saved = ("\uFEFF---\n# comment\n---\n" + VALID_MANIFESTS + "---\n")
                .replace("\n", "\r\n")
                .getBytes(Charset.forName(charset));

        assertThat(resolveJob(saved).request())
                .isEqualTo(resolveJob(VALID_MANIFESTS.getBytes(UTF_8)).request());
    }

    @Test
    void usesEnvironmentOnlyForMissingSecret() {
        Map<String, String> environment = Map.of(
                "TABLESTORE_ACCESS_KEY_ID",
                "from-env",
                "TABLESTORE_ACCESS_KEY_SECRET",
                "s",
                "TABLESTORE_SESSION_TOKEN",
                "t");
        String renamed =
                VALID_MANIFESTS.replace("secretRef: {name: keys}", "secretRef: {name: other, accessKeyIdKey: id}");

        SecretProvider missing =
                parseManifests(renamed).resolveJob(null, environment).secrets();
        SecretProvider given =
                parseManifests(VALID_MANIFESTS).resolveJob(null, environment).secrets();

        assertThat(missing.read("other", "id")).contains("from-env");
        assertThat(missing.read("other", "securityToken")).contains("t");
        assertThat(given.read("keys", "accessKeyId")).contains("id");
        assertThat(given.read("keys", "securityToken")).isEmpty();
    }

    @Test
    void readsKubectlGetOutput() {
        String printed = """
                apiVersion: v1
                items:
                - apiVersion: tablestoresync.io/v1alpha1
                  kind: DataSource
                  metadata: {name: here, namespace: default}
                  spec: {instance: metrics, endpoint: "http://127.0.0.1:1", credentials: {secretRef: {name: keys}}}
                - apiVersion: cdi.kubevirt.io/v1beta1
                  kind: DataSource
                  metadata: {name: here}
                - apiVersion: tablestoresync.io/v1alpha1
                  kind: SyncJob
                  metadata:
                    annotations:
                      kubectl.kubernetes.io/last-applied-configuration: |
                        {"kind":"SyncJob"}
                    creationTimestamp: "2026-01-01T00:00:00Z"
                    generation: 2
                    managedFields:
                    - {manager: kubectl, fieldsV1: {f:spec: {.: {}}}}
                    name: cpu
                    namespace: default
                    resourceVersion: "812"
                    uid: 0b0f6a2e-3c1d-4c57-9d43-5f1f6f1b2a11
                  spec:
                    source: {dataSource: here, table: cpu, timeRange: {from: 20260101}}
                    target: {dataSource: here, table: copy}
                    timeZone: UTC
                  status: {phase: Succeeded, observedGeneration: 2}
                kind: List
                metadata: {resourceVersion: ""}
                """;

        assertThat(parseManifests(printed).resolveRequest(null))
                .isEqualTo(parseManifests(VALID_MANIFESTS).resolveRequest(null));
        assertThatThrownBy(() -> parseManifests(printed.replace("UTC", "Mars")).resolveRequest(null))
                .hasMessageStartingWith("file:27: SyncJob cpu: spec.timeZone: ");
    }

    @Test
    void acceptsTabsBetweenTokensAndKeepsTabsInValues() {
        String tabbed =
                VALID_MANIFESTS.replace("timeZone: UTC", "description😀:\t\"a\tb\"\t# aligned\n  timeZone:\t\tUTC\t");

        JsonNode spec = ManifestFiles.parse(new InputFile("file", tabbed))
                .get(2)
                .content()
                .get("spec");

        assertThat(spec.get("description😀").asText()).isEqualTo("a\tb");
        assertThat(spec.get("timeZone").asText()).isEqualTo("UTC");
        assertThatThrownBy(() -> parseManifests(tabbed.replace("  timeZone", "\ttimeZone")))
                .hasMessageContainingAll("file:20: ", "TAB");
    }

    @Test
    void rejectsConflictingDefinitionsUnlessOrdered() throws IOException {
        Path older = Files.writeString(directory.resolve("old.yaml"), VALID_MANIFESTS);
        Path newer = Files.writeString(
                directory.resolve("new.yaml"), VALID_MANIFESTS.replace("table: copy", "table: other"));

        assertThatThrownBy(() -> readManifests(directory))
                .hasMessageContainingAll("old.yaml:15: SyncJob cpu", "new.yaml:13")
                .hasMessageNotContaining("DataSource");
        assertThat(readManifests(older, newer)
                        .resolveRequest(null)
                        .spec()
                        .target()
                        .table())
                .isEqualTo("other");
    }

    @Test
    void selectsJobByKindOrNamespace() {
        Manifests manifests = parseManifests(
                VALID_MANIFESTS + """
                ---
                apiVersion: tablestoresync.io/v1alpha1
                kind: SyncSchedule
                metadata: {name: cpu}
                spec:
                  schedule: "@hourly"
                  template: {source: {dataSource: here, table: cpu}, target: {dataSource: here, table: copy}}
                ---
                """ + VALID_MANIFESTS.replace("metadata: {", "metadata: {namespace: prod, "));

        assertThat(manifests.resolveRequest("syncschedule/cpu").schedule()).isNotNull();
        assertThat(manifests.resolveRequest("prod/cpu").namespace()).isEqualTo("prod");
        assertThatThrownBy(() -> manifests.resolveRequest("cpu")).hasMessageContaining("KIND/NAME or NAMESPACE/NAME");
        assertThatThrownBy(() -> manifests.resolveRequest(null)).hasMessageContaining("select one with --name");
    }

    @Test
    void expandsAliases() {
        String aliased =
                VALID_MANIFESTS.replace("table: cpu", "table: &table cpu").replace("table: copy", "table: *table");

        assertThat(resolveJob(aliased.getBytes(UTF_8)).request().spec().target().table())
                .isEqualTo("cpu");
    }

    @Test
    void explicitFieldsOverrideMergeKey() {
        String merged =
                VALID_MANIFESTS.replace("target: {dataSource: here,", "target: {<<: {dataSource: here, table: other},");

        assertThat(parseManifests(merged).resolveRequest(null))
                .isEqualTo(parseManifests(VALID_MANIFESTS).resolveRequest(null));
    }

    @Test
    void readsDirectoryWithJsonLists() throws IOException {
        List<ManifestDocument> documents =
                ManifestFiles.read(List.of("-"), new ByteArrayInputStream(VALID_MANIFESTS.getBytes(UTF_8)));
        String list = Json.write(Map.of(
                "kind",
                "List",
                "items",
                documents.stream().map(ManifestDocument::content).toList()));
        Files.writeString(directory.resolve("all.JSON"), list.replace(",", ",\n\t"));
        Files.writeString(directory.resolve("notes.txt"), "not: [a manifest");

        assertThat(new Manifests(ManifestFiles.read(List.of(directory.toString()), InputStream.nullInputStream()))
                        .resolveRequest(null))
                .isEqualTo(resolveJob(VALID_MANIFESTS.getBytes(UTF_8)).request());
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            timeZone: UTC            | timezone: UTC            | :19: SyncJob cpu: spec.timezone: unknown field; did you mean timeZone?
            timeZone: UTC            | mode: full               | did you mean Full?
            timeZone: UTC            | workers: 1.5             | spec.workers: must be an integer
            timeZone: UTC            | workers: 2               | has no offset; set spec.timeZone
            timeZone: UTC            | target: {}               | :19: Duplicate field 'target'
            '  timeZone: UTC'        | verify: true             | verify: unknown field; does it belong under spec?
            metadata: {name: here}   | metadata: {name: there}  | :17: SyncJob cpu: spec.source.dataSource: the manifests contain no DataSource here
            metadata: {name: keys}   | metadata: {name: other}  | contain no Secret keys in namespace default; add its file with another -f, or set TABLESTORE_ACCESS_KEY_ID
            metadata: {name: keys}   | metadata: {name: key}    | no Secret keys in namespace default; did you mean key in
            metadata: {name: keys}   | metadata: {name: Other}  | :3: Secret Other: metadata.name: takes lower case
            metadata: {name: keys}   | metadata: {}             | :3: Secret: metadata.name: is required
            metadata: {name: here}   | metadata: {nom: here}    | :10: DataSource: metadata.name: is required
            metadata: {name: here}   | metadata: {name: here, namespace: prod} | no DataSource here in namespace default; the DataSource at standard input:8 is in namespace prod
            timeZone: UTC            | 'timeZone:\u00a0UTC'     | line 19 has a no-break space
            timeZone: UTC            | 'pod: &pod {<<: *pod}'   | :19: with its aliases expanded, the file exceeds the limit
            timeZone: UTC            | 'timeZone: {{ .zone }}'  | :19: a key must be a scalar; is this an unrendered template
            accessKeyId: aWQ=        | accessKeyId: hunter2!    | :4: Secret keys: data.accessKeyId: is not Base64
            accessKeySecret: hunter2 | accessKeySecret: hunter2: x | :6: invalid YAML
            http://127               | http://me:hunter2@127    | spec.endpoint: must be
            kind: SyncJob            | kind: Syncjob            | :14: Syncjob cpu: kind: is unknown; did you mean SyncJob?
            kind: Secret             | kind: SECRET             | :2: SECRET keys: kind: is unknown; did you mean Secret?
            """)
    void reportsErrorWithoutSecretValue(String original, String replacement, String message) {
        assertThatThrownBy(() -> resolveJob(
                        VALID_MANIFESTS.replace(original, replacement).getBytes(UTF_8)))
                .isInstanceOf(ManifestException.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void rejectsOversizedFileAndUnboundedAliases() {
        StringBuilder aliasBomb = new StringBuilder("kind: X\na0: &a0 [x, x]\n");
        IntStream.range(1, 24).forEach(i -> aliasBomb.append("a%d: &a%d [*a%d, *a%d]\n".formatted(i, i, i - 1, i - 1)));

        assertThatThrownBy(() -> resolveJob(new byte[4 << 20])).hasMessageContaining("limit of 3 MiB");
        assertThatThrownBy(() -> parseManifests("[" + "x,".repeat(200_100)))
                .hasMessageContaining("200000 keys and values");
        assertThatThrownBy(() -> parseManifests("[".repeat(100_000))).hasMessageContaining("Depth exceeded max 50");
        assertThatThrownBy(() -> resolveJob(aliasBomb.toString().getBytes(UTF_8)))
                .isInstanceOf(ManifestException.class)
                .hasMessageContaining("aliases expanded");
    }

    private static Manifests readManifests(Path... paths) {
        return new Manifests(
                ManifestFiles.read(Stream.of(paths).map(Path::toString).toList(), InputStream.nullInputStream()));
    }

    private static Manifests parseManifests(String text) {
        return new Manifests(ManifestFiles.parse(new InputFile("file", text)));
    }

    private static Manifests.Job resolveJob(byte[] file) {
        return new Manifests(ManifestFiles.read(List.of("-"), new ByteArrayInputStream(file)))
                .resolveJob(null, Map.of());
    }
}
