package io.tablestoresync.operator.resources;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import io.fabric8.kubernetes.api.model.Container;
import io.fabric8.kubernetes.api.model.ContainerBuilder;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.EnvVarSourceBuilder;
import io.fabric8.kubernetes.api.model.LocalObjectReference;
import io.fabric8.kubernetes.api.model.ObjectFieldSelector;
import io.fabric8.kubernetes.api.model.ObjectMetaBuilder;
import io.fabric8.kubernetes.api.model.PodSpecBuilder;
import io.fabric8.kubernetes.api.model.PodTemplateSpec;
import io.fabric8.kubernetes.api.model.Toleration;
import io.fabric8.kubernetes.api.model.TolerationBuilder;
import io.fabric8.kubernetes.api.model.Volume;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.fabric8.kubernetes.api.model.VolumeMount;
import io.fabric8.kubernetes.api.model.VolumeMountBuilder;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.spec.PodSettings;
import io.tablestoresync.operator.policy.Settings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Builds the pod template of a Job. User input stays out of args and env, where $(VAR) would be expanded. */
record PodTemplates(JobDefinition definition, Settings.Worker worker, PodSettings pod) {
    static final Path REQUEST_FILE = Path.of(PodContract.REQUEST_FILE);

    private static final PodSettings NO_SETTINGS = new PodSettings(null, null, null, null, null, null, null);

    /** A volume and its mount path in the worker container. */
    record Mount(Volume volume, String path, boolean readOnly) {
        VolumeMount toVolumeMount() {
            return new VolumeMountBuilder()
                    .withName(volume.getName())
                    .withMountPath(path)
                    .withReadOnly(readOnly)
                    .build();
        }
    }

    static PodTemplateSpec buildTemplate(JobDefinition definition, Settings settings) {
        return new PodTemplates(definition, settings.worker(), requireNonNullElse(definition.pod(), NO_SETTINGS))
                .buildTemplate(PodCredentials.of(definition.dataSources(), settings.rrsa()));
    }

    private PodTemplateSpec buildTemplate(PodCredentials credentials) {
        List<Mount> mounts = new ArrayList<>(buildBaseMounts());
        mounts.addAll(credentials.mounts());

        // Later entries override earlier ones, and a NetworkPolicy may rely on the administrator's labels.
        var metadata = new ObjectMetaBuilder()
                .addToLabels(pod.labels())
                .addToLabels(worker.labels())
                .addToLabels(ChildMetadata.buildLabels(definition.owner(), definition.role()))
                .addToAnnotations(pod.annotations())
                .addToAnnotations(worker.annotations())
                .addToAnnotations(
                        ChildMetadata.OWNER_ANNOTATION,
                        definition.owner().getMetadata().getName())
                .build();
        var spec = new PodSpecBuilder()
                .withRestartPolicy("Never")
                .withAutomountServiceAccountToken(false)
                .withEnableServiceLinks(false)
                .withServiceAccountName(pod.serviceAccountName())
                .withPriorityClassName(
                        pod.priorityClassName() != null ? pod.priorityClassName() : worker.priorityClassName())
                .addToNodeSelector(worker.nodeSelector())
                .addToNodeSelector(pod.nodeSelector())
                .addAllToTolerations(Lists.transform(worker.tolerations(), PodTemplates::toToleration))
                .addAllToTolerations(
                        Lists.transform(requireNonNullElse(pod.tolerations(), List.of()), PodTemplates::toToleration))
                .withImagePullSecrets(Lists.transform(worker.imagePullSecrets(), LocalObjectReference::new))
                .withNewSecurityContext()
                .withRunAsNonRoot(true)
                .withNewSeccompProfile(null, "RuntimeDefault")
                .endSecurityContext()
                .withContainers(buildContainer(mounts, credentials))
                .withVolumes(mounts.stream().map(Mount::volume).toList())
                .build();
        return new PodTemplateSpec(metadata, spec);
    }

    private Container buildContainer(List<Mount> mounts, PodCredentials credentials) {
        return new ContainerBuilder()
                .withName(PodContract.CONTAINER_NAME)
                .withImage(worker.image())
                .withImagePullPolicy(worker.imagePullPolicy())
                .withArgs(definition.role().getArguments())
                .withEnv(buildBaseEnvironment())
                .addAllToEnv(credentials.environment())
                .addNewPort()
                .withName("http")
                .withContainerPort(PodContract.PORT)
                .endPort()
                .withResources(ContainerResources.mergeLayers(getResourceLayers()))
                .withVolumeMounts(mounts.stream().map(Mount::toVolumeMount).toList())
                .withTerminationMessagePath(PodContract.TERMINATION_FILE)
                .withNewSecurityContext()
                .withAllowPrivilegeEscalation(false)
                .withReadOnlyRootFilesystem(true)
                .withNewCapabilities()
                .withDrop("ALL")
                .endCapabilities()
                .endSecurityContext()
                .build();
    }

    private List<PodSettings.Resources> getResourceLayers() {
        List<PodSettings.Resources> layers = new ArrayList<>();
        layers.add(definition.role() == JobRole.PROBE ? worker.probeResources() : worker.resources());
        if (definition.request() instanceof RunRequest run
                && run.spec().source().tables() != null) {
            layers.add(worker.manyTablesResources());
        }
        Optional.ofNullable(pod.resources()).ifPresent(layers::add);
        return layers;
    }

    private List<EnvVar> buildBaseEnvironment() {
        List<EnvVar> variables = new ArrayList<>();
        variables.add(new EnvVar("TABLESTORE_SYNC_LOG_FORMAT", worker.logFormat(), null));
        if (worker.logLevel() != null) {
            variables.add(new EnvVar("TABLESTORE_SYNC_LOG_LEVEL", worker.logLevel(), null));
        }
        if (definition.role() == JobRole.SCHEDULED) {
            var uidLabel = new ObjectFieldSelector("v1", "metadata.labels['batch.kubernetes.io/controller-uid']");
            var source = new EnvVarSourceBuilder().withFieldRef(uidLabel).build();
            variables.add(new EnvVar(PodContract.JOB_UID_VARIABLE, null, source));
        }
        return variables;
    }

    private List<Mount> buildBaseMounts() {
        Volume request = new VolumeBuilder()
                .withName("request")
                .withNewConfigMap()
                .withName(definition.getName())
                .endConfigMap()
                .build();
        Volume temporary = new VolumeBuilder()
                .withName("tmp")
                .withNewEmptyDir()
                .endEmptyDir()
                .build();
        return List.of(
                new Mount(request, requireNonNull(REQUEST_FILE.getParent()).toString(), true),
                new Mount(temporary, "/tmp", false));
    }

    private static Toleration toToleration(PodSettings.Toleration spec) {
        return new TolerationBuilder()
                .withKey(spec.key())
                .withOperator(spec.operator())
                .withValue(spec.value())
                .withEffect(spec.effect())
                .withTolerationSeconds(spec.tolerationSeconds())
                .build();
    }
}
