package io.tablestoresync.operator.resources;

import io.fabric8.kubernetes.api.model.ConfigMap;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.Job;
import io.fabric8.kubernetes.api.model.batch.v1.JobBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpec;
import io.fabric8.kubernetes.api.model.batch.v1.JobSpecBuilder;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicy;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicyRule;
import io.fabric8.kubernetes.api.model.batch.v1.PodFailurePolicyRuleBuilder;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.operator.policy.Settings;
import java.time.Duration;
import java.util.List;

/** A Job and the ConfigMap that contains its request. */
public record JobManifests(ConfigMap request, Job job) {
    public static JobManifests of(JobDefinition definition, Settings settings) {
        Job job = new JobBuilder()
                .withMetadata(buildMetadata(definition))
                .withSpec(buildJobSpec(definition, settings))
                .build();
        return new JobManifests(buildRequestConfigMap(definition), job);
    }

    static ConfigMap buildRequestConfigMap(JobDefinition definition) {
        return new ConfigMapBuilder()
                .withMetadata(buildMetadata(definition))
                .withImmutable(true)
                .addToData(PodTemplates.REQUEST_FILE.getFileName().toString(), Json.toJson(definition.request()))
                .build();
    }

    static JobSpec buildJobSpec(JobDefinition definition, Settings settings) {
        Duration timeToLive = definition.role().getTimeToLive();
        return new JobSpecBuilder()
                .withCompletionMode("Indexed")
                .withCompletions(definition.podCount())
                .withParallelism(definition.podCount())
                .withBackoffLimit(definition.crashLimit())
                .withPodFailurePolicy(new PodFailurePolicy(buildFailureRules(definition.role())))
                .withTtlSecondsAfterFinished(timeToLive == null ? null : Math.toIntExact(timeToLive.toSeconds()))
                .withTemplate(PodTemplates.buildTemplate(definition, settings))
                .build();
    }

    static ObjectMeta buildMetadata(JobDefinition definition) {
        HasMetadata owner = definition.owner();
        return new ObjectMetaBuilder()
                .withNamespace(owner.getMetadata().getNamespace())
                .withName(definition.getName())
                .withLabels(ChildMetadata.buildLabels(owner, definition.role()))
                .addToAnnotations(
                        ChildMetadata.OWNER_ANNOTATION, owner.getMetadata().getName())
                .addToAnnotations(ChildMetadata.INPUTS_ANNOTATION, definition.inputsHash())
                .withOwnerReferences(ChildMetadata.buildOwnerReference(owner))
                .build();
    }

    private static List<PodFailurePolicyRule> buildFailureRules(JobRole role) {
        PodFailurePolicyRule evicted = new PodFailurePolicyRuleBuilder()
                .withAction("Ignore")
                .addNewOnPodCondition("True", "DisruptionTarget")
                .build();
        // For a SyncJob the operator limits an outage by duration, not by pod count. A schedule's Job must
        // terminate without the operator, and the next Job resumes its work.
        PodFailurePolicyRule replaced = role == JobRole.WORKER
                ? buildExitCodeRule("Ignore", PodContract.EXIT_UNREACHABLE, PodContract.EXIT_STOPPED)
                : buildExitCodeRule("Ignore", PodContract.EXIT_STOPPED);
        return List.of(buildExitCodeRule("FailJob", PodContract.EXIT_FAILED), evicted, replaced);
    }

    private static PodFailurePolicyRule buildExitCodeRule(String action, Integer... ascendingCodes) {
        return new PodFailurePolicyRuleBuilder()
                .withAction(action)
                .withNewOnExitCodes()
                .withContainerName(PodContract.CONTAINER_NAME)
                .withOperator("In")
                .withValues(ascendingCodes)
                .endOnExitCodes()
                .build();
    }
}
