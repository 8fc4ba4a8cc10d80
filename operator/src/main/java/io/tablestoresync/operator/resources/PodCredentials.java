package io.tablestoresync.operator.resources;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Strings;
import io.fabric8.kubernetes.api.model.EnvVar;
import io.fabric8.kubernetes.api.model.VolumeBuilder;
import io.tablestoresync.api.pod.PodContract;
import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.operator.policy.Settings;
import io.tablestoresync.operator.resources.PodTemplates.Mount;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The volumes and variables that provide a pod's credentials. The operator never reads the credentials. */
record PodCredentials(List<Mount> mounts, List<EnvVar> environment) {
    private static final String TOKEN_DIRECTORY = "/etc/tablestore-sync/oidc";
    private static final String TOKEN_FILE = "token";

    /** With this audience the token is valid for STS, but not for the API server. */
    private static final String TOKEN_AUDIENCE = "sts.aliyuncs.com";

    private static final long TOKEN_LIFETIME_SECONDS = 3600;

    /** Validation guarantees that {@code rrsa} is set if any DataSource has a roleArn. */
    static PodCredentials of(Collection<DataSourceSpec> dataSources, Settings.@Nullable Rrsa rrsa) {
        List<String> secrets = dataSources.stream()
                .flatMap(dataSource -> dataSource.credentials().findSecretName().stream())
                .distinct()
                .sorted()
                .toList();
        List<Mount> mounts = new ArrayList<>();
        secrets.forEach(name -> mounts.add(buildSecretMount("secret-" + mounts.size(), name)));
        if (dataSources.stream().allMatch(dataSource -> dataSource.credentials().roleArn() == null)) {
            return new PodCredentials(mounts, List.of());
        }
        mounts.add(buildTokenMount());
        return new PodCredentials(mounts, buildEnvironment(requireNonNull(rrsa)));
    }

    /** Mounts the whole Secret, because the kubelet does not refresh a subPath when the Secret is rotated. */
    private static Mount buildSecretMount(String volumeName, String secretName) {
        var volume = new VolumeBuilder()
                .withName(volumeName)
                .withNewSecret()
                .withSecretName(secretName)
                .endSecret()
                .build();
        return new Mount(volume, PodContract.SECRETS_DIRECTORY + "/" + secretName, true);
    }

    private static Mount buildTokenMount() {
        var volume = new VolumeBuilder()
                .withName("oidc-token")
                .withNewProjected()
                .addNewSource()
                .withNewServiceAccountToken(TOKEN_AUDIENCE, TOKEN_LIFETIME_SECONDS, TOKEN_FILE)
                .endSource()
                .endProjected()
                .build();
        return new Mount(volume, TOKEN_DIRECTORY, true);
    }

    private static List<EnvVar> buildEnvironment(Settings.Rrsa rrsa) {
        List<EnvVar> variables = new ArrayList<>();
        variables.add(new EnvVar("ALIBABA_CLOUD_OIDC_PROVIDER_ARN", rrsa.oidcProviderArn(), null));
        variables.add(new EnvVar("ALIBABA_CLOUD_OIDC_TOKEN_FILE", TOKEN_DIRECTORY + "/" + TOKEN_FILE, null));
        if (!Strings.isNullOrEmpty(rrsa.stsEndpoint())) {
            variables.add(new EnvVar("ALIBABA_CLOUD_STS_ENDPOINT", rrsa.stsEndpoint(), null));
        }
        return variables;
    }
}
