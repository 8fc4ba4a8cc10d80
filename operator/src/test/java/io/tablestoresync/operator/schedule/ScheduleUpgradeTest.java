package io.tablestoresync.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.tablestoresync.api.resource.SyncSchedule;
import io.tablestoresync.api.resource.SyncScheduleStatus;
import io.tablestoresync.operator.fixture.Fixtures;
import io.tablestoresync.operator.fixture.ReleasedResources;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.Action;
import io.tablestoresync.operator.reconcile.ReconcilePlan;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** Tests that an upgrade from release 0.1.0 replaces no CronJob and deletes none of its Jobs. */
class ScheduleUpgradeTest {
    private ReleasedResources released;

    @BeforeEach
    void loadResources() throws IOException {
        released = ReleasedResources.load("schedule");
    }

    @Test
    void adoptsCronJobAndRunHistory() {
        SyncScheduleStatus stored = released.getFirst(SyncSchedule.class).getStatus();

        ReconcilePlan<SyncScheduleStatus> plan = createPlan(
                Optional.of(released.getFirst(CronJob.class)),
                Fixtures.createSettings("worker:1", "worker: {logLevel: info}"));

        assertThat(plan.actions()).isEmpty();
        assertThat(plan.statusBuilder().toStatus(1, List.of()))
                .extracting("copy", "syncedThrough", "requests", "lastResult", "jobName")
                .containsExactly(
                        stored.copy(), stored.syncedThrough(), stored.requests(), stored.lastResult(), "nightly-2");
    }

    @Test
    void generatesReleasedCronJobAndConfigMap() {
        assertThat(createPlan(Optional.empty(), Fixtures.SETTINGS).actions())
                .singleElement()
                .isInstanceOfSatisfying(Action.ApplyCronJob.class, action -> {
                    released.assertContains(action.manifests().cronJob());
                    released.assertContains(action.manifests().request());
                });
    }

    @Test
    void updatesOnlyCronJobForNewImageAndLogLevel() {
        Settings settings = Fixtures.createSettings("worker:2", "worker: {logLevel: debug}");

        assertThat(createPlan(Optional.of(released.getFirst(CronJob.class)), settings)
                        .actions())
                .singleElement()
                .isInstanceOf(Action.ApplyCronJob.class);
    }

    private ReconcilePlan<SyncScheduleStatus> createPlan(Optional<CronJob> cronJob, Settings settings) {
        return new SchedulePlanner(
                        released.getFirst(SyncSchedule.class),
                        released.getDataSources(),
                        Optional.empty(),
                        cronJob,
                        released.getJobs(),
                        released.getUpgradeTime())
                .createPlan(new SpecValidator(settings), settings);
    }
}
