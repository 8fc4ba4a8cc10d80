package io.tablestoresync.operator;

import com.google.common.base.Ticker;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.javaoperatorsdk.operator.Operator;
import io.javaoperatorsdk.operator.api.reconciler.Reconciler;
import io.javaoperatorsdk.operator.monitoring.micrometer.MicrometerMetrics;
import io.javaoperatorsdk.operator.processing.Controller;
import io.javaoperatorsdk.operator.processing.retry.GenericRetry;
import io.micrometer.core.instrument.MeterRegistry;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.operator.datasource.DataSourceReconciler;
import io.tablestoresync.operator.observe.CachedWarningEvents;
import io.tablestoresync.operator.observe.HttpProgressClient;
import io.tablestoresync.operator.observe.JobObserver;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.policy.SpecValidator;
import io.tablestoresync.operator.reconcile.ControlLoop;
import io.tablestoresync.operator.reconcile.Watches;
import io.tablestoresync.operator.schedule.SyncScheduleReconciler;
import io.tablestoresync.operator.syncjob.SyncJobReconciler;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/** Registers the three reconcilers. Their watches open in {@link #start}. */
final class Controllers implements AutoCloseable {
    private static final Duration POLL_TIMEOUT = Duration.ofSeconds(1);

    /** Shorter than the interval between losing the leader lease and its acquisition by another replica. */
    private static final Duration STOP_TIMEOUT = Duration.ofSeconds(3);

    private final Operator operator;
    private final Settings settings;
    private final List<Controller<? extends CustomResource<?, ? extends ResourceStatus>>> controllers =
            new ArrayList<>();
    private volatile boolean started;

    Controllers(KubernetesClient client, Settings settings, MeterRegistry metrics) {
        this.settings = settings;
        operator = new Operator(config -> config.withKubernetesClient(client)
                .withCloseClientOnStop(false)
                .withConcurrentReconciliationThreads(16)
                .withReconciliationTerminationTimeout(STOP_TIMEOUT)
                .withMetrics(MicrometerMetrics.withoutPerResourceMetrics(metrics)));
        var progressClient = new HttpProgressClient(PodContract.PORT, POLL_TIMEOUT);
        var observer = new JobObserver(client, progressClient, new CachedWarningEvents(client, Ticker.systemTicker()));
        ControlLoop loop = new ControlLoop(client, observer, Clock.systemUTC());
        registerReconciler(new DataSourceReconciler(loop, settings, new SpecValidator(settings)));
        registerReconciler(new SyncJobReconciler(loop, settings, new SpecValidator(settings)));
        registerReconciler(new SyncScheduleReconciler(loop, settings, new SpecValidator(settings)));
    }

    /** Blocks until the informer caches are synced. */
    void start() {
        operator.start();
        started = true;
    }

    boolean isStarted() {
        return started;
    }

    boolean isAnyWatchDown() {
        return started && !operator.getRuntimeInfo().allEventSourcesAreHealthy();
    }

    Stream<CustomResource<?, ? extends ResourceStatus>> streamResources() {
        if (!started) {
            return Stream.empty();
        }
        var managers = controllers.stream().map(Controller::getEventSourceManager);
        return managers.flatMap(manager -> manager.getControllerEventSource().list());
    }

    @Override
    public void close() {
        started = false;
        operator.stop();
    }

    private <R extends CustomResource<?, ? extends ResourceStatus>> void registerReconciler(Reconciler<R> reconciler) {
        // The SDK's default limit of five attempts would be exhausted by a short API server outage.
        GenericRetry retry =
                new GenericRetry().withoutMaxAttempts().setInitialInterval(500).setMaxInterval(60_000);
        controllers.add((Controller<R>) operator.register(reconciler, config -> {
            config.withRetry(retry)
                    .withInformerListLimit(Watches.PAGE_SIZE)
                    .withGenerationAware(false)
                    .withOnUpdateFilter(Watches::isEdited);
            if (!settings.watchNamespaces().isEmpty()) {
                config.settingNamespaces(settings.watchNamespaces());
            }
        }));
    }
}
