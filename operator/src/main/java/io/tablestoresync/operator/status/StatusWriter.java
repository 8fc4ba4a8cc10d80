package io.tablestoresync.operator.status;

import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Ascii;
import com.google.common.cache.Cache;
import com.google.common.cache.CacheBuilder;
import io.fabric8.kubernetes.api.model.EventBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.client.CustomResource;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.resource.ResourceStatus;
import io.tablestoresync.api.status.Condition;
import io.tablestoresync.api.status.Reason;
import java.net.HttpURLConnection;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Writes every status, and emits an event for each new reason, result or warning. */
public final class StatusWriter {
    private static final Logger LOG = LoggerFactory.getLogger(StatusWriter.class);
    private static final int MAX_EVENT_MESSAGE_LENGTH = 1024;

    private final KubernetesClient client;

    /** The last resourceVersion that a status write has superseded, by UID. */
    private final Cache<String, String> outdatedVersions =
            CacheBuilder.newBuilder().expireAfterAccess(Duration.ofMinutes(10)).build();

    public StatusWriter(KubernetesClient client) {
        this.client = client;
    }

    /** Each write is conditional on the version read, so only that version can lack the write. */
    public boolean isOutdated(HasMetadata resource) {
        ObjectMeta metadata = resource.getMetadata();
        return metadata.getResourceVersion().equals(outdatedVersions.getIfPresent(metadata.getUid()));
    }

    /** Skips an unchanged status. Returns false if the resource was edited or deleted after it was read. */
    public <S extends ResourceStatus> boolean writeStatus(
            CustomResource<?, S> resource, StatusBuilder<S> builder, Instant now) {
        S previous = resource.getStatus();
        long generation = resource.getMetadata().getGeneration();
        List<Condition> previousConditions = requireNonNullElse(previous.conditions(), List.of());
        List<Condition> conditions = new ConditionBuilder(generation, previousConditions, now).buildConditions(builder);
        S next = builder.toStatus(generation, conditions);
        if (next.equals(previous)) {
            return true;
        }
        resource.setStatus(next);
        if (!updateStatus(resource)) {
            return false;
        }
        if (requiresEvent(next, previous)) {
            emitEvent(resource, builder.report(), now);
        }
        if (findRetentionWarning(previousConditions).isEmpty()) {
            findRetentionWarning(conditions)
                    .map(message -> builder.report().withReason(Reason.RetentionLow, message))
                    .ifPresent(warning -> emitEvent(resource, warning, now));
        }
        return true;
    }

    private boolean updateStatus(HasMetadata resource) {
        String uid = resource.getMetadata().getUid();
        String version = resource.getMetadata().getResourceVersion();
        try {
            HasMetadata written =
                    client.resource(resource).lockResourceVersion().updateStatus();
            // A CRD older than the operator may prune every changed field, which creates no new version.
            if (!written.getMetadata().getResourceVersion().equals(version)) {
                outdatedVersions.put(uid, version);
            }
            return true;
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT && e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
            return false;
        }
    }

    /** Also compares completionTime, because consecutive runs of a schedule may have the same phase and reason. */
    private static boolean requiresEvent(ResourceStatus next, ResourceStatus previous) {
        return next.phase() != previous.phase()
                || !Objects.equals(next.reason(), previous.reason())
                || (next.completionTime() != null && !next.completionTime().equals(previous.completionTime()));
    }

    private static Optional<String> findRetentionWarning(List<Condition> conditions) {
        return conditions.stream()
                .filter(condition -> condition.type().equals(ConditionBuilder.RETENTION_LOW))
                .map(Condition::message)
                .findAny();
    }

    private void emitEvent(HasMetadata resource, Report report, Instant now) {
        ObjectMeta metadata = resource.getMetadata();
        String qualifiedName = metadata.getNamespace() + "/" + metadata.getName();
        String reason = report.reason().name();
        LOG.info("{} {} is {}: {}", resource.getKind(), qualifiedName, report.phase(), reason);
        var event = new EventBuilder()
                .withNewMetadata()
                .withNamespace(metadata.getNamespace())
                // kubectl sorts the events of one second by name.
                .withName(String.join(".", metadata.getUid(), metadata.getResourceVersion(), Ascii.toLowerCase(reason)))
                .endMetadata()
                .withNewInvolvedObject()
                .withApiVersion(resource.getApiVersion())
                .withKind(resource.getKind())
                .withNamespace(metadata.getNamespace())
                .withName(metadata.getName())
                .withUid(metadata.getUid())
                .endInvolvedObject()
                .withType(Severity.of(report) == Severity.NORMAL ? "Normal" : "Warning")
                .withReason(reason)
                .withMessage(Ascii.truncate(report.message(), MAX_EVENT_MESSAGE_LENGTH, "..."))
                .withNewSource("tablestore-sync", null)
                .withFirstTimestamp(now.toString())
                .withLastTimestamp(now.toString())
                .withCount(1)
                .build();
        try {
            client.resource(event).create();
        } catch (KubernetesClientException e) {
            // The status has the same information, so a lost event does not justify a retry.
            LOG.warn("Cannot create an event for {}: {}", qualifiedName, e.getMessage());
        }
    }
}
