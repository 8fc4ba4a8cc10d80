package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.crd.generator.annotation.SchemaFrom;
import io.fabric8.generator.annotation.Size;
import io.fabric8.kubernetes.api.model.IntOrString;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An allowlist of pod settings. A full pod template would grant the permission to create arbitrary pods. */
public record PodSettings(
        @JsonPropertyDescription("CPU and memory of the worker container.") @Nullable
        Resources resources,

        @JsonPropertyDescription("Node labels that the pod requires.") @Nullable
        Map<String, String> nodeSelector,

        @Size(max = 64) @JsonPropertyDescription("Taints that the pod tolerates.") @Nullable
        List<Toleration> tolerations,

        @JsonPropertyDescription("Extra labels of the pod.") @Nullable
        Map<String, String> labels,

        @JsonPropertyDescription("Extra annotations of the pod.") @Nullable
        Map<String, String> annotations,

        @JsonPropertyDescription("Priority class of the pod.") @Nullable
        String priorityClassName,

        @JsonPropertyDescription("Service account of the pod. The administrator must allow it.") @Nullable
        String serviceAccountName) {

    public record Resources(
            @JsonPropertyDescription("Resources that the scheduler reserves.") @Nullable
            Quantities requests,

            @JsonPropertyDescription("Resource limits of the container.") @Nullable
            Quantities limits) {}

    public record Quantities(
            @SchemaFrom(type = IntOrString.class) @JsonPropertyDescription("Cores, such as 2 or 500m.") @Nullable
            String cpu,

            @SchemaFrom(type = IntOrString.class) @JsonPropertyDescription("Bytes, such as 512Mi.") @Nullable
            String memory) {}

    public record Toleration(
            @JsonPropertyDescription("Key of the taint; empty matches all.") @Nullable
            String key,

            @JsonPropertyDescription("Equal or Exists.") @Nullable
            String operator,

            @JsonPropertyDescription("Value of the taint.") @Nullable
            String value,

            @JsonPropertyDescription("NoSchedule, PreferNoSchedule or NoExecute.") @Nullable
            String effect,

            @JsonPropertyDescription("Seconds for which a NoExecute taint is tolerated.") @Nullable
            Long tolerationSeconds) {}
}
