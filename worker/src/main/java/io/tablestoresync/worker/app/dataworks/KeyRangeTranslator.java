package io.tablestoresync.worker.app.dataworks;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.google.common.collect.Lists;
import io.tablestoresync.api.spec.FieldType;
import io.tablestoresync.api.spec.KeyRange;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Translates a reader's {@code range} into {@code keyRange} and {@code splitPoints}. */
final class KeyRangeTranslator {
    private KeyRangeTranslator() {}

    /** {@code keyColumnCount} is the number of source key columns, as inferred from the script. */
    static void translate(ScriptNode range, int keyColumnCount, YamlBuilder source) {
        KeyBound begin = KeyBound.of(range.get("begin"), -1);
        KeyBound end = KeyBound.of(range.get("end"), 1);
        boolean backwards = begin.isGreaterThan(end);
        // DataX pads a partial end key to include the rows with that prefix. A complete end key is exclusive.
        boolean padded =
                end.parts().size() < Math.max(keyColumnCount, begin.parts().size());
        List<String> from = backwards ? end.toKeyValues(!padded) : begin.toKeyValues(false);
        List<String> to = backwards ? begin.toKeyValues(true) : end.toKeyValues(padded);
        if (from == null || from.equals(to)) {
            throw range.createError("is empty");
        }
        if (!from.isEmpty() || to != null) {
            if (backwards) {
                source.addComment("The script reads this range backwards. The same rows are copied forwards.");
            }
            if (!end.hasInfinity()) {
                source.addComment(
                        padded
                                ? "range.end is interpreted as a key prefix, so the rows with that prefix are copied."
                                : "range.end is interpreted as a complete source key, so rows with that prefix are not copied.");
            }
            source.put("keyRange", new KeyRange(from.isEmpty() ? null : from, to));
        }
        List<String> points = range.get("split").getItems().stream()
                .map(Part::of)
                .filter(point -> point.sign() == 0)
                .map(Part::value)
                .toList();
        if (!points.isEmpty()) {
            source.put("splitPoints", backwards ? Lists.reverse(points) : points);
        }
    }

    /** A bound of a DataX key range: a key prefix whose values may be INF_MIN or INF_MAX. */
    private record KeyBound(List<Part> parts) {

        /** An empty {@code list} means the infinity with sign {@code signIfEmpty}. */
        static KeyBound of(ScriptNode list, int signIfEmpty) {
            List<Part> parts = list.getItems().stream().map(Part::of).toList();
            return new KeyBound(parts.isEmpty() ? List.of(new Part(list, signIfEmpty, null, "")) : parts);
        }

        /** Uses DataX's ordering, in which a prefix sorts first. */
        boolean isGreaterThan(KeyBound other) {
            for (int index = 0; index < Math.min(parts.size(), other.parts.size()); index++) {
                int order = parts.get(index).compareTo(other.parts.get(index));
                if (order != 0) {
                    return order > 0;
                }
            }
            return parts.size() > other.parts.size();
        }

        boolean hasInfinity() {
            return parts.stream().anyMatch(part -> part.sign != 0);
        }

        /**
         * Converts this bound to {@code keyRange} values: empty for the start of the table, null for its end.
         *
         * @param after whether the boundary is after the rows with this prefix; ignored if the bound has an infinity
         */
        @Nullable
        List<String> toKeyValues(boolean after) {
            List<Part> finite = parts.stream().takeWhile(part -> part.sign == 0).toList();
            List<String> values = finite.stream().map(Part::value).toList();
            if (!(hasInfinity() ? parts.get(finite.size()).sign > 0 : after)) {
                return values;
            }
            for (int last = finite.size() - 1; last >= 0; last--) {
                String next = finite.get(last).getSuccessor();
                if (next != null) {
                    List<String> successor = new ArrayList<>(values.subList(0, last));
                    successor.add(next);
                    return successor;
                }
            }
            return null;
        }
    }

    /** One value of a bound. For an infinity, {@code type} is null and {@code sign} is not 0. */
    private record Part(ScriptNode node, int sign, @Nullable FieldType type, String value) implements Comparable<Part> {
        static Part of(ScriptNode item) {
            String typeName = item.getRequired("type").getText().toUpperCase(Locale.ROOT);
            if (typeName.equals("INF_MIN") || typeName.equals("INF_MAX")) {
                item.get("value").skip();
                return new Part(item, typeName.equals("INF_MIN") ? -1 : 1, null, "");
            }
            FieldType type = ScriptColumn.parseType(item.get("type"));
            if (type == FieldType.DOUBLE || type == FieldType.BOOLEAN) {
                throw item.get("type").createError("a key type must be STRING, INT, BINARY, INF_MIN or INF_MAX");
            }
            return new Part(item, 0, type, ScriptColumn.formatValue(item.get("value"), type));
        }

        /** Values that depend on the scheduled time are assumed to be ascending. */
        @Override
        public int compareTo(Part other) {
            if (sign != 0 || other.sign != 0) {
                return Integer.compare(sign, other.sign);
            }
            other.node.rejectIf(
                    type != other.type, "has a different type than the same key column elsewhere in the range");
            if (ScriptVariables.containsReference(value) || ScriptVariables.containsReference(other.value)) {
                return value.equals(other.value) ? 0 : -1;
            }
            return type == FieldType.INTEGER
                    ? Long.compare(Long.parseLong(value), Long.parseLong(other.value))
                    : Arrays.compareUnsigned(toBytes(), other.toBytes());
        }

        /** Returns the smallest greater value, or null if there is none. */
        @Nullable
        String getSuccessor() {
            if (type == FieldType.STRING) {
                return value + '\0';
            }
            if (ScriptVariables.containsReference(value)) {
                throw node.createError("an inclusive bound that depends on the scheduled time must be a string;"
                        + " or end the range at the next value, followed by INF_MIN");
            }
            if (type == FieldType.BINARY) {
                return Base64.getEncoder().encodeToString(Arrays.copyOf(toBytes(), toBytes().length + 1));
            }
            long number = Long.parseLong(value);
            return number == Long.MAX_VALUE ? null : Long.toString(number + 1);
        }

        private byte[] toBytes() {
            return type == FieldType.BINARY ? Base64.getDecoder().decode(value) : value.getBytes(UTF_8);
        }
    }
}
