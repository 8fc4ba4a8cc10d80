package io.tablestoresync.operator.resources;

import io.fabric8.kubernetes.api.model.HasMetadata;
import io.fabric8.kubernetes.api.model.ObjectMeta;
import io.tablestoresync.api.pod.ProbeRequest;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.RunSettings;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.PodSettings;
import io.tablestoresync.api.spec.SyncJobSpec;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The parameters of a Job.
 *
 * @param inputsHash see {@link ChildMetadata#INPUTS_ANNOTATION}
 * @param request a {@link RunRequest} or a {@link ProbeRequest}
 * @param crashLimit the maximum number of crashed pods that are replaced
 */
public record JobDefinition(
        HasMetadata owner,
        JobRole role,
        String inputsHash,
        Record request,
        Collection<DataSourceSpec> dataSources,
        @Nullable PodSettings pod,
        int podCount,
        int crashLimit) {

    public static JobDefinition forRun(
            HasMetadata owner, JobRole role, String inputsHash, RunRequest request, RunSettings settings) {
        var dataSources = request.dataSources().values();
        PodSettings pod = request.spec().pod();
        int crashLimit = settings.attempts() * settings.workers();
        return new JobDefinition(owner, role, inputsHash, request, dataSources, pod, settings.workers(), crashLimit);
    }

    public static RunRequest createRunRequest(
            HasMetadata owner,
            SyncJobSpec spec,
            Map<String, DataSourceSpec> dataSources,
            RunRequest.@Nullable Schedule schedule) {
        ObjectMeta metadata = owner.getMetadata();
        Map<String, DataSourceSpec> connections = new TreeMap<>();
        dataSources.forEach((name, dataSource) -> connections.put(name, toConnectionSpec(dataSource)));
        return new RunRequest(
                metadata.getNamespace(),
                metadata.getName(),
                metadata.getUid(),
                metadata.getGeneration(),
                spec,
                connections,
                schedule);
    }

    /** Returns the name of the Job and its ConfigMap. It is deterministic, so creating them is idempotent. */
    public String getName() {
        return ChildMetadata.getChildName(owner, Json.computeHash(List.of(inputsHash, request)));
    }

    /** Returns the fields that a pod needs, so that editing any other field does not change the request. */
    public static DataSourceSpec toConnectionSpec(DataSourceSpec spec) {
        return new DataSourceSpec(
                spec.instance(),
                spec.region(),
                spec.network(),
                spec.endpoint(),
                spec.caBundle(),
                null,
                spec.credentials(),
                null,
                spec.readOnly());
    }
}
