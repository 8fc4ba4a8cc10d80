package io.tablestoresync.api.resolve;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assertions that repeat the API server's schema validation, for manifests that the CLI reads directly. */
final class SpecAssert {
    private SpecAssert() {}

    static <T> T requireSet(String field, @Nullable T value) {
        if (value == null) {
            throw new InvalidSpecException(field, "is required");
        }
        return value;
    }

    static void requireMatch(String field, @Nullable String value, String pattern, String expected) {
        require(field, value == null || value.matches(pattern), "'%s' is not %s".formatted(value, expected));
    }

    static String requireName(String field, @Nullable String value, String pattern, String expected) {
        String name = requireSet(field, value);
        requireMatch(field, name, pattern, expected);
        return name;
    }

    static void requireInRange(String field, @Nullable Number value, long min, long max) {
        String range = max == Long.MAX_VALUE ? "at least " + min : "from " + min + " to " + max;
        boolean valid = value == null || (value.doubleValue() >= (double) min && value.doubleValue() <= (double) max);
        require(field, valid, "must be " + range);
    }

    static void requireMaxSize(String field, List<?> items, int maxSize) {
        require(field, items.size() <= maxSize, "has more than " + maxSize + " items");
    }

    static void require(String field, boolean condition, String problem) {
        if (!condition) {
            throw new InvalidSpecException(field, problem);
        }
    }
}
