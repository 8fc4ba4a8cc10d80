package io.tablestoresync.operator;

import io.fabric8.kubernetes.client.KubernetesClient;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.tablestoresync.operator.metrics.ResourceMetrics;
import io.tablestoresync.operator.policy.Settings;
import java.io.IOException;
import java.net.InetSocketAddress;
import java.time.Clock;
import java.util.concurrent.CompletableFuture;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One operator replica. It serves health probes immediately, and reconciles while it is the leader. */
final class SyncOperator implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(SyncOperator.class);

    private final Controllers controllers;
    private final MonitoringServer monitoring;
    private final LeaderElector leaderElector;
    private final CompletableFuture<?> leadershipLost;

    SyncOperator(KubernetesClient client, Settings settings, InetSocketAddress monitoringAddress, String identity)
            throws IOException {
        PrometheusMeterRegistry metrics = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
        controllers = new Controllers(client, settings, metrics);
        new JvmMemoryMetrics().bindTo(metrics);
        Gauge.builder("tablestore_sync.operator.leader", controllers, source -> source.isStarted() ? 1 : 0)
                .description("1 if this replica is the leader.")
                .register(metrics);
        new ResourceMetrics(metrics.getPrometheusRegistry(), controllers::streamResources)
                .registerAll(Clock.systemUTC());
        monitoring = new MonitoringServer(monitoringAddress, () -> !controllers.isAnyWatchDown(), metrics);
        leaderElector = settings.leaderElection() == null
                ? LeaderElector.createUncontested()
                : LeaderElector.startElection(client, settings.leaderElection(), identity);
        // Start on a separate thread, because the elector's thread must keep renewing the lease.
        leadershipLost = leaderElector
                .acquired()
                .thenRunAsync(() -> startControllers(settings), task -> new Thread(task, "start").start())
                .thenCompose(started -> leaderElector.lost());
    }

    /** Completes when the lease is lost, fails if the watches cannot start, and is cancelled by {@link #close}. */
    CompletableFuture<?> getLeadershipLost() {
        return leadershipLost;
    }

    int getMonitoringPort() {
        return monitoring.getPort();
    }

    /** Stops the controllers before releasing the lease, so that two leaders never overlap. */
    @Override
    public void close() {
        leadershipLost.cancel(false);
        controllers.close();
        leaderElector.close();
        monitoring.close();
    }

    private void startControllers(Settings settings) {
        controllers.start();
        Object scope = settings.watchNamespaces().isEmpty() ? "all namespaces" : settings.watchNamespaces();
        LOG.info("Watching {}, with worker image {}", scope, settings.worker().image());
    }
}
