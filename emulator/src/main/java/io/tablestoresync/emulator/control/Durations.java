package io.tablestoresync.emulator.control;

import static com.google.common.base.Preconditions.checkArgument;

import java.time.Duration;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parses durations such as {@code 20ms}, {@code 2s}, {@code 5m}, {@code 1h} and {@code 7d}. */
public final class Durations {
    private static final Pattern PATTERN = Pattern.compile("(\\d+)(ms|s|m|h|d)");

    private Durations() {}

    public static Duration parse(String text) {
        if (text.equals("0")) {
            return Duration.ZERO;
        }
        Matcher match = PATTERN.matcher(text);
        checkArgument(match.matches(), "expected a duration such as 20ms, 2s, 5m, 1h or 7d but got '%s'", text);
        long amount = Long.parseLong(match.group(1));
        return switch (match.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "s" -> Duration.ofSeconds(amount);
            case "m" -> Duration.ofMinutes(amount);
            case "h" -> Duration.ofHours(amount);
            default -> Duration.ofDays(amount);
        };
    }
}
