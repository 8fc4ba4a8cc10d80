package io.tablestoresync.worker.app.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.LoaderOptions;
import org.yaml.snakeyaml.comments.CommentLine;
import org.yaml.snakeyaml.composer.Composer;
import org.yaml.snakeyaml.nodes.MappingNode;
import org.yaml.snakeyaml.nodes.Node;
import org.yaml.snakeyaml.nodes.NodeTuple;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.SequenceNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.parser.ParserImpl;
import org.yaml.snakeyaml.reader.StreamReader;

/** Parses a YAML file and converts its nodes to JSON. Unlike Jackson's YAML parser, it expands aliases. */
final class YamlTree extends Composer {
    private static final int MAX_VALUES = 200_000;
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;

    private static final Pattern TABS_AFTER_A_TOKEN = Pattern.compile("(?<=[^\\s-]) *+\\t[ \\t]*");

    private final String file;
    private final List<Node> scalars = new ArrayList<>();
    private int expandedCount;

    private YamlTree(String file, String yaml, LoaderOptions options) {
        super(new ParserImpl(new StreamReader(yaml), options), new ScalarResolver(), options);
        this.file = file;
    }

    static YamlTree of(InputFile file) {
        return of(file.name(), file.text().contains("\t") ? replaceTabsBetweenTokens(file) : file.text());
    }

    private static YamlTree of(String file, String yaml) {
        LoaderOptions options = new LoaderOptions();
        options.setNestingDepthLimit(InputFile.MAX_NESTING_DEPTH);
        return new YamlTree(file, yaml, options);
    }

    /** kubectl accepts tabs between tokens, unlike SnakeYAML. A first pass locates scalars, whose tabs are kept. */
    private static String replaceTabsBetweenTokens(InputFile file) {
        if (file.text().matches("(?s)\\s*\\{\\s*\".*")) {
            // In JSON every literal tab is whitespace.
            return file.text().replace('\t', ' ');
        }
        String spaced = TABS_AFTER_A_TOKEN
                .matcher(file.text())
                .replaceAll(tabs -> " ".repeat(tabs.group().length()));
        YamlTree firstPass = of(file.name(), spaced);
        while (firstPass.checkNode()) {
            firstPass.getNode();
        }
        int[] original = file.text().codePoints().toArray();
        int[] result = spaced.codePoints().toArray();
        for (Node scalar : firstPass.scalars) {
            int start = scalar.getStartMark().getIndex();
            System.arraycopy(original, start, result, start, scalar.getEndMark().getIndex() - start);
        }
        return new String(result, 0, result.length);
    }

    /** Returns the items of the sequence under the key {@code name} in {@code mapping}. */
    static List<Node> getSequenceItems(Node mapping, String name) {
        for (NodeTuple entry : ((MappingNode) mapping).getValue()) {
            if (entry.getKeyNode() instanceof ScalarNode key
                    && key.getValue().equals(name)
                    && entry.getValueNode() instanceof SequenceNode list) {
                return list.getValue();
            }
        }
        return List.of();
    }

    @Override
    protected Node composeScalarNode(String anchor, List<CommentLine> comments) {
        Node node = super.composeScalarNode(anchor, comments);
        scalars.add(node);
        if (scalars.size() > MAX_VALUES) {
            throw createError(node, "the file exceeds the limit of %d keys and values".formatted(MAX_VALUES));
        }
        return node;
    }

    JsonNode toJson(Node node, int depth) {
        if (++expandedCount > MAX_VALUES || depth > InputFile.MAX_NESTING_DEPTH) {
            String limit = "%d values or %d levels".formatted(MAX_VALUES, InputFile.MAX_NESTING_DEPTH);
            throw createError(node, "with its aliases expanded, the file exceeds the limit of " + limit);
        }
        if (node instanceof MappingNode mapping) {
            return toObjectNode(mapping, depth);
        }
        if (node instanceof SequenceNode sequence) {
            ArrayNode array = JSON.arrayNode();
            sequence.getValue().forEach(element -> array.add(toJson(element, depth + 1)));
            return array;
        }
        return ScalarResolver.parseValue((ScalarNode) node);
    }

    /** Resolves merge keys here, because SnakeYAML loops forever on a mapping that merges itself. */
    private ObjectNode toObjectNode(MappingNode mapping, int depth) {
        ObjectNode object = JSON.objectNode();
        ObjectNode merged = JSON.objectNode();
        for (NodeTuple entry : mapping.getValue()) {
            if (!(entry.getKeyNode() instanceof ScalarNode key)) {
                String problem =
                        "a key must be a scalar; is this an unrendered template, or a value that needs quotes?";
                throw createError(entry.getKeyNode(), problem);
            }
            JsonNode value = toJson(entry.getValueNode(), depth + 1);
            if (key.getTag().equals(Tag.MERGE)) {
                for (JsonNode part : value.isArray() ? value : List.of(value)) {
                    if (!part.isObject()) {
                        throw createError(key, "<< must be followed by mappings");
                    }
                    part.properties().forEach(member -> merged.putIfAbsent(member.getKey(), member.getValue()));
                }
            } else if (object.replace(ScalarResolver.parseValue(key).asText(), value) != null) {
                throw createError(key, "Duplicate field '" + key.getValue() + "'");
            }
        }
        return merged.isEmpty() ? object : merged.setAll(object);
    }

    private ManifestException createError(Node node, String problem) {
        return new ManifestException(file + ":" + (node.getStartMark().getLine() + 1), problem);
    }
}
