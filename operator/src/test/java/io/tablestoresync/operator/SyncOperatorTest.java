package io.tablestoresync.operator;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.coordination.v1.Lease;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.DataSource;
import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncSchedule;
import io.tablestoresync.operator.fixture.FakePod;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.fixture.MockApiServer;
import io.tablestoresync.operator.fixture.Reports;
import io.tablestoresync.operator.fixture.StatusAssertions;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Tests the whole operator, driven by its watches. */
class SyncOperatorTest {
    private static final Duration TIMEOUT = Duration.ofMinutes(3);
    private static final String ELECTION = "leaderElection: {namespace: system, lease: operator}";

    @RegisterExtension
    final MockApiServer api = new MockApiServer();

    /** Retries like the real operator, because the mock server can drop a request to open a watch. */
    @BeforeEach
    void retryRequests() {
        api.getClient().getConfiguration().setRequestRetryBackoffLimit(3);
        api.getClient().getConfiguration().setRequestTimeout(30_000);
    }

    @Test
    void reconcilesOnDataSourceAndPodEventsAndServesMetrics() throws IOException {
        try (SyncOperator operator = startOperator("", "only")) {
            awaitLeadership(operator);
            SyncJob syncJob = api.create(Fixtures.createSyncJob("cpu", ""));
            awaitReason(syncJob, "DataSourceNotFound");

            SyncSchedule schedule = api.create(Fixtures.createSyncSchedule("cpu", ""));
            awaitReason(schedule, "DataSourceNotFound");

            DataSource from = api.create(Fixtures.createDataSource("from", ""));
            api.create(Fixtures.createDataSource("to", ""));
            finishJob(awaitReason(from, "Probing").jobName(), 0, Reports.CONNECTED);
            finishJob(awaitReason(syncJob, "Starting").jobName(), 1, Reports.COPIED);
            awaitReason(from, "Connected");
            awaitReason(syncJob, "Completed");

            awaitReason(schedule, "Scheduled");
            api.getClient().resource(api.listCronJobs().get(0)).delete();
            awaitWithTimeout().until(api::listCronJobs, cronJobs -> cronJobs.size() == 1);

            assertThat(fetchPath(operator, "/healthz")).isEqualTo("ok\n");
            assertThat(fetchPath(operator, "/readyz")).isEqualTo("ok\n");
            assertThat(fetchPath(operator, "/metrics"))
                    .contains("operator_sdk_reconciliations_success_total", "jvm_memory_used_bytes");
        }
    }

    @Test
    void reconcilesOnDependencyAndAnnotationEventsInWatchedNamespaces() throws IOException {
        SyncJob foreign = Fixtures.createSyncJob("foreign", "");
        foreign.getMetadata().setNamespace("elsewhere");
        api.create(foreign);
        api.create(Fixtures.createDataSource("from", ""));
        api.create(Fixtures.createDataSource("to", ""));
        SyncJob next = api.create(Fixtures.createSyncJob("next", "dependsOn: [load]"));
        SyncSchedule schedule = api.create(Fixtures.createSyncSchedule("hourly", "dependsOn: [load]"));
        try (SyncOperator operator = startOperator("watchNamespaces: [test, other]", "only")) {
            awaitLeadership(operator);
            awaitReason(next, "DependencyNotFound");
            awaitReason(schedule, "DependencyNotFound");

            SyncJob load = api.create(Fixtures.createSyncJob("load", ""));
            awaitReason(next, "WaitingForDependency");
            finishJob(awaitReason(load, "Starting").jobName(), 0, Reports.COPIED);
            awaitReason(next, "Starting");
            awaitReason(schedule, "Scheduled");

            api.annotate(schedule, "tablestoresync.io/run-now", "1");
            awaitWithTimeout().until(() -> api.listJobsOf("hourly").size() == 1);

            awaitWithTimeout().until(() -> fetchPath(operator, "/metrics").contains("name=\"load\""));
            api.getClient().resource(load).delete();
            awaitWithTimeout().until(() -> !fetchPath(operator, "/metrics").contains("\"load\""));
            assertThat(api.getClient().resource(foreign).get().getStatus().phase())
                    .isNull();
        }
    }

    @Test
    void transfersReleasedLeaseToReadyStandby() throws IOException {
        SyncJob syncJob = api.create(Fixtures.createSyncJob("cpu", ""));
        SyncOperator leader = startOperator(ELECTION, "first");
        awaitLeadership(leader);
        awaitReason(syncJob, "DataSourceNotFound");
        try (SyncOperator standby = startOperator(ELECTION, "second")) {
            try (leader) {
                assertThat(fetchPath(standby, "/readyz")).isEqualTo("ok\n");
                assertThat(fetchPath(standby, "/metrics"))
                        .contains("tablestore_sync_operator_leader 0")
                        .doesNotContain("cpu");
            }
            // The client releases a lease by setting its duration to one second.
            assertThat(getLease().get().getSpec())
                    .matches(spec -> spec.getLeaseDurationSeconds() == 1
                            || spec.getHolderIdentity().equals("second"));

            api.editSpec(syncJob, "skip: true");
            awaitReason(syncJob, "Skipped");
            awaitLeadership(standby);
        }
    }

    @Test
    void losesLeadershipWhenLeaseHolderChanges() throws IOException {
        try (SyncOperator leader = startOperator(ELECTION, "first")) {
            awaitLeadership(leader);

            getLease().patch(PatchContext.of(PatchType.JSON_MERGE), "{\"spec\": {\"holderIdentity\": \"second\"}}");

            assertThat(leader.getLeadershipLost()).succeedsWithin(TIMEOUT);
        }
        assertThat(getLease().get().getSpec().getHolderIdentity()).isEqualTo("second");
    }

    private SyncOperator startOperator(String settings, String identity) throws IOException {
        return new SyncOperator(
                api.getClient(),
                Fixtures.createSettings("worker:1", settings),
                new InetSocketAddress(InetAddress.getLoopbackAddress(), 0),
                identity);
    }

    /** Waits until all controllers have started. The mock server drops events that occur while it opens a watch. */
    private static void awaitLeadership(SyncOperator operator) {
        awaitWithTimeout().until(() -> {
            assertThat(operator.getLeadershipLost()).isNotCompletedExceptionally();
            return fetchPath(operator, "/metrics").contains("tablestore_sync_operator_leader 1");
        });
    }

    /** Ignores uncaught exceptions from the threads of an operator that an earlier test closed. */
    private static ConditionFactory awaitWithTimeout() {
        return await().atMost(TIMEOUT).dontCatchUncaughtExceptions();
    }

    private Resource<Lease> getLease() {
        return api.getClient().leases().inNamespace("system").withName("operator");
    }

    private ResourceStatus awaitReason(CustomResource<?, ? extends ResourceStatus> resource, String reason) {
        CustomResource<?, ? extends ResourceStatus> reached = awaitWithTimeout()
                .until(
                        () -> api.getClient().resource(resource).get(),
                        current -> reason.equals(current.getStatus().reason()));
        StatusAssertions.assertInvariants(reached);
        return reached.getStatus();
    }

    private void finishJob(String name, int serial, Report result) {
        Job job = api.getClient()
                .batch()
                .v1()
                .jobs()
                .inNamespace(Fixtures.NAMESPACE)
                .withName(name)
                .get();
        api.create(new FakePod(job, 0, serial, Clock.systemUTC())
                .exitWithReport(PodContract.EXIT_DONE, result)
                .getPod());
    }

    private static String fetchPath(SyncOperator operator, String path) throws IOException {
        try (InputStream body = URI.create("http://127.0.0.1:" + operator.getMonitoringPort() + path)
                .toURL()
                .openStream()) {
            return new String(body.readAllBytes(), UTF_8);
        }
    }
}
