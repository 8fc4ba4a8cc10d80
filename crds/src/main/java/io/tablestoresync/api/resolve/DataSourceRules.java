package io.tablestoresync.api.resolve;

import static io.tablestoresync.api.resolve.SpecAssert.require;
import static io.tablestoresync.api.resolve.SpecAssert.requireMatch;
import static io.tablestoresync.api.resolve.SpecAssert.requireName;
import static io.tablestoresync.api.resolve.SpecAssert.requireSet;

import io.tablestoresync.api.spec.DataSourceSpec;
import io.tablestoresync.api.spec.NamePatterns;
import java.net.URI;
import java.util.List;

/** Validates a DataSource spec. */
public final class DataSourceRules {
    private static final String LABEL = "[a-z0-9]([a-z0-9-]*[a-z0-9])?";
    private static final String ENDPOINT = "(?i)https?://" + LABEL + "(\\." + LABEL + ")*(:[0-9]{1,5})?";

    private DataSourceRules() {}

    /** Throws {@link InvalidSpecException} for the first error. */
    public static void check(DataSourceSpec spec) {
        String expected = "an instance name: 3 to 16 letters, digits and hyphens";
        requireName("spec.instance", spec.instance(), NamePatterns.INSTANCE, expected);
        PodResourceRules.check(spec.pod());
        requireMatch("spec.region", spec.region(), NamePatterns.REGION, "a region id such as cn-hangzhou");
        require("spec", spec.endpoint() != null || spec.region() != null, "set region or endpoint");
        // The message omits the value: a malformed endpoint may contain a password.
        require(
                "spec.endpoint",
                isEndpoint(spec.resolveEndpoint()),
                "must be https://host or http://host, with an optional port and nothing else");
        if (spec.caBundle() != null) {
            require(CaBundle.FIELD, spec.resolveEndpoint().matches("(?i)https:.*"), "needs an https endpoint");
            CaBundle.parseCertificates(spec.caBundle());
        }
        check(requireSet("spec.credentials", spec.credentials()));
    }

    public static boolean isEndpoint(String url) {
        return url.matches(ENDPOINT)
                && URI.create(url).getHost() != null
                && URI.create(url).getPort() <= 65535;
    }

    private static void check(DataSourceSpec.Credentials credentials) {
        DataSourceSpec.SecretRef secret = credentials.secretRef();
        String role = credentials.roleArn();
        require("spec.credentials", (secret == null) != (role == null), "set exactly one of secretRef and roleArn");
        // The message omits the value: it may be an access key pasted by mistake.
        boolean valid = role == null || role.matches(NamePatterns.ROLE_ARN);
        require("spec.credentials.roleArn", valid, "must be a role's ARN, such as acs:ram::1234567890:role/sync");
        if (secret == null) {
            return;
        }
        String field = "spec.credentials.secretRef";
        requireName(field + ".name", secret.name(), NamePatterns.RESOURCE, "the name of a Secret");
        for (String key : List.of(secret.resolveIdKey(), secret.resolveSecretKey(), secret.resolveTokenKey())) {
            requireMatch(field, key, NamePatterns.SECRET_KEY, "a key of a Secret");
        }
    }
}
