package io.tablestoresync.worker.app.log;

import java.time.Instant;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.slf4j.event.Level;

/**
 * A log event. Both formats escape control characters, so a value cannot break the line or inject a terminal sequence.
 *
 * @param fields the non-null key-value pairs, in the order in which they were added
 */
public record LogLine(Instant time, Level level, String message, Map<String, Object> fields) {
    private static final DateTimeFormatter TIME_FORMAT =
            new DateTimeFormatterBuilder().appendInstant(3).toFormatter(Locale.ROOT);
    private static final Set<String> RESERVED_KEYS = Set.of("time", "level", "message");
    private static final Pattern CONTROL_CHARACTER = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");
    private static final Pattern UNQUOTED_TEXT = Pattern.compile("[\\p{Graph}&&[^\"=\\\\]]+");

    public String toText() {
        StringBuilder line = new StringBuilder(TIME_FORMAT.format(time));
        line.append(' ').append(level).append(' ').append(escapeControlCharacters(message));
        fields.forEach((key, value) ->
                line.append(' ').append(quoteIfNeeded(key)).append('=').append(quoteIfNeeded(value.toString())));
        return line.toString();
    }

    /** A key that collides with {@code time}, {@code level} or {@code message} gets an underscore prefix. */
    public String toJson() {
        StringBuilder line = new StringBuilder("{\"time\":\"").append(TIME_FORMAT.format(time));
        line.append("\",\"level\":\"").append(level).append("\",\"message\":").append(quote(message));
        fields.forEach((key, value) -> line.append(',')
                .append(quote(RESERVED_KEYS.contains(key) ? "_" + key : key))
                .append(':')
                .append(isJsonLiteral(value) ? value : quote(value.toString())));
        return line.append('}').toString();
    }

    private static boolean isJsonLiteral(Object value) {
        return value instanceof Boolean || (value instanceof Number number && Double.isFinite(number.doubleValue()));
    }

    private static String quoteIfNeeded(String text) {
        return UNQUOTED_TEXT.matcher(text).matches() ? text : quote(text);
    }

    private static String quote(String text) {
        return '"' + escapeControlCharacters(text.replace("\\", "\\\\").replace("\"", "\\\"")) + '"';
    }

    private static String escapeControlCharacters(String text) {
        return CONTROL_CHARACTER
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        "\\u%04x".formatted(match.group().codePointAt(0))));
    }
}
