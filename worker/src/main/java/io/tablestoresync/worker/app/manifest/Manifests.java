package io.tablestoresync.worker.app.manifest;

import static io.tablestoresync.worker.app.manifest.ManifestDocument.DATA_SOURCE;
import static io.tablestoresync.worker.app.manifest.ManifestDocument.SECRET;
import static io.tablestoresync.worker.app.manifest.ManifestDocument.SYNC_JOB;
import static io.tablestoresync.worker.app.manifest.ManifestDocument.SYNC_SCHEDULE;
import static java.util.Objects.requireNonNull;

import com.alicloud.openservices.tablestore.core.auth.AuthUtils;
import com.google.common.collect.Lists;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.DataSourceRules;
import io.tablestoresync.api.resolve.InvalidSpecException;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.SyncJobSpec;
import io.tablestoresync.api.spec.SyncScheduleSpec;
import io.tablestoresync.worker.engine.connector.RunFailure;
import io.tablestoresync.worker.engine.run.ReadOnlyCheck;
import io.tablestoresync.worker.engine.transform.NameSuggester;
import io.tablestoresync.worker.tablestore.client.SecretProvider;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Resolves a SyncJob or SyncSchedule and the DataSources and Secrets of its namespace. Ignores other kinds. */
public final class Manifests {
    public record Job(RunRequest request, SecretProvider secrets) {}

    public record DataSource(String name, DataSourceSpec spec, SecretProvider secrets) {}

    private final Map<ManifestDocument.Key, ManifestDocument> documents = new LinkedHashMap<>();

    /** As with {@code kubectl apply}, the last definition of a resource wins. */
    public Manifests(List<ManifestDocument> allDocuments) {
        allDocuments.stream()
                .filter(ManifestDocument::isRelevant)
                .forEach(document -> documents.put(document.getKey(), document));
    }

    /** {@code name} may be null if there is only one job. {@code environment} is the fallback for a missing Secret. */
    public Job resolveJob(@Nullable String name, Map<String, String> environment) {
        RunRequest request = resolveRequest(name);
        List<ManifestDocument> dataSources = request.dataSources().keySet().stream()
                .flatMap(dataSource -> findDocument(DATA_SOURCE, request.namespace(), dataSource).stream())
                .toList();
        return new Job(request, resolveSecrets(dataSources, environment));
    }

    /** {@code name} may be null if there is only one job. */
    public RunRequest resolveRequest(@Nullable String name) {
        ManifestDocument job = selectJob(name);
        RunRequest request = buildRequest(job);
        for (String dataSource : request.spec().listDataSourceNames()) {
            if (!request.dataSources().containsKey(dataSource)) {
                throw createMissingDataSourceError(job, request.spec(), dataSource);
            }
        }
        return request;
    }

    /** Returns the DataSources that match {@code name}, or all if it is null. */
    public List<DataSource> resolveDataSources(@Nullable String name, Map<String, String> environment) {
        return selectDocuments(name, DATA_SOURCE).stream()
                .map(found -> new DataSource(
                        found.getName(), readDataSourceSpec(found), resolveSecrets(List.of(found), environment)))
                .toList();
    }

    /** Throws {@link ManifestException} if {@code document} is invalid. */
    void validateDocument(ManifestDocument document) {
        document.requireKnownKind();
        switch (document.getKind()) {
            case SECRET -> SpecReader.readSecretValues(document);
            case DATA_SOURCE -> readDataSourceSpec(document);
            default -> validateJob(document);
        }
    }

    private void validateJob(ManifestDocument job) {
        RunRequest request = buildRequest(job);
        try {
            if (request.dataSources().keySet().equals(request.spec().listDataSourceNames())) {
                ReadOnlyCheck.check(request);
            }
        } catch (RunFailure e) {
            throw job.createError("spec", requireNonNull(e.getMessage()));
        }
    }

    /** Returns the documents of {@code kinds} that match {@code name}, or all if it is null. Never empty. */
    private List<ManifestDocument> selectDocuments(@Nullable String name, String... kinds) {
        List<ManifestDocument> candidates = filterByKind(kinds);
        List<ManifestDocument> selected = candidates.stream()
                .filter(document -> name == null || document.matchesName(name))
                .toList();
        if (selected.isEmpty()) {
            String detail = name == null ? "" : " named " + name + formatSuggestion(name, candidates);
            throw new ManifestException("the manifests contain no " + String.join(" or ", kinds) + detail);
        }
        return selected;
    }

    private ManifestDocument selectJob(@Nullable String name) {
        List<ManifestDocument> jobs = selectDocuments(name, SYNC_JOB, SYNC_SCHEDULE);
        if (jobs.size() > 1) {
            String list = String.join(", ", Lists.transform(jobs, job -> job.getName() + " at " + job.getLocation()));
            throw new ManifestException(
                    "the manifests contain several SyncJobs or SyncSchedules (%s); select one with --name%s"
                            .formatted(list, name == null ? "" : " KIND/NAME or NAMESPACE/NAME"));
        }
        return jobs.get(0);
    }

    private RunRequest buildRequest(ManifestDocument job) {
        SyncJobSpec spec;
        RunRequest.Schedule schedule = null;
        if (job.getKind().equals(SYNC_JOB)) {
            spec = SpecReader.read(job, SyncJobSpec.class, Resolver::check);
        } else {
            SyncScheduleSpec scheduled = SpecReader.read(job, SyncScheduleSpec.class, Resolver::check);
            spec = scheduled.toJobSpec();
            schedule = RunRequest.Schedule.of(scheduled);
        }
        Map<String, DataSourceSpec> dataSources = new HashMap<>();
        for (String name : spec.listDataSourceNames()) {
            findDocument(DATA_SOURCE, job.getNamespace(), name)
                    .ifPresent(found -> dataSources.put(name, readDataSourceSpec(found)));
        }
        RunRequest request = new RunRequest(job.getNamespace(), job.getName(), null, 0, spec, dataSources, schedule);
        try {
            if (dataSources.keySet().equals(spec.listDataSourceNames())) {
                Resolver.resolve(request);
            }
        } catch (InvalidSpecException e) {
            throw job.createError(e);
        }
        return request;
    }

    private ManifestException createMissingDataSourceError(ManifestDocument job, SyncJobSpec spec, String name) {
        String side = name.equals(spec.source().dataSource())
                ? "source"
                : name.equals(spec.target().dataSource()) ? "target" : "state";
        List<ManifestDocument> others = filterByKind(DATA_SOURCE);
        // Validate the others first: the intended DataSource may have an invalid name.
        others.forEach(Manifests::readDataSourceSpec);
        String hint = others.stream()
                .filter(other -> other.getName().equals(name))
                .findFirst()
                .map(other -> "the DataSource at " + other.getLocation() + " is in namespace " + other.getNamespace())
                .orElseGet(() -> "add its file with another -f" + formatSuggestion(name, others));
        return job.createError(
                (job.getKind().equals(SYNC_JOB) ? "spec." : "spec.template.") + side + ".dataSource",
                "the manifests contain no DataSource %s in namespace %s; %s".formatted(name, job.getNamespace(), hint));
    }

    private SecretProvider resolveSecrets(List<ManifestDocument> dataSources, Map<String, String> environment) {
        Map<String, Map<String, String>> secrets = new HashMap<>();
        for (ManifestDocument dataSource : dataSources) {
            DataSourceSpec.SecretRef ref =
                    readDataSourceSpec(dataSource).credentials().secretRef();
            if (ref != null) {
                Map<String, String> values = findDocument(SECRET, dataSource.getNamespace(), ref.name())
                        .map(SpecReader::readSecretValues)
                        .orElseGet(() -> readEnvironmentCredentials(dataSource, ref, environment));
                secrets.computeIfAbsent(ref.name(), unused -> new HashMap<>()).putAll(values);
            }
        }
        return (secret, key) ->
                Optional.ofNullable(secrets.getOrDefault(secret, Map.of()).get(key));
    }

    /** A typo in a Secret's name or namespace must not silently fall back to the environment's credentials. */
    private void rejectSimilarSecretName(ManifestDocument dataSource, String name) {
        Set<ManifestDocument.Key> referenced = filterByKind(DATA_SOURCE).stream()
                .map(ManifestDocument::getReferencedSecretKey)
                .collect(Collectors.toSet());
        documents.forEach((key, secret) -> {
            if (!key.kind().equals(SECRET) || referenced.contains(key)) {
                return;
            }
            SpecReader.readSecretValues(secret);
            if (NameSuggester.findNearest(name, List.of(key.name())).isPresent()) {
                String hint = "did you mean %s in namespace %s, at %s?"
                        .formatted(key.name(), key.namespace(), secret.getLocation());
                throw createMissingSecretError(dataSource, name, hint);
            }
        });
    }

    private static ManifestException createMissingSecretError(ManifestDocument dataSource, String name, String hint) {
        String problem = "the manifests contain no Secret %s in namespace %s; %s"
                .formatted(name, dataSource.getNamespace(), hint);
        return dataSource.createError("spec.credentials.secretRef.name", problem);
    }

    private Map<String, String> readEnvironmentCredentials(
            ManifestDocument dataSource, DataSourceSpec.SecretRef ref, Map<String, String> environment) {
        rejectSimilarSecretName(dataSource, ref.name());
        String id = environment.getOrDefault(AuthUtils.ACCESS_KEY_ENV_VAR, "");
        String secret = environment.getOrDefault(AuthUtils.SECRET_KEY_ENV_VAR, "");
        if (id.isBlank() || secret.isBlank()) {
            String variables = AuthUtils.ACCESS_KEY_ENV_VAR + " and " + AuthUtils.SECRET_KEY_ENV_VAR;
            throw createMissingSecretError(dataSource, ref.name(), "add its file with another -f, or set " + variables);
        }
        Map<String, String> values = new HashMap<>();
        values.put(ref.resolveTokenKey(), environment.getOrDefault(AuthUtils.SESSION_TOKEN_ENV_VAR, ""));
        values.put(ref.resolveSecretKey(), secret);
        values.put(ref.resolveIdKey(), id);
        return values;
    }

    /** Throws if any document has an unknown kind, which may be a misspelling of one of {@code kinds}. */
    private List<ManifestDocument> filterByKind(String... kinds) {
        documents.values().forEach(ManifestDocument::requireKnownKind);
        return documents.values().stream()
                .filter(document -> List.of(kinds).contains(document.getKind()))
                .toList();
    }

    private Optional<ManifestDocument> findDocument(String kind, String namespace, String name) {
        return Optional.ofNullable(documents.get(new ManifestDocument.Key(kind, namespace, name)));
    }

    private static DataSourceSpec readDataSourceSpec(ManifestDocument document) {
        return SpecReader.read(document, DataSourceSpec.class, DataSourceRules::check);
    }

    private static String formatSuggestion(String name, List<ManifestDocument> candidates) {
        return NameSuggester.formatSuggestion(name, Lists.transform(candidates, ManifestDocument::getName));
    }
}
