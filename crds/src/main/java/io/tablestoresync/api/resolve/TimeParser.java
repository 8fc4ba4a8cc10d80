package io.tablestoresync.api.resolve;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.DateTimeParseException;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.zone.ZoneOffsetTransition;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Parses the times in a spec. A time without an offset requires a zone, because a default could shift the range. */
final class TimeParser {
    private static final List<DateTimeFormatter> FORMATS = Stream.of(
                    buildDateTimeFormat('T'),
                    buildDateTimeFormat(' '),
                    buildYearFormat("MMddHHmmss"),
                    buildYearFormat("MMdd"),
                    buildYearFormat("-M-d"))
            .map(format -> format.toFormatter(Locale.ROOT).withResolverStyle(ResolverStyle.STRICT))
            .toList();

    private TimeParser() {}

    static ZoneId parseZone(String field, String text) {
        try {
            return ZoneId.of(ZoneId.getAvailableZoneIds().stream()
                    .filter(text.strip()::equalsIgnoreCase)
                    .findAny()
                    .orElse(text.strip()));
        } catch (DateTimeException e) {
            throw new InvalidSpecException(
                    field, "'%s' is not a time zone; use a value such as Asia/Shanghai or UTC".formatted(text));
        }
    }

    /** How to resolve a local time in a daylight saving gap or overlap. */
    enum Ambiguity {
        REJECT,
        EARLIER,
        LATER
    }

    static Instant parse(String field, String text, @Nullable ZoneId zone) {
        return parse(field, text, zone, Ambiguity.REJECT);
    }

    static Instant parse(String field, String text, @Nullable ZoneId zone, Ambiguity ambiguity) {
        TemporalAccessor parsed = FORMATS.stream()
                .flatMap(format -> tryParse(format, text.strip().replace('/', '-')).stream())
                .findFirst()
                .orElseThrow(() -> new InvalidSpecException(
                        field,
                        ("'%s' is not a time; use a value such as 2026-01-31T08:00:00+08:00, 2026-01-31"
                                        + " 08:00:00, 2026-01-31, 20260131080000 or 20260131")
                                .formatted(text)));
        if (parsed instanceof OffsetDateTime exact) {
            return exact.toInstant();
        }
        if (zone == null) {
            throw new InvalidSpecException(
                    field,
                    "'%s' has no offset; set spec.timeZone, such as Asia/Shanghai, or add an offset".formatted(text));
        }
        if (parsed instanceof LocalDate day) {
            return day.atStartOfDay(zone).toInstant();
        }
        LocalDateTime local = LocalDateTime.from(parsed);
        ZoneOffsetTransition transition = zone.getRules().getTransition(local);
        if (transition == null) {
            return local.atZone(zone).toInstant();
        }
        List<Instant> candidates =
                List.of(local.toInstant(transition.getOffsetBefore()), local.toInstant(transition.getOffsetAfter()));
        return switch (ambiguity) {
            case EARLIER -> Collections.min(candidates);
            case LATER -> Collections.max(candidates);
            case REJECT ->
                throw new InvalidSpecException(
                        field,
                        "'%s' is skipped or repeated by a daylight saving transition in %s; add an offset"
                                .formatted(text, zone));
        };
    }

    /** Rounds up, which is exact for an inclusive start and an exclusive end. Clamps to 0, the minimum point time. */
    static long toMicros(Instant time) {
        return Math.max(0, time.getEpochSecond() * 1_000_000 + (time.getNano() + 999) / 1000);
    }

    private static Optional<TemporalAccessor> tryParse(DateTimeFormatter format, String text) {
        try {
            return Optional.of(format.parseBest(text, OffsetDateTime::from, LocalDateTime::from, LocalDate::from));
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }

    private static DateTimeFormatterBuilder buildYearFormat(String patternAfterYear) {
        return new DateTimeFormatterBuilder()
                .parseCaseInsensitive()
                .appendValue(ChronoField.YEAR, 4)
                .appendPattern(patternAfterYear);
    }

    private static DateTimeFormatterBuilder buildDateTimeFormat(char separator) {
        return buildYearFormat("-M-d")
                .appendLiteral(separator)
                .append(DateTimeFormatter.ISO_LOCAL_TIME)
                .appendPattern("[ ][XXX][XX]");
    }
}
