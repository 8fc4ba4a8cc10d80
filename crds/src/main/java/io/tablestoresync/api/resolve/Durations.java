package io.tablestoresync.api.resolve;

import static java.util.Objects.requireNonNull;

import io.tablestoresync.api.spec.NamePatterns;
import java.time.Duration;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Durations in Kubernetes notation, such as 30s or 1h30m, extended with days. */
public final class Durations {
    private static final Pattern PART = Pattern.compile("([0-9]+)(ms|s|m|h|d)");
    private static final Map<String, Long> MILLIS_BY_UNIT =
            Map.of("ms", 1L, "s", 1000L, "m", 60_000L, "h", 3_600_000L, "d", 86_400_000L);

    private Durations() {}

    public static Duration parse(String field, String text) {
        if (!text.matches(NamePatterns.DURATION)) {
            throw new InvalidSpecException(
                    field, "'%s' is not a duration; use a value such as 30s, 5m, 1h30m or 7d".formatted(text));
        }
        return PART.matcher(text)
                .results()
                .map(part -> Long.parseLong(part.group(1)) * requireNonNull(MILLIS_BY_UNIT.get(part.group(2))))
                .map(Duration::ofMillis)
                .reduce(Duration.ZERO, Duration::plus);
    }

    public static String format(Duration duration) {
        String days = duration.toDays() == 0 ? "" : duration.toDays() + "d";
        Duration remainder = duration.minusDays(duration.toDays());
        return remainder.isZero() && !days.isEmpty()
                ? days
                : days + remainder.toString().substring(2).toLowerCase(Locale.ROOT);
    }
}
