package io.tablestoresync.worker.app.manifest;

import static io.tablestoresync.worker.engine.transform.NameSuggester.findNearest;

import com.fasterxml.jackson.databind.JsonNode;
import io.tablestoresync.api.resolve.InvalidSpecException;
import java.util.List;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;

/** A parsed manifest with the source location of each field. */
public record ManifestDocument(String file, Node source, JsonNode content) {
    static final String DATA_SOURCE = "DataSource";
    static final String SYNC_JOB = "SyncJob";
    static final String SYNC_SCHEDULE = "SyncSchedule";
    static final String SECRET = "Secret";

    private static final String GROUP = "tablestoresync.io";
    private static final List<String> CUSTOM_KINDS = List.of(DATA_SOURCE, SYNC_JOB, SYNC_SCHEDULE);
    private static final List<String> RECOGNIZED_KINDS = List.of(DATA_SOURCE, SYNC_JOB, SYNC_SCHEDULE, SECRET, "List");

    /** The identity of a resource in a cluster. */
    record Key(String kind, String namespace, String name) {}

    String getKind() {
        return content.path("kind").asText();
    }

    String getName() {
        return content.path("metadata").path("name").asText("");
    }

    String getNamespace() {
        String namespace = content.path("metadata").path("namespace").asText("");
        return namespace.isEmpty() ? "default" : namespace;
    }

    Key getKey() {
        return new Key(getKind(), getNamespace(), getName());
    }

    /** Returns the key of the Secret that this DataSource references. */
    Key getReferencedSecretKey() {
        String name = content.at("/spec/credentials/secretRef/name").asText();
        return new Key(SECRET, getNamespace(), name);
    }

    /** Accepts NAME, KIND/NAME or NAMESPACE/NAME. */
    boolean matchesName(String name) {
        return name.equals(getName())
                || name.equalsIgnoreCase(getKind() + "/" + getName())
                || name.equals(getNamespace() + "/" + getName());
    }

    /** Distinguishes this project's manifests, even if misspelled, from other resources in the same files. */
    boolean isRelevant() {
        String apiVersion = content.path("apiVersion").asText();
        String group = apiVersion.replaceFirst("(?s)/.*", "");
        // Other projects define a DataSource kind or manage Tablestore, but none does both.
        boolean matchByKind = !group.contains(".") || group.contains("tablestore");
        return (matchByKind && findNearest(getKind(), RECOGNIZED_KINDS).isPresent())
                || findNearest(group, List.of(GROUP)).isPresent();
    }

    /** Requires {@link #isRelevant}. */
    void requireKnownKind() {
        if (!CUSTOM_KINDS.contains(getKind()) && !getKind().equals(SECRET)) {
            String problem = findNearest(getKind(), RECOGNIZED_KINDS)
                    .filter(kind -> !kind.equals(getKind()))
                    .map(kind -> "is unknown; did you mean " + kind + "?")
                    .orElse("must be one of " + String.join(", ", CUSTOM_KINDS));
            throw createError("kind", problem);
        }
    }

    /** Returns {@code file:line} of the start of the document. */
    String getLocation() {
        return getLocation("");
    }

    /** {@code field} is a path such as {@code spec.fields[2].name}. */
    String formatError(String field, String problem) {
        return "%s: %s: %s: %s".formatted(getLocation(field), (getKind() + " " + getName()).strip(), field, problem);
    }

    ManifestException createError(String field, String problem) {
        return new ManifestException(formatError(field, problem));
    }

    ManifestException createError(InvalidSpecException invalid) {
        return createError(invalid.getField(), invalid.getProblem());
    }

    private String getLocation(String field) {
        return file + ":"
                + (findNearestNode(source, source, "." + field).getStartMark().getLine() + 1);
    }

    /** Returns the key node of the field at {@code path} under {@code node}, or of its nearest existing ancestor. */
    private static Node findNearestNode(Node name, Node node, String path) {
        if (node instanceof MappingNode mapping) {
            for (NodeTuple entry : mapping.getValue()) {
                String segment = entry.getKeyNode() instanceof ScalarNode key ? "." + key.getValue() : "";
                if (path.equals(segment) || path.startsWith(segment + ".") || path.startsWith(segment + "[")) {
                    return findNearestNode(entry.getKeyNode(), entry.getValueNode(), path.substring(segment.length()));
                }
            }
        }
        if (node instanceof SequenceNode sequence && path.matches("(?s)\\[[0-9]{1,9}].*")) {
            int end = path.indexOf(']');
            int index = Integer.parseInt(path.substring(1, end));
            if (index < sequence.getValue().size()) {
                Node item = sequence.getValue().get(index);
                return findNearestNode(item, item, path.substring(end + 1));
            }
        }
        return name;
    }

    /** Omits {@code content}, which may contain credentials. */
    @Override
    public String toString() {
        return getLocation();
    }
}
