package io.tablestoresync.e2e;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.List;
import java.util.Map;

/** Evaluates Argo CD's health check and actions for a resource, using our keys of {@code argocd-cm}. */
final class ArgoCd {
    /** One resource for each {@link #getState state}, captured from a cluster. {@link AuditIT} writes a new capture. */
    static final JsonNode CAPTURED = Documents.readYamlFile("src/test/resources/captured-resources.yaml");

    private static final JsonNode SETTINGS =
            Documents.readYamlFile("../config/argocd/argocd-cm.yaml").path("data");

    private ArgoCd() {}

    /** Such as {@code SyncJob/Running/Copying}. */
    static String getState(JsonNode resource) {
        JsonNode status = resource.path("status");
        String kind = resource.path("kind").asText();
        if (status.path("observedGeneration").equals(resource.at("/metadata/generation"))) {
            return String.join(
                    "/",
                    kind,
                    status.path("phase").asText(),
                    status.path("reason").asText());
        }
        return kind + (status.has("phase") ? "/edited/" + status.path("phase").asText() : "/new");
    }

    /** Returns an object with {@code status} and {@code message}. */
    static JsonNode evaluateHealth(JsonNode resource) {
        return LuaSandbox.run(getSetting("health", resource), resource);
    }

    static List<String> getEnabledActions(JsonNode resource) {
        return LuaSandbox.run(getActions(resource).required("discovery.lua").asText(), resource)
                .propertyStream()
                .filter(action -> !action.getValue().required("disabled").booleanValue())
                .map(Map.Entry::getKey)
                .sorted()
                .toList();
    }

    /** The merge patch that {@code action} produces. */
    static JsonNode computePatch(String action, JsonNode resource) {
        String script = getActions(resource)
                .path("definitions")
                .valueStream()
                .filter(definition -> definition.path("name").asText().equals(action))
                .findAny()
                .orElseThrow()
                .required("action.lua")
                .asText();
        return computeMergePatch(LuaSandbox.run("return obj", resource), LuaSandbox.run(script, resource));
    }

    private static JsonNode computeMergePatch(JsonNode before, JsonNode after) {
        if (!before.isObject() || !after.isObject()) {
            return after;
        }
        ObjectNode patch = Documents.JSON.createObjectNode();
        before.forEachEntry((name, value) -> {
            if (!after.has(name)) {
                patch.putNull(name);
            }
        });
        after.forEachEntry((name, value) -> {
            if (!value.equals(before.get(name))) {
                patch.set(name, computeMergePatch(before.path(name), value));
            }
        });
        return patch;
    }

    private static JsonNode getActions(JsonNode resource) {
        return Documents.parseYaml(getSetting("actions", resource)).get(0);
    }

    private static String getSetting(String type, JsonNode resource) {
        return SETTINGS.required("resource.customizations.%s.tablestoresync.io_%s"
                        .formatted(type, resource.path("kind").asText()))
                .asText();
    }
}
