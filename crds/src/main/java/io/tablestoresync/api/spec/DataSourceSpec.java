package io.tablestoresync.api.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Pattern;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import io.fabric8.generator.annotation.ValidationRule;
import java.util.Locale;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A Tablestore instance and its connection settings. */
@ValidationRule(value = "has(self.endpoint) || has(self.region)", message = "set region or endpoint")
public record DataSourceSpec(
        @Required @Pattern(NamePatterns.INSTANCE) @JsonPropertyDescription("Name of the Tablestore instance.")
        String instance,

        @Pattern(NamePatterns.REGION)
        @JsonPropertyDescription(
                "Region, such as cn-hangzhou. Determines the endpoint together with network, and enables V4 signing.")
        @Nullable
        String region,

        @JsonPropertyDescription("Network type of the endpoint. Default: VPC.") @Nullable
        Network network,

        @Size(max = 512)
        @JsonPropertyDescription("Scheme, host and optional port. Overrides region and network.")
        @Nullable
        String endpoint,

        @Size(max = 65536)
        @JsonPropertyDescription(
                "PEM certificates of a private CA, trusted for the endpoint instead of the public CAs.")
        @Nullable
        String caBundle,

        @Size(max = 1024) @JsonPropertyDescription("Free-form description.") @Nullable
        String description,

        @Required @JsonPropertyDescription("Source of the access key.")
        Credentials credentials,

        @JsonPropertyDescription("Settings of the pod that tests the connection.") @Nullable
        PodSettings pod,

        @JsonPropertyDescription("Reject every job that would write rows or state to this instance. Default: false.")
        @Nullable
        Boolean readOnly) {

    public enum Network {
        @JsonProperty("VPC")
        VPC("vpc.tablestore.aliyuncs.com"),
        @JsonProperty("Intranet")
        INTRANET("ots-internal.aliyuncs.com"),
        @JsonProperty("Public")
        PUBLIC("ots.aliyuncs.com");

        private final String domain;

        Network(String domain) {
            this.domain = domain;
        }
    }

    @ValidationRule(
            value = "has(self.secretRef) != has(self.roleArn)",
            message = "set exactly one of secretRef and roleArn")
    public record Credentials(
            @JsonPropertyDescription("A Secret in the same namespace that contains an access key.") @Nullable
            SecretRef secretRef,

            @Pattern(NamePatterns.ROLE_ARN)
            @JsonPropertyDescription("A RAM role that the pod assumes with its service account's token (RRSA).")
            @Nullable
            String roleArn) {

        public static Credentials ofSecret(String name) {
            return new Credentials(new SecretRef(name, null, null, null), null);
        }

        public Optional<String> findSecretName() {
            return Optional.ofNullable(secretRef).map(SecretRef::name);
        }
    }

    public record SecretRef(
            @Required @Pattern(NamePatterns.RESOURCE) @Size(max = 253) @JsonPropertyDescription("Name of the Secret.")
            String name,

            @Pattern(NamePatterns.SECRET_KEY)
            @JsonPropertyDescription("Secret key of the access key id. Default: accessKeyId.")
            @Nullable
            String accessKeyIdKey,

            @Pattern(NamePatterns.SECRET_KEY)
            @JsonPropertyDescription("Secret key of the access key secret. Default: accessKeySecret.")
            @Nullable
            String accessKeySecretKey,

            @Pattern(NamePatterns.SECRET_KEY)
            @JsonPropertyDescription("Secret key of the optional STS token. Default: securityToken.")
            @Nullable
            String securityTokenKey) {

        public String resolveIdKey() {
            return requireNonNullElse(accessKeyIdKey, "accessKeyId");
        }

        public String resolveSecretKey() {
            return requireNonNullElse(accessKeySecretKey, "accessKeySecret");
        }

        public String resolveTokenKey() {
            return requireNonNullElse(securityTokenKey, "securityToken");
        }
    }

    /** {@code endpoint} without a trailing slash, or else the endpoint derived from region and network. */
    public String resolveEndpoint() {
        if (endpoint != null) {
            return endpoint.strip().replaceFirst("/$", "");
        }
        return "https://%s.%s.%s"
                .formatted(resolveInstanceId(), region, requireNonNullElse(network, Network.VPC).domain);
    }

    /** Instance names are not case-sensitive. */
    public String resolveInstanceId() {
        return instance.toLowerCase(Locale.ROOT);
    }
}
