package io.tablestoresync.operator.observe;

import com.google.common.base.Strings;
import com.google.common.base.Ticker;
import com.google.common.cache.CacheBuilder;
import com.google.common.cache.CacheLoader;
import com.google.common.cache.LoadingCache;
import io.fabric8.kubernetes.api.model.Event;
import io.fabric8.kubernetes.api.model.EventList;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ListOptionsBuilder;
import io.fabric8.kubernetes.client.KubernetesClient;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;

/**
 * Caches a namespace's Warning events for a few seconds. The API server has no event index and scans all events for
 * each list, so one list per blocked Job would have quadratic cost.
 */
public final class CachedWarningEvents implements JobObserver.WarningEvents {
    private static final Duration CACHE_TTL = Duration.ofSeconds(4);
    private static final long PAGE_SIZE = 500;

    private record Scope(String namespace, String kind) {}

    private record Warning(String time, String message) {
        Warning orLater(Warning other) {
            return other.time.compareTo(time) >= 0 ? other : this;
        }
    }

    private final KubernetesClient client;
    private final LoadingCache<Scope, Map<String, Warning>> warningsByScope;

    public CachedWarningEvents(KubernetesClient client, Ticker ticker) {
        this.client = client;
        this.warningsByScope = CacheBuilder.newBuilder()
                .ticker(ticker)
                .expireAfterWrite(CACHE_TTL)
                .build(CacheLoader.from(this::listWarnings));
    }

    @Override
    public Optional<String> findLatest(HasMetadata subject) {
        Scope scope = new Scope(subject.getMetadata().getNamespace(), subject.getKind());
        Map<String, Warning> warningsByUid = warningsByScope.getUnchecked(scope);
        return Optional.ofNullable(warningsByUid.get(subject.getMetadata().getUid()))
                .map(Warning::message);
    }

    private Map<String, Warning> listWarnings(Scope scope) {
        Map<String, Warning> latest = new HashMap<>();
        var options = new ListOptionsBuilder().withLimit(PAGE_SIZE);
        String continueToken = null;
        do {
            EventList page = client.v1()
                    .events()
                    .inNamespace(scope.namespace())
                    .withField("involvedObject.kind", scope.kind())
                    .withField("type", "Warning")
                    .withoutField("reason", "FailedScheduling")
                    .list(options.withContinue(continueToken).build());
            for (Event event : page.getItems()) {
                var warning = new Warning(Strings.nullToEmpty(event.getLastTimestamp()), event.getMessage());
                latest.merge(event.getInvolvedObject().getUid(), warning, Warning::orLater);
            }
            continueToken = page.getMetadata().getContinue();
        } while (!Strings.isNullOrEmpty(continueToken));
        return latest;
    }
}
