package io.tablestoresync.operator.policy;

import static com.google.common.base.Preconditions.checkArgument;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import io.tablestoresync.api.spec.PodSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The administrator's settings. The chart generates them from its values, which contain the defaults.
 *
 * @param watchNamespaces empty for all
 * @param leaderElection null for a single replica
 * @param allowedPodMetadata the prefixed keys that a spec may set as labels and annotations of its pods
 * @param scheduleStartDeadlineSeconds how long the pods of a schedule's Job may take to start
 * @param rrsa null if pods cannot assume roles
 */
public record Settings(
        Set<String> watchNamespaces,
        @Nullable LeaderElection leaderElection,
        List<String> allowedEndpoints,
        List<String> allowedServiceAccounts,
        List<String> allowedPodMetadata,
        int scheduleStartDeadlineSeconds,
        @Nullable Rrsa rrsa,
        Worker worker) {
    private static final int DEFAULT_START_DEADLINE_SECONDS = 900;

    public Settings {
        checkArgument(scheduleStartDeadlineSeconds > 0, "scheduleStartDeadlineSeconds must be positive");
        watchNamespaces = requireNonNullElse(watchNamespaces, Set.of());
        allowedEndpoints = requireNonNullElse(allowedEndpoints, List.of());
        allowedServiceAccounts = requireNonNullElse(allowedServiceAccounts, List.of());
        allowedPodMetadata = requireNonNullElse(allowedPodMetadata, List.of());
    }

    public record LeaderElection(String namespace, String lease) {}

    public record Rrsa(String oidcProviderArn, @Nullable String stsEndpoint) {}

    /** Its JSON is hashed into each CronJob, so a renamed component or a new non-null default would update them all. */
    public record Worker(
            String image,
            String imagePullPolicy,
            List<String> imagePullSecrets,
            PodSettings.Resources resources,
            PodSettings.Resources manyTablesResources,
            PodSettings.Resources probeResources,
            String logFormat,
            @Nullable String logLevel,
            Map<String, String> nodeSelector,
            List<PodSettings.Toleration> tolerations,
            Map<String, String> labels,
            Map<String, String> annotations,
            @Nullable String priorityClassName) {

        public Worker {
            requireNonNull(image, "set worker.image or WORKER_IMAGE");
            imagePullSecrets = requireNonNullElse(imagePullSecrets, List.of());
            logFormat = requireNonNullElse(logFormat, "text");
            checkArgument(
                    logLevel == null || logLevel.matches("debug|info|warn|error"),
                    "worker.logLevel must be debug, info, warn or error, but is '%s'",
                    logLevel);
            // The worker defaults to info, so that level needs no variable.
            logLevel = "info".equals(logLevel) ? null : logLevel;
            nodeSelector = requireNonNullElse(nodeSelector, Map.of());
            tolerations = requireNonNullElse(tolerations, List.of());
            labels = requireNonNullElse(labels, Map.of());
            annotations = requireNonNullElse(annotations, Map.of());
        }
    }

    /** {@code workerImage} overrides worker.image, because Kustomize cannot replace an image inside a ConfigMap. */
    public static Settings parse(String yaml, @Nullable String workerImage) throws JsonProcessingException {
        YAMLMapper mapper = new YAMLMapper();
        ObjectNode tree = mapper.readValue(yaml, ObjectNode.class);
        tree.putIfAbsent("scheduleStartDeadlineSeconds", tree.numberNode(DEFAULT_START_DEADLINE_SECONDS));
        if (workerImage != null) {
            tree.withObjectProperty("worker").put("image", workerImage);
        }
        return mapper.treeToValue(tree, Settings.class);
    }
}
