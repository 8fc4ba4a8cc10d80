package io.tablestoresync.operator.datasource;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.DataSource;
import io.tablestoresync.api.resource.DataSourceStatus;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.TestControlLoop;
import io.tablestoresync.operator.policy.SpecValidator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProbeTest {
    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    private final TestControlLoop loop = new TestControlLoop(api);
    private DataSource dataSource;

    @Test
    void keepsSuccessAfterJobDeletion() {
        assertThat(applySpec("").reason()).isEqualTo("Probing");
        assertThat(loop.getJob()
                        .getSpec()
                        .getTemplate()
                        .getSpec()
                        .getContainers()
                        .get(0)
                        .getArgs())
                .containsExactly("pod", "probe");

        assertThat(finishProbe(Reports.CONNECTED))
                .extracting(DataSourceStatus::reason, DataSourceStatus::endpoint)
                .containsExactly("Connected", "https://from.invalid");

        api.getClient().resource(loop.getJob()).delete();
        loop.advanceClock(Duration.ofDays(1));
        assertThat(api.recordWrites(this::reconcile)).isEmpty();
        assertThat(loop.getRequeueAfter()).isEmpty();
    }

    @Test
    void retriesFailureWithExponentialBackoff() {
        applySpec("");
        List<Long> delaySeconds = new ArrayList<>();
        for (int i = 0; i < 8; i++) {
            String job = finishProbe(Reports.WRONG_KEY).jobName();
            assertThat(api.recordWrites(this::reconcile)).isEmpty();
            delaySeconds.add(loop.getRequeueAfter().orElseThrow().toSeconds());

            loop.advanceClock(loop.getRequeueAfter().orElseThrow());
            DataSourceStatus retrying = reconcile();
            assertThat(retrying.reason()).isEqualTo("AuthenticationFailed");
            assertThat(retrying.jobName()).isNotEqualTo(job);
        }

        assertThat(delaySeconds).containsExactly(10L, 20L, 40L, 80L, 160L, 320L, 600L, 600L);
        assertThat(finishProbe(Reports.CONNECTED).phase()).isEqualTo(Phase.SUCCEEDED);
        assertThat(api.listConfigMaps()).hasSize(1);
        assertThat(api.listEvents())
                .containsExactly("Normal Probing", "Warning AuthenticationFailed", "Normal Connected");
    }

    @Test
    void probesAfterAnyEditExceptDescription() {
        applySpec("");
        String job = finishProbe(Reports.WRONG_KEY).jobName();
        assertThat(editSpec("description: new").jobName()).isEqualTo(job);

        assertThat(editSpec("credentials: {secretRef: {name: other}}").reason()).isEqualTo("Probing");
        assertThat(loop.getJob().getMetadata().getName()).isNotEqualTo(job);
    }

    @Test
    void reportsPodStartError() {
        applySpec("");
        loop.startPod(0).setUnschedulable();

        assertThat(reconcile().reason()).isEqualTo("Unschedulable");
    }

    @Test
    void failsWhenPodExitsWithoutResult() {
        applySpec("");
        api.create(loop.startPod(0)
                .exitWithReport(PodContract.EXIT_UNREACHABLE, Reports.UNREACHABLE)
                .getPod());
        api.finishJob(loop.getJob(), "FailureTarget");

        assertThat(reconcile())
                .extracting(DataSourceStatus::phase, DataSourceStatus::message)
                .containsExactly(Phase.FAILED, Reports.UNREACHABLE.message());
    }

    @ParameterizedTest
    @CsvSource({"https://elsewhere.example, EndpointNotAllowed", "https://me:hunter2@from.invalid, InvalidSpec"})
    void doesNotProbeRejectedEndpoint(String endpoint, String reason) {
        DataSourceStatus rejected = applySpec("endpoint: '%s'".formatted(endpoint));
        assertThat(rejected.reason()).isEqualTo(reason);
        assertThat(rejected.toString()).doesNotContain("hunter2");
        assertThat(api.listJobs()).isEmpty();

        assertThat(editSpec("endpoint: 'https://from.invalid'").reason()).isEqualTo("Probing");
    }

    private DataSourceStatus applySpec(String spec) {
        dataSource = api.create(Fixtures.createDataSource("from", spec));
        return reconcile();
    }

    private DataSourceStatus editSpec(String spec) {
        api.editSpec(dataSource, spec);
        return reconcile();
    }

    private DataSourceStatus finishProbe(Report result) {
        loop.startPod(0)
                .exitWithReport(
                        result.phase() == Phase.FAILED ? PodContract.EXIT_FAILED : PodContract.EXIT_DONE, result);
        return reconcile();
    }

    private DataSourceStatus reconcile() {
        return loop.reconcile(
                dataSource,
                (resource, ownedJobs, now) -> new ProbePlanner(resource, ownedJobs, now)
                        .createPlan(new SpecValidator(Fixtures.SETTINGS), Fixtures.SETTINGS));
    }
}
