package io.tablestoresync.operator.reconcile;

import io.fabric8.kubernetes.api.model.DeletionPropagation;
import io.fabric8.kubernetes.api.model.batch.v1.CronJob;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.client.KubernetesClient;
import io.fabric8.kubernetes.client.dsl.Resource;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.operator.observe.ObservedJob;
import io.tablestoresync.operator.observe.OwnedJobs;
import io.tablestoresync.operator.resources.ChildMetadata;
import io.tablestoresync.operator.resources.CronJobManifests;
import io.tablestoresync.operator.resources.JobManifests;
import io.tablestoresync.operator.status.ReconcileException;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An idempotent change to the cluster. It throws {@link ReconcileException} if the API server rejects it. */
public sealed interface Action {
    void apply(KubernetesClient client, String namespace);

    private static Resource<Job> getJobResource(KubernetesClient client, String namespace, String name) {
        return client.batch().v1().jobs().inNamespace(namespace).withName(name);
    }

    record CreateJob(JobManifests manifests) implements Action {
        @Override
        public void apply(KubernetesClient client, String namespace) {
            // Create the ConfigMap first, so that no pod waits for it.
            ResourceWriter.createIfAbsent(client, manifests.request());
            ResourceWriter.createIfAbsent(client, manifests.job());
        }
    }

    /** Creates a Job whose ConfigMap exists. */
    record CreateManualJob(Job job) implements Action {
        @Override
        public void apply(KubernetesClient client, String namespace) {
            ResourceWriter.createIfAbsent(client, job);
        }
    }

    /** Creates or updates a CronJob, unless one of that name has a different owner. */
    record ApplyCronJob(CronJobManifests manifests) implements Action {
        @Override
        public void apply(KubernetesClient client, String namespace) {
            CronJob desired = manifests.cronJob();
            CronJob existing = client.resource(desired).get();
            if (existing != null
                    && !Objects.equals(ChildMetadata.getOwnerName(existing), ChildMetadata.getOwnerName(desired))) {
                String name = existing.getMetadata().getName();
                throw new ReconcileException(
                        Reason.JobRejected,
                        "A CronJob named %s already exists. Rename one of the two.".formatted(name));
            }
            ResourceWriter.createIfAbsent(client, manifests.request());
            if (existing == null) {
                ResourceWriter.createIfAbsent(client, desired);
            } else if (!Objects.equals(ChildMetadata.getInputsHash(existing), ChildMetadata.getInputsHash(desired))) {
                ResourceWriter.replaceResource(client, desired);
            }
        }
    }

    /** Suspends a CronJob whose spec is blocked. Removing its hash forces an update once the spec is unblocked. */
    record SuspendCronJob(String name) implements Action {
        @Override
        public void apply(KubernetesClient client, String namespace) {
            String patch = """
                    {"metadata": {"annotations": {"%s": null}}, "spec": {"suspend": true}}""".formatted(ChildMetadata.INPUTS_ANNOTATION);
            ResourceWriter.patchIfPresent(
                    client.batch().v1().cronjobs().inNamespace(namespace).withName(name), patch);
        }
    }

    record DeleteRequest(String name) implements Action {
        @Override
        public void apply(KubernetesClient client, String namespace) {
            client.configMaps().inNamespace(namespace).withName(name).delete();
        }
    }

    /** The pods receive SIGTERM and write a checkpoint. */
    record DeleteJob(String name) implements Action {
        @Override
        public void apply(KubernetesClient client, String namespace) {
            getJobResource(client, namespace, name)
                    .withPropagationPolicy(DeletionPropagation.BACKGROUND)
                    .delete();
        }
    }

    /** Deletes a Job and the ConfigMap of the same name. */
    record DeleteJobAndRequest(String name) implements Action {
        @Override
        public void apply(KubernetesClient client, String namespace) {
            new DeleteJob(name).apply(client, namespace);
            new DeleteRequest(name).apply(client, namespace);
        }

        /** Includes {@code statusJobName}, whose ConfigMap may outlive its Job. */
        public static List<Action> forAllExcept(
                @Nullable String retainedJobName, OwnedJobs ownedJobs, @Nullable String statusJobName) {
            Stream<String> jobNames = ownedJobs.streamUndeleted().map(ObservedJob::getName);
            return Stream.concat(jobNames, Stream.ofNullable(statusJobName))
                    .distinct()
                    .filter(name -> !name.equals(retainedJobName))
                    .<Action>map(DeleteJobAndRequest::new)
                    .toList();
        }
    }

    /** Fails a Job that would keep replacing its pods. Unlike deletion, this preserves their logs. */
    record FailJob(String name) implements Action {
        @Override
        public void apply(KubernetesClient client, String namespace) {
            ResourceWriter.patchIfPresent(
                    getJobResource(client, namespace, name), "{\"spec\":{\"activeDeadlineSeconds\":1}}");
        }
    }
}
