package io.tablestoresync.worker.app.manifest;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.common.primitives.Longs;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.yaml.snakeyaml.nodes.NodeId;
import org.yaml.snakeyaml.nodes.ScalarNode;
import org.yaml.snakeyaml.nodes.Tag;
import org.yaml.snakeyaml.resolver.Resolver;

/** Parses unquoted scalars like kubectl (go-yaml): y is true, 010 is 8, 1e3 is 1000 and a date is a string. */
final class ScalarResolver extends Resolver {
    private static final Set<String> NULL = Set.of("", "~", "null", "Null", "NULL");
    private static final Set<String> TRUE =
            Set.of("y", "Y", "yes", "Yes", "YES", "on", "On", "ON", "true", "True", "TRUE");
    private static final Set<String> FALSE =
            Set.of("n", "N", "no", "No", "NO", "off", "Off", "OFF", "false", "False", "FALSE");
    private static final Pattern INTEGER =
            Pattern.compile("(?i)(?:\\+|(-))?(?:0x([0-9a-f]+)|0o?([0-7]+)|0b([01]+)|([1-9][0-9]*|0))");
    private static final int[] RADIXES = {16, 8, 2, 10};
    private static final Pattern DECIMAL = Pattern.compile("[-+]?(\\.[0-9]+|[0-9]+(\\.[0-9]*)?)([eE][-+]?[0-9]{1,2})?");

    /** An integer whose source text is not its canonical form, such as 007 or 1.0. */
    static final class NonCanonicalNumber extends LongNode {
        private NonCanonicalNumber(long value) {
            super(value);
        }
    }

    @Override
    protected void addImplicitResolvers() {}

    @Override
    public Tag resolve(NodeId kind, String text, boolean unquoted) {
        if (kind != NodeId.scalar || !unquoted) {
            return super.resolve(kind, text, false);
        }
        // Any tag other than STR works: parseValue treats them all the same.
        return text.equals("<<") ? Tag.MERGE : Tag.YAML;
    }

    static JsonNode parseValue(ScalarNode node) {
        String text = node.getValue();
        if (node.getTag().equals(Tag.STR)) {
            return TextNode.valueOf(text);
        }
        if (NULL.contains(text)) {
            return NullNode.instance;
        }
        if (TRUE.contains(text) || FALSE.contains(text)) {
            return BooleanNode.valueOf(TRUE.contains(text));
        }
        return text.startsWith("_") ? TextNode.valueOf(text) : parseNumberOrText(text);
    }

    private static JsonNode parseNumberOrText(String text) {
        String digits = text.replace("_", "");
        Matcher integer = INTEGER.matcher(digits);
        for (int radixIndex = 0; radixIndex < RADIXES.length && integer.matches(); radixIndex++) {
            String magnitude = integer.group(radixIndex + 2);
            Long value = magnitude == null
                    ? null
                    : Longs.tryParse((integer.group(1) == null ? "" : "-") + magnitude, RADIXES[radixIndex]);
            if (value != null) {
                return value.toString().equals(text) ? LongNode.valueOf(value) : new NonCanonicalNumber(value);
            }
        }
        if (!DECIMAL.matcher(digits).matches()) {
            return TextNode.valueOf(text);
        }
        double value = Double.parseDouble(digits);
        return value == Math.rint(value) && Math.abs(value) < 0x1p63
                ? new NonCanonicalNumber((long) value)
                : DoubleNode.valueOf(value);
    }
}
