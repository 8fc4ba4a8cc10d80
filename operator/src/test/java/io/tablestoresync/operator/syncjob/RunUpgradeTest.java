package io.tablestoresync.operator.syncjob;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.resource.SyncJob;
import io.tablestoresync.api.resource.SyncJobStatus;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.fixture.ReleasedResources;
import io.tablestoresync.operator.observe.OwnedJobs;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.Action;
import io.tablestoresync.operator.reconcile.ReconcilePlan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests that an upgrade from release 0.1.0 restarts no Job. */
class RunUpgradeTest {
    private static final Settings UPGRADED_SETTINGS = Fixtures.createSettings("worker:2", "worker: {logLevel: debug}");

    @Test
    void adoptsRunningJob() throws IOException {
        ReleasedResources released = ReleasedResources.load("running-syncjob");
        SyncJobStatus stored = released.getFirst(SyncJob.class).getStatus();

        ReconcilePlan<SyncJobStatus> plan = createPlan(released, released.getJobs(), UPGRADED_SETTINGS);

        assertThat(plan.actions()).isEmpty();
        assertThat(plan.statusBuilder().toStatus(1, List.of()))
                .extracting("jobName", "run", "rows", "progress")
                .containsExactly(stored.jobName(), stored.run(), stored.rows(), "42%");
    }

    @Test
    void preservesStatusOfFinishedSyncJob() throws IOException {
        ReleasedResources released = ReleasedResources.load("finished-syncjob");
        SyncJobStatus stored = released.getFirst(SyncJob.class).getStatus();

        ReconcilePlan<SyncJobStatus> plan = createPlan(released, released.getJobs(), UPGRADED_SETTINGS);

        assertThat(plan.actions()).isEmpty();
        assertThat(plan.statusBuilder().toStatus(1, stored.conditions())).isEqualTo(stored);
    }

    @ParameterizedTest
    @ValueSource(strings = {"running-syncjob", "finished-syncjob"})
    void computesReleasedSpecHash(String name) throws IOException {
        SyncJob syncJob = ReleasedResources.load(name).getFirst(SyncJob.class);

        assertThat(RunSpecs.computeSpecHash(syncJob.getSpec()))
                .isEqualTo(syncJob.getStatus().run().order().spec());
    }

    @Test
    void generatesReleasedJobAndConfigMap() throws IOException {
        ReleasedResources released = ReleasedResources.load("running-syncjob");

        List<Action> actions = createPlan(released, new OwnedJobs(List.of(), List.of()), Fixtures.SETTINGS)
                .actions();

        assertThat(actions).singleElement().isInstanceOfSatisfying(Action.CreateJob.class, action -> {
            released.assertContains(action.manifests().job());
            released.assertContains(action.manifests().request());
        });
    }

    private static ReconcilePlan<SyncJobStatus> createPlan(
            ReleasedResources released, OwnedJobs jobs, Settings settings) {
        return new RunPlanner(
                        released.getFirst(SyncJob.class),
                        released.getDataSources(),
                        Optional.empty(),
                        jobs,
                        released.getUpgradeTime())
                .createPlan(new SpecValidator(settings), settings);
    }
}
