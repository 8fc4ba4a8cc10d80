package io.tablestoresync.api.resolve;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import io.tablestoresync.api.resolve.CronField.Kind;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** A cron expression, parsed like the CronJob controller does (the standard parser of robfig/cron v3). */
record CronExpression(CronField minute, CronField hour, CronField dayOfMonth, CronField month, CronField dayOfWeek) {
    static final String FIELD = "spec.schedule";

    private static final Map<String, String> MACROS = Map.of(
            "@yearly", "0 0 1 1 *",
            "@annually", "0 0 1 1 *",
            "@monthly", "0 0 1 * *",
            "@weekly", "0 0 * * 0",
            "@daily", "0 0 * * *",
            "@midnight", "0 0 * * *",
            "@hourly", "0 * * * *");

    static CronExpression parse(String expression) {
        SpecAssert.require(FIELD, !expression.contains("TZ="), "must not contain a time zone; set spec.timeZone");
        SpecAssert.require(
                FIELD,
                !expression.startsWith("@every"),
                "@every has no fixed slots; use a cron expression, such as '*/5 * * * *'");
        List<String> fields = Splitter.on(CharMatcher.anyOf(" \t\r\n"))
                .omitEmptyStrings()
                .splitToList(MACROS.getOrDefault(expression, expression));
        SpecAssert.require(
                FIELD,
                fields.size() == 5,
                "'%s' is neither five fields (minute, hour, day of month, month, day of week) nor @hourly, @daily, @weekly, @monthly or @yearly"
                        .formatted(expression));
        return new CronExpression(
                CronField.parse(Kind.MINUTE, fields.get(0)),
                CronField.parse(Kind.HOUR, fields.get(1)),
                CronField.parse(Kind.DAY_OF_MONTH, fields.get(2)),
                CronField.parse(Kind.MONTH, fields.get(3)),
                CronField.parse(Kind.DAY_OF_WEEK, fields.get(4)));
    }

    Stream<LocalDateTime> getTimesOn(LocalDate day) {
        return matchesDay(day)
                ? hour.values().stream().flatMap(h -> minute.values().stream().map(m -> day.atTime(h, m)))
                : Stream.empty();
    }

    /** If both day fields are restricted, a match of either is sufficient. */
    private boolean matchesDay(LocalDate day) {
        boolean byDate = dayOfMonth.contains(day.getDayOfMonth());
        boolean byWeekday = dayOfWeek.contains(day.getDayOfWeek().getValue() % 7);
        boolean needsBoth = dayOfMonth.wildcard() || dayOfWeek.wildcard();
        return month.contains(day.getMonthValue()) && (needsBoth ? byDate && byWeekday : byDate || byWeekday);
    }
}
