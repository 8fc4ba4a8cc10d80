package io.tablestoresync.operator.reconcile;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.Status;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.KubernetesClientException;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.fabric8.kubernetes.client.dsl.base.PatchContext;
import io.fabric8.kubernetes.client.dsl.base.PatchType;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.status.ReconcileException;
import java.net.HttpURLConnection;
import java.util.Set;

/** Writes child resources, and throws {@link ReconcileException} for errors that an immediate retry would not fix. */
final class ResourceWriter {
    private static final Set<Integer> REJECTION_CODES = Set.of(400, 403, 413, 422);

    private ResourceWriter() {}

    static void createIfAbsent(KubernetesClient client, HasMetadata child) {
        try {
            client.resource(child).create();
        } catch (KubernetesClientException e) {
            // A contended ResourceQuota also returns 409, with the reason Conflict.
            if (e.getCode() != HttpURLConnection.HTTP_CONFLICT
                    || "Conflict".equals(e.getStatus().getReason())) {
                throw translateError(e, child);
            }
        }
    }

    static void replaceResource(KubernetesClient client, HasMetadata child) {
        try {
            client.resource(child).update();
        } catch (KubernetesClientException e) {
            throw translateError(e, child);
        }
    }

    /** Ignores 404: the garbage collector may have deleted a child that is still cached. */
    static void patchIfPresent(Resource<?> child, String mergePatch) {
        try {
            child.patch(PatchContext.of(PatchType.JSON_MERGE), mergePatch);
        } catch (KubernetesClientException e) {
            if (e.getCode() != HttpURLConnection.HTTP_NOT_FOUND) {
                throw e;
            }
        }
    }

    private static RuntimeException translateError(KubernetesClientException e, HasMetadata child) {
        Status status = e.getStatus();
        if (status != null && REJECTION_CODES.contains(e.getCode())) {
            return new ReconcileException(
                    Reason.JobRejected,
                    "The API server rejected the %s: %s".formatted(child.getKind(), status.getMessage()));
        }
        // For example an unavailable admission webhook, which may last for hours.
        if (status != null && e.getCode() == HttpURLConnection.HTTP_INTERNAL_ERROR) {
            return new ReconcileException(
                    Reason.ApiServerError,
                    "The API server could not store the %s: %s".formatted(child.getKind(), status.getMessage()));
        }
        return e;
    }
}
