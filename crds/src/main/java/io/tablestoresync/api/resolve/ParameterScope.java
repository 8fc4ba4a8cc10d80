package io.tablestoresync.api.resolve;

import com.google.common.base.Strings;
import io.tablestoresync.api.resolve.TimeParser.Ambiguity;
import java.time.Instant;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Substitutes parameter values, evaluated at one scheduled time, in spec fields.
 *
 * @param usesPlaceholderTime whether the scheduled time is not known yet
 */
record ParameterScope(Parameters parameters, SortedMap<String, String> values, boolean usesPlaceholderTime) {
    /** Input to every stored {@link CopyHash}. Chosen far from month ends and daylight saving transitions. */
    private static final Instant PLACEHOLDER_TIME = Instant.parse("2025-07-20T10:35:00Z");

    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{([^}]*)}");

    static ParameterScope of(Parameters parameters, @Nullable Instant scheduledTime) {
        Instant time = scheduledTime == null ? PLACEHOLDER_TIME : scheduledTime;
        return new ParameterScope(parameters, parameters.evaluateAt(time), scheduledTime == null);
    }

    ParameterScope withValue(String name, String value) {
        SortedMap<String, String> merged = new TreeMap<>(values);
        merged.put(name, value);
        return new ParameterScope(parameters, merged, usesPlaceholderTime);
    }

    String substitute(String field, @Nullable String template) {
        return substitute(field, SpecAssert.requireSet(field, template), UnaryOperator.identity());
    }

    /** {@code quote} escapes each value for the syntax of the field. */
    String substitute(String field, String template, UnaryOperator<String> quote) {
        return PLACEHOLDER.matcher(template).replaceAll(placeholder -> {
            String value = values.get(placeholder.group(1));
            if (value == null) {
                String hint = values.isEmpty() ? "" : ", or use one of " + String.join(", ", values.keySet());
                throw new InvalidSpecException(
                        field, placeholder.group() + " is unknown; define it in parameters" + hint);
            }
            return Matcher.quoteReplacement(quote.apply(value));
        });
    }

    long parseStartMicros(String field, String template) {
        return parseMicros(field, template, Ambiguity.EARLIER);
    }

    long parseEndMicros(String field, String template) {
        return parseMicros(field, template, Ambiguity.LATER);
    }

    /** Whether {@code template} depends on the scheduled time. */
    boolean isTimeDependent(@Nullable String template) {
        Matcher placeholders = PLACEHOLDER.matcher(Strings.nullToEmpty(template));
        return placeholders.results().anyMatch(placeholder -> parameters.hasTimeExpression(placeholder.group(1)));
    }

    /** A constant bound and a time-dependent bound are comparable only at an actual scheduled time. */
    boolean areComparable(@Nullable String from, @Nullable String to) {
        return !usesPlaceholderTime || isTimeDependent(from) == isTimeDependent(to);
    }

    /** A parameter has no UTC offset, so an ambiguous local time widens the range instead of being rejected. */
    private long parseMicros(String field, String template, Ambiguity parameterAmbiguity) {
        String text = substitute(field, template);
        return TimeParser.toMicros(TimeParser.parse(
                field, text, parameters.zone(), text.equals(template) ? Ambiguity.REJECT : parameterAmbiguity));
    }
}
