package io.tablestoresync.api.resolve;

import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.temporal.ChronoUnit;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Evaluates a parameter's value as DataWorks does.
 *
 * <pre>
 * value   = { text | "${" pattern { offset } "}" | "$[" moment { offset } "]" | "$" builtIn }
 * moment  = pattern | "add_months(" pattern "," [ sign ] product ")"
 * offset  = sign product { "/" number }
 * product = number { "*" number }
 * </pre>
 */
final class TimeExpressions {
    /** $bizmonth is the business date's month unless that is the current month, so it is always the previous month. */
    private static final Map<String, String> BUILT_IN = Map.of(
            "bizdate", "${yyyymmdd}",
            "cyctime", "$[yyyymmddhh24miss]",
            "gmtdate", "$[yyyymmdd]",
            "bizmonth", "$[add_months(yyyymm,-1)]");

    private static final Pattern TEXT = Pattern.compile("[^$]+");
    private static final Pattern NAME = Pattern.compile("[A-Za-z]+");
    private static final Pattern NUMBER = Pattern.compile("[0-9]+");
    /** A hyphen before a digit is a minus sign. */
    private static final Pattern SEPARATOR = Pattern.compile("[-:/_. T](?=[a-z])");

    private static final long MAX_NUMBER = 999_999;
    private static final long SECONDS_PER_DAY = 86_400;

    /** An output format, such as yyyymmddhh24miss, and the smallest unit among its tokens. */
    private record DatePattern(DateTimeFormatter formatter, ChronoUnit smallestUnit) {}

    /** Longer tokens precede their prefixes. */
    private enum Token {
        YYYY("uuuu", ChronoUnit.YEARS),
        YY("uu", ChronoUnit.YEARS),
        MM("MM", ChronoUnit.MONTHS),
        DD("dd", ChronoUnit.DAYS),
        HH24("HH", ChronoUnit.HOURS),
        HH12("hh", ChronoUnit.HOURS),
        HH("hh", ChronoUnit.HOURS),
        MI("mm", ChronoUnit.MINUTES),
        SS("ss", ChronoUnit.SECONDS);

        final String javaPattern;
        final ChronoUnit unit;

        Token(String javaPattern, ChronoUnit unit) {
            this.javaPattern = javaPattern;
            this.unit = unit;
        }

        String getSymbol() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    private final String field;
    private final String value;
    private final ZonedDateTime scheduled;
    private int position;

    private TimeExpressions(String field, String value, ZonedDateTime scheduled) {
        this.field = field;
        this.value = value;
        this.scheduled = scheduled;
    }

    static boolean containsExpression(String value) {
        return value.contains("$");
    }

    static String evaluate(String field, String value, ZonedDateTime scheduled) {
        return new TimeExpressions(field, value, scheduled).parseValue();
    }

    private String parseValue() {
        StringBuilder result = new StringBuilder();
        while (position < value.length()) {
            if (accept("${")) {
                result.append(parseBusinessDate());
            } else if (accept("$[")) {
                result.append(parseScheduledTime());
            } else if (accept("$")) {
                result.append(parseBuiltIn());
            } else {
                result.append(consume(TEXT));
            }
        }
        return result.toString();
    }

    /** The day before the scheduled date. An offset is in the pattern's smallest unit. */
    private String parseBusinessDate() {
        int start = position;
        DatePattern pattern = parsePattern();
        if (pattern.smallestUnit().isTimeBased()) {
            throw createError(start, "${...} has no time of day; use $[...]");
        }
        ZonedDateTime time = scheduled.toLocalDate().minusDays(1).atStartOfDay(scheduled.getZone());
        while (isAtSign()) {
            time = time.plus(parseSignedProduct(), pattern.smallestUnit());
        }
        if (value.startsWith("/", position)) {
            throw createError(position, "${...} has no offsets in hours or minutes; use $[...]");
        }
        expect("}");
        return formatTime(pattern, time, start);
    }

    private String parseScheduledTime() {
        int start = position;
        ZonedDateTime time = scheduled;
        boolean addMonths = accept("add_months(");
        DatePattern pattern = parsePattern();
        if (addMonths) {
            expect(",");
            accept(" ");
            time = time.plusMonths(parseSignedProduct());
            expect(")");
        }
        while (isAtSign()) {
            time = addOffset(time);
        }
        expect("]");
        return formatTime(pattern, time, start);
    }

    /** Whole days are calendar days, regardless of daylight saving transitions. Fractions are elapsed time. */
    private ZonedDateTime addOffset(ZonedDateTime time) {
        long days = parseSignedProduct();
        if (!value.startsWith("/", position)) {
            return time.plusDays(days);
        }
        long seconds = days * SECONDS_PER_DAY;
        while (accept("/")) {
            int start = position;
            long divisor = parseNumber();
            if (divisor == 0 || seconds % divisor != 0) {
                throw createError(
                        start,
                        "the offset is not a whole number of seconds; write hours as N/24 and minutes as N/24/60");
            }
            seconds /= divisor;
        }
        return time.plusSeconds(seconds);
    }

    private String parseBuiltIn() {
        int start = position - 1;
        String name = consume(NAME);
        String expansion = name == null ? null : BUILT_IN.get(name);
        if (expansion == null) {
            throw createError(start, "expected $[...], ${...}, $bizdate, $bizmonth, $cyctime or $gmtdate");
        }
        return evaluate(field, expansion, scheduled);
    }

    private DatePattern parsePattern() {
        DateTimeFormatterBuilder format = new DateTimeFormatterBuilder();
        ChronoUnit smallest = ChronoUnit.FOREVER;
        while (true) {
            Token token = Stream.of(Token.values())
                    .filter(candidate -> value.startsWith(candidate.getSymbol(), position))
                    .findFirst()
                    .orElseThrow(() -> createError(position, "expected yyyy, yy, mm, dd, hh24, hh12, hh, mi or ss"));
            position += token.getSymbol().length();
            format.appendPattern(token.javaPattern);
            smallest = token.unit.compareTo(smallest) < 0 ? token.unit : smallest;
            String separator = consume(SEPARATOR);
            if (separator != null) {
                format.appendLiteral(separator);
            } else if (!createMatcher(NAME).lookingAt()) {
                return new DatePattern(format.toFormatter(Locale.ROOT), smallest);
            }
        }
    }

    private String formatTime(DatePattern pattern, ZonedDateTime time, int start) {
        if (time.getYear() < 1 || time.getYear() > 9999) {
            throw createError(start, "the result is outside the years 1 to 9999");
        }
        return pattern.formatter().format(time);
    }

    private boolean isAtSign() {
        return value.startsWith("-", position) || value.startsWith("+", position);
    }

    private long parseSignedProduct() {
        long sign = !accept("+") && accept("-") ? -1 : 1;
        int start = position;
        long product = parseNumber();
        while (accept("*")) {
            product = checkRange((double) (product * parseNumber()), start);
        }
        return sign * product;
    }

    private long parseNumber() {
        int start = position;
        String digits = consume(NUMBER);
        if (digits == null) {
            throw createError(start, "expected a number");
        }
        return checkRange(Double.parseDouble(digits), start);
    }

    private long checkRange(double number, int start) {
        if (number > MAX_NUMBER) {
            throw createError(start, "the number exceeds " + MAX_NUMBER);
        }
        return (long) number;
    }

    private boolean accept(String text) {
        boolean found = value.startsWith(text, position);
        position += found ? text.length() : 0;
        return found;
    }

    private void expect(String text) {
        if (!accept(text)) {
            throw createError(position, "expected '" + text + "'");
        }
    }

    private @Nullable String consume(Pattern pattern) {
        Matcher matcher = createMatcher(pattern);
        if (!matcher.lookingAt()) {
            return null;
        }
        position = matcher.end();
        return matcher.group();
    }

    private Matcher createMatcher(Pattern pattern) {
        return pattern.matcher(value).region(position, value.length());
    }

    private InvalidSpecException createError(int index, String problem) {
        return new InvalidSpecException(field, "'%s' at position %d: %s".formatted(value, index + 1, problem));
    }
}
