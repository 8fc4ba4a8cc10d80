package io.tablestoresync.worker.app.dataworks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.hash.Hashing;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The instance that a reader or writer connects to. Its access key is never read.
 *
 * @param label the name of the DataWorks data source, or else of the instance
 * @param endpoint null for a DataWorks data source, whose details are not in the script
 */
record InstanceRef(String label, @Nullable String endpoint) {
    private static final int MAX_NAME_LENGTH = 48;

    static InstanceRef of(ScriptNode plugin) {
        plugin.ignore(IgnoreCause.PLATFORM, "envType", "newVersion");
        ScriptNode dataSource = plugin.getEither("datasource", "dataSource");
        ScriptNode endpoint = plugin.getEither("endpoint", "endPoint");
        if (dataSource.isSet() || !endpoint.isSet()) {
            plugin.ignore(IgnoreCause.NO_EFFECT, "endpoint", "endPoint", "instanceName", "accessId", "accessKey");
            return new InstanceRef(
                    (dataSource.isSet() ? dataSource : plugin.getRequired("datasource")).getText(), null);
        }
        plugin.get("accessId").skip();
        plugin.get("accessKey").skip();
        return new InstanceRef(plugin.getRequired("instanceName").getText(), endpoint.getText());
    }

    /**
     * Converts {@code text} to a shell-safe Kubernetes name. A lossy conversion appends a checksum, so that the
     * resources of different imports do not collide.
     */
    static String toResourceName(String text, String fallback) {
        String dashed = text.toLowerCase(Locale.ROOT).replaceAll("[^a-z0-9]+", "-");
        String name = CharMatcher.is('-').trimFrom(Ascii.truncate(dashed, MAX_NAME_LENGTH, ""));
        boolean lossless =
                text.length() <= MAX_NAME_LENGTH && CharMatcher.ascii().matchesAllOf(text);
        String checksum = lossless ? "" : "-" + Hashing.crc32().hashString(text, UTF_8);
        return (name.isEmpty() ? fallback : name) + checksum;
    }

    YamlBuilder buildDataSource(String name) {
        String secret = name + "-keys";
        YamlBuilder resource = YamlBuilder.createResource("DataSource", name);
        YamlBuilder spec = resource.addMapping("spec");
        if (endpoint == null) {
            spec.addComment("Set instance and endpoint from the DataWorks data source %s.".formatted(label));
            spec.put("instance", "your-instance").put("endpoint", "https://" + name + ".invalid");
        } else {
            spec.put("instance", label).put("endpoint", endpoint);
        }
        String key = endpoint == null ? "its access key" : "the script's accessId and accessKey";
        spec.addComment("Set these two environment variables to " + key + ", and create the Secret:");
        spec.addUnwrappedComment("kubectl create secret generic " + secret
                + " --from-literal=accessKeyId=\"$TABLESTORE_ACCESS_KEY_ID\""
                + " --from-literal=accessKeySecret=\"$TABLESTORE_ACCESS_KEY_SECRET\"");
        spec.addMapping("credentials").put("secretRef", Map.of("name", secret));
        return resource;
    }
}
