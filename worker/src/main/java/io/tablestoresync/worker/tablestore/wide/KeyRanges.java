package io.tablestoresync.worker.tablestore.wide;

import static java.util.Objects.requireNonNull;

import com.alicloud.openservices.tablestore.core.protocol.OtsInternalApi.PrimaryKeySchema;
import com.aliyun.ots.thirdparty.com.google.protobuf.ByteString;
import io.tablestoresync.api.resolve.Selection;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.connector.Cell;
import io.tablestoresync.worker.engine.connector.RunFailure;
import java.util.Base64;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The selected keys of a table: the range [from, to). */
record KeyRanges(List<PrimaryKeySchema> schema, List<Cell> from, List<Cell> to) {
    static final Comparator<List<Cell>> KEY_ORDER = (left, right) -> {
        int order = 0;
        for (int i = 0; i < left.size() && order == 0; i++) {
            order = compareValues(
                    requireNonNull(left.get(i).value()),
                    requireNonNull(right.get(i).value()));
        }
        return order;
    };

    static KeyRanges all(List<PrimaryKeySchema> schema) {
        return new KeyRanges(schema, padKey(schema, List.of(), Infinity.MIN), padKey(schema, List.of(), Infinity.MAX));
    }

    static KeyRanges of(List<PrimaryKeySchema> schema, Selection selection) {
        KeyRanges all = all(schema);
        List<Cell> from = all.parseKey("source.keyRange.from", selection.keyFrom());
        List<Cell> to = selection.keyTo().isEmpty() ? all.to : all.parseKey("source.keyRange.to", selection.keyTo());
        if (KEY_ORDER.compare(from, to) >= 0) {
            throw new RunFailure(Reason.InvalidSpec, "source.keyRange: from must be before to; the end is excluded.");
        }
        return new KeyRanges(schema, from, to);
    }

    /** Returns the first key with the prefix {@code literals}. {@code field} is their spec path, for errors. */
    List<Cell> parseKey(String field, List<String> literals) {
        if (literals.size() > schema.size()) {
            throw new RunFailure(
                    Reason.InvalidSpec,
                    "%s has %d values, but the key has only %d.".formatted(field, literals.size(), schema.size()));
        }
        return getFirstKeyWithPrefix(IntStream.range(0, literals.size())
                .mapToObj(i -> Cell.of(schema.get(i).getName(), parseValue(field, schema.get(i), literals.get(i))))
                .toList());
    }

    List<Cell> getFirstKeyWithPrefix(List<Cell> prefix) {
        return padKey(schema, prefix, Infinity.MIN);
    }

    boolean contains(List<Cell> key) {
        return KEY_ORDER.compare(from, key) <= 0 && KEY_ORDER.compare(key, to) < 0;
    }

    /** The bounds of at most {@code maxCount} adjacent splits, chosen from {@code points}. */
    List<List<Cell>> computeSplitBounds(List<List<Cell>> points, int maxCount) {
        NavigableSet<List<Cell>> sorted = new TreeSet<>(KEY_ORDER);
        points.stream().filter(this::contains).forEach(sorted::add);
        sorted.add(from);
        List<List<Cell>> starts = List.copyOf(sorted);
        int splitCount = Math.min(maxCount, starts.size());
        var chosenStarts =
                IntStream.range(0, splitCount).mapToObj(index -> starts.get(index * starts.size() / splitCount));
        return Stream.concat(chosenStarts, Stream.of(to)).toList();
    }

    private static Object parseValue(String field, PrimaryKeySchema column, String literal) {
        try {
            return switch (column.getType()) {
                case INTEGER -> Long.parseLong(literal.strip());
                case STRING -> literal;
                case PK_BOOLEAN ->
                    switch (literal.strip()) {
                        case "true" -> true;
                        case "false" -> false;
                        default -> throw new IllegalArgumentException();
                    };
                case BINARY -> ByteString.copyFrom(Base64.getDecoder().decode(literal.strip()));
            };
        } catch (IllegalArgumentException e) {
            String expected = switch (column.getType()) {
                case INTEGER -> "an integer";
                case PK_BOOLEAN -> "true or false";
                default -> "Base64";
            };
            throw new RunFailure(
                    Reason.InvalidSpec,
                    "%s: '%s' is not %s, which key column %s needs."
                            .formatted(field, literal, expected, column.getName()));
        }
    }

    private static List<Cell> padKey(List<PrimaryKeySchema> schema, List<Cell> prefix, Infinity padding) {
        var suffix = schema.stream().skip(prefix.size()).map(column -> Cell.of(column.getName(), padding));
        return Stream.concat(prefix.stream(), suffix).toList();
    }

    private static int compareValues(Object left, Object right) {
        if (left instanceof Infinity || right instanceof Infinity) {
            return Integer.compare(getInfinityRank(left), getInfinityRank(right));
        }
        if (left instanceof Boolean flag) {
            return flag.compareTo((Boolean) right);
        }
        return left instanceof Long number
                ? Long.compare(number, (Long) right)
                : ByteString.unsignedLexicographicalComparator().compare(toBytes(left), toBytes(right));
    }

    private static int getInfinityRank(Object value) {
        return value instanceof Infinity infinity ? (infinity == Infinity.MIN ? -1 : 1) : 0;
    }

    private static ByteString toBytes(Object value) {
        return value instanceof String text ? ByteString.copyFromUtf8(text) : (ByteString) value;
    }
}
