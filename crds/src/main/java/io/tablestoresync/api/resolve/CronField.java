package io.tablestoresync.api.resolve;

import com.google.common.base.Splitter;
import java.util.List;
import java.util.Locale;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One of the five fields of a cron expression.
 *
 * @param wildcard whether it has a * or ? with no step above 1, which determines how the two day fields combine
 */
record CronField(SortedSet<Integer> values, boolean wildcard) {
    private static final Pattern RANGE =
            Pattern.compile("(?:[*?]|(?<low>\\w+)(?:-(?<high>\\w+))?)(?:/(?<step>[0-9]{1,9}))?");

    enum Kind {
        MINUTE(0, 59, ""),
        HOUR(0, 23, ""),
        DAY_OF_MONTH(1, 31, ""),
        MONTH(1, 12, "jan feb mar apr may jun jul aug sep oct nov dec"),
        DAY_OF_WEEK(0, 6, "sun mon tue wed thu fri sat");

        private final int min;
        private final int max;
        private final String names;

        Kind(int min, int max, String names) {
            this.min = min;
            this.max = max;
            this.names = names;
        }

        private int parseValue(String text) {
            int nameIndex = Splitter.on(' ').splitToList(names).indexOf(text.toLowerCase(Locale.ROOT));
            int value = nameIndex >= 0 ? min + nameIndex : text.matches("[0-9]{1,9}") ? Integer.parseInt(text) : -1;
            require(value >= min && value <= max, text, "is not from " + min + " to " + max);
            return value;
        }

        private void require(boolean condition, String text, String problem) {
            String label = name().toLowerCase(Locale.ROOT).replace('_', ' ');
            SpecAssert.require(CronExpression.FIELD, condition, "%s '%s' %s".formatted(label, text, problem));
        }
    }

    static CronField parse(Kind kind, String text) {
        List<String> items = Splitter.on(',').omitEmptyStrings().splitToList(text);
        kind.require(!items.isEmpty(), text, "has no value");
        SortedSet<Integer> values = new TreeSet<>();
        boolean wildcard = false;
        for (String item : items) {
            Matcher range = RANGE.matcher(item);
            kind.require(range.matches(), item, "is not of the form 5, 1-5, */10 or 1-30/5");
            String low = range.group("low");
            String high = range.group("high");
            boolean stepped = range.group("step") != null;
            int step = stepped ? Integer.parseInt(range.group("step")) : 1;
            int first = low == null ? kind.min : kind.parseValue(low);
            int impliedLast = low == null || stepped ? kind.max : first;
            int last = high == null ? impliedLast : kind.parseValue(high);
            kind.require(first <= last, item, "ends before it starts");
            kind.require(step > 0, item, "has a step of 0");
            for (int value = first; value <= last; value += step) {
                values.add(value);
            }
            wildcard |= low == null && step == 1;
        }
        return new CronField(values, wildcard);
    }

    boolean contains(int value) {
        return values.contains(value);
    }
}
