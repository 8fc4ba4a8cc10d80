package io.tablestoresync.operator;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderCallbacks;
import io.fabric8.kubernetes.client.extended.leaderelection.LeaderElectionConfigBuilder;
import io.fabric8.kubernetes.client.extended.leaderelection.resourcelock.LeaseLock;
import io.tablestoresync.operator.policy.Settings;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Leader election for one replica. It uses the client's elector because the SDK's never releases the lease, which would
 * leave every upgrade without a leader until the lease expires.
 *
 * @param acquired completes when this replica acquires the lease
 * @param lost completes when it loses the lease
 */
record LeaderElector(CompletableFuture<?> acquired, CompletableFuture<?> lost) implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderElector.class);

    static LeaderElector createUncontested() {
        return new LeaderElector(CompletableFuture.completedFuture(true), new CompletableFuture<>());
    }

    static LeaderElector startElection(KubernetesClient client, Settings.LeaderElection election, String identity) {
        CompletableFuture<Boolean> acquired = new CompletableFuture<>();
        var callbacks = new LeaderCallbacks(() -> acquired.complete(true), () -> {}, LeaderElector::logLeader);
        var config = new LeaderElectionConfigBuilder()
                .withName(election.lease())
                .withLock(new LeaseLock(election.namespace(), election.lease(), identity))
                .withLeaseDuration(Duration.ofSeconds(15))
                .withRenewDeadline(Duration.ofSeconds(10))
                .withRetryPeriod(Duration.ofSeconds(2))
                .withReleaseOnCancel(true)
                .withLeaderCallbacks(callbacks)
                .build();
        return new LeaderElector(
                acquired, client.leaderElector().withConfig(config).build().start());
    }

    /** Releases the lease, if it is held. */
    @Override
    public void close() {
        lost.cancel(true);
    }

    private static void logLeader(@Nullable String leader) {
        if (!Strings.isNullOrEmpty(leader)) {
            LOG.info("The leader is {}", leader);
        }
    }
}
