package io.tablestoresync.e2e;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CronSchedule;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvFileSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Schema validation by the API server. Every apply is a dry run, so no endpoint is called. */
class SchemaIT {
    private static final String COPY = "source: {dataSource: a, table: cpu}, target: {dataSource: b}";

    private final Kubectl kubectl = new Kubectl("default");

    /** The CLI's {@code validate} is tested with the same cases. */
    @ParameterizedTest
    @CsvFileSource(files = "../crds/src/test/resources/manifest-cases.csv", delimiter = '|', quoteCharacter = '`')
    void validatesSharedManifestCases(String kind, String spec, String expectedError) {
        CommandLine.Result result = dryRun(TestNamespace.formatManifest(kind, "case", spec.replace("COPY", COPY)));

        assertThat(result.exitCode() == 0).as("%s", result).isEqualTo(expectedError == null);
        if (expectedError != null) {
            assertThat(result.stderr()).contains(expectedError);
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "@midnight",
                "@annually",
                "7/25 * * * ?",
                "0 8,,9 * MAR-may Tue/2",
                " 0  0 30 2 * ",
                "@reboot",
                "@Daily",
                "0 0 * * 7",
                "0 0 L * *",
                "0 0 * * fri-mon",
                "*/0 * * * *",
                "0 0 0 * * *",
                "CRON_TZ=UTC 0 * * * *"
            })
    void acceptsSameCronExpressionsAsKubernetes(String expression) {
        CommandLine.Result cronJob = kubectl.tryRun(
                "", "create", "cronjob", "line", "--image=none", "--schedule=" + expression, "--dry-run=server");

        Throwable parseError = catchThrowable(() -> CronSchedule.of(new RunRequest.Schedule(expression, null), null));

        assertThat(parseError == null)
                .as("CronSchedule: %s; Kubernetes: %s", parseError, cronJob)
                .isEqualTo(cronJob.exitCode() == 0);
    }

    @Test
    void defaultsObservedGenerationOfNewResource() {
        assertThat(dryRun(TestNamespace.formatManifest("SyncJob", "good", COPY)).stdout())
                .contains("observedGeneration: -1");
    }

    @Test
    void acceptsCrdsAndAllSamples() {
        assertThat(kubectl.run(
                        "apply",
                        "--dry-run=server",
                        "--filename=../crds",
                        "--filename=../config/samples",
                        "--filename=../config/samples/cloud"))
                .contains(
                        "syncjobs.tablestoresync.io",
                        "datasources.tablestoresync.io",
                        "/cpu ",
                        "/cpu-january ",
                        "/cpu-hourly ",
                        "/cpu-migration ");
    }

    private CommandLine.Result dryRun(String manifest) {
        return kubectl.tryRun(manifest, "create", "--dry-run=server", "--output=yaml", "--filename=-");
    }
}
