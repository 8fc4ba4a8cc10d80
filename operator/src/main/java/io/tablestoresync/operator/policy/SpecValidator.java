package io.tablestoresync.operator.policy;

import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.DataSourceRules;
import io.tablestoresync.api.resolve.Glob;
import io.tablestoresync.api.resolve.InvalidSpecException;
import io.tablestoresync.api.resolve.ResolvedJob;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.PodSettings;
import io.tablestoresync.api.spec.SyncScheduleSpec;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.status.ReconcileException;
import java.time.Duration;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Validates a spec before a Job is created. Each method throws {@link ReconcileException} for the first violation. */
public final class SpecValidator {
    private static final int MAX_CACHED_RESULTS = 4096;

    private final EndpointAllowList endpoints;
    private final Settings settings;

    /** Cached, because resolving compiles the spec's expressions and a running job is reconciled every two seconds. */
    private final Cache<RunRequest, Supplier<ResolvedJob>> resultCache = CacheBuilder.newBuilder()
            .maximumSize(MAX_CACHED_RESULTS)
            .expireAfterAccess(Duration.ofMinutes(2))
            .build();

    public SpecValidator(Settings settings) {
        endpoints = new EndpointAllowList(settings.allowedEndpoints());
        this.settings = settings;
    }

    public void validateProbe(String name, DataSourceSpec spec) {
        try {
            DataSourceRules.check(spec);
            checkPod("spec.pod", spec.pod());
        } catch (InvalidSpecException e) {
            throw toInvalidSpecError(e);
        }
        checkAccess(name, spec);
    }

    /** Resolves a SyncJob's request, which omits the DataSources that do not exist. */
    public ResolvedJob validateRun(RunRequest request) {
        return validateCached(request, "spec.pod", () -> Resolver.check(request.spec()));
    }

    public ResolvedJob validateSchedule(SyncScheduleSpec spec, RunRequest request) {
        return validateCached(request, "spec.template.pod", () -> Resolver.check(spec));
    }

    private ResolvedJob validateCached(RunRequest request, String podField, Runnable offlineCheck) {
        Supplier<ResolvedJob> result = resultCache.getIfPresent(request);
        if (result == null) {
            result = validateRequest(request, podField, offlineCheck);
            resultCache.put(request, result);
        }
        return result.get();
    }

    private Supplier<ResolvedJob> validateRequest(RunRequest request, String podField, Runnable offlineCheck) {
        try {
            offlineCheck.run();
            checkPod(podField, request.spec().pod());
            for (String name : request.spec().listDataSourceNames()) {
                checkDataSource(name, request.dataSources().get(name));
            }
            ResolvedJob resolved = Resolver.resolve(request);
            return () -> resolved;
        } catch (InvalidSpecException e) {
            return createThrowingSupplier(toInvalidSpecError(e));
        } catch (ReconcileException error) {
            return createThrowingSupplier(error);
        }
    }

    private static Supplier<ResolvedJob> createThrowingSupplier(ReconcileException error) {
        return () -> {
            throw error;
        };
    }

    private static ReconcileException toInvalidSpecError(InvalidSpecException error) {
        return new ReconcileException(Reason.InvalidSpec, String.valueOf(error.getMessage()));
    }

    private void checkDataSource(String name, @Nullable DataSourceSpec spec) {
        if (spec == null) {
            throw new ReconcileException(
                    Reason.DataSourceNotFound,
                    "Waiting for DataSource '%s', which does not exist in this namespace.".formatted(name));
        }
        try {
            DataSourceRules.check(spec);
        } catch (InvalidSpecException e) {
            throw new ReconcileException(
                    Reason.InvalidDataSource, "DataSource '%s': %s".formatted(name, e.getMessage()));
        }
        checkAccess(name, spec);
    }

    private void checkAccess(String name, DataSourceSpec spec) {
        if (!endpoints.isAllowed(spec.resolveEndpoint())) {
            throw new ReconcileException(
                    Reason.EndpointNotAllowed,
                    "DataSource '%s': %s is not allowed. Correct it, or have it added to the chart's allowedEndpoints."
                            .formatted(name, spec.resolveEndpoint()));
        }
        if (spec.credentials().roleArn() != null && settings.rrsa() == null) {
            throw new ReconcileException(
                    Reason.RrsaNotConfigured,
                    "DataSource '%s' has a roleArn, which needs the chart's rrsa.oidcProviderArn.".formatted(name));
        }
    }

    private void checkPod(String field, @Nullable PodSettings pod) {
        if (pod == null) {
            return;
        }
        String account = pod.serviceAccountName();
        if (account != null && !settings.allowedServiceAccounts().contains(account)) {
            throw new ReconcileException(
                    Reason.ServiceAccountNotAllowed,
                    "%s.serviceAccountName: '%s' is not in the chart's allowedServiceAccounts."
                            .formatted(field, account));
        }
        checkKeys(field + ".labels", pod.labels());
        checkKeys(field + ".annotations", pod.annotations());
    }

    /**
     * Webhooks and node agents attach cloud roles, containers and volumes based on a pod's metadata. Kubernetes
     * requires their keys to have a prefix, and reserves unprefixed keys for users.
     */
    private void checkKeys(String field, @Nullable Map<String, String> metadata) {
        if (metadata == null) {
            return;
        }
        for (String key : metadata.keySet()) {
            if (key.contains("/") && !Glob.matchesAny(settings.allowedPodMetadata(), key)) {
                throw new ReconcileException(
                        Reason.PodMetadataNotAllowed,
                        "%s: '%s' is not in the chart's allowedPodMetadata. Keys without a prefix are always allowed."
                                .formatted(field, key));
            }
        }
    }
}
