package io.tablestoresync.worker.app.dataworks;

import com.google.common.collect.Range;
import io.tablestoresync.api.spec.TimeRange;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.Stream;

/** Parses a script's epoch timestamps. Rejects a value whose magnitude suggests another unit or format. */
final class EpochTimes {
    /** The years 2000 to 2286. The same times in seconds, in microseconds or as yyyymmddhh24miss lie outside it. */
    private static final Range<Long> PLAUSIBLE_MILLIS = Range.closed(946_684_800_000L, 9_999_999_999_999L);

    private EpochTimes() {}

    /** Translates a reader's {@code timeRange} into {@code source.timeRange}. */
    static void translateRange(ScriptSections sections, YamlBuilder source) {
        ScriptNode range = sections.reader().get("timeRange");
        Optional<Long> begin = range.get("begin").getLong().filter(value -> value != 0);
        Optional<Long> end = range.get("end").getLong().filter(value -> value != Long.MAX_VALUE);
        List<Long> bounds = Stream.concat(begin.stream(), end.stream()).toList();
        if (bounds.isEmpty()) {
            return;
        }
        ChronoUnit unit;
        if (sections.dataWorks()) {
            unit = inferUnit(range, bounds);
            source.addComment("timeRange is interpreted as %s since 1970, based on its magnitude."
                    .formatted(unit == ChronoUnit.MICROS ? "microseconds" : "milliseconds"));
        } else {
            unit = ChronoUnit.MILLIS;
            begin.ifPresent(version -> checkVersion(range.get("begin"), version));
            end.ifPresent(version -> checkVersion(range.get("end"), version));
        }
        Function<Long, String> format = value -> Instant.EPOCH.plus(value, unit).toString();
        String from = begin.map(format).orElse(null);
        source.put("timeRange", new TimeRange(from, end.map(format).orElse(null)));
    }

    /** DataWorks' guides also assign time expressions to these parameters, which then evaluate to a local time. */
    static String parseWindowBound(ScriptNode bound) {
        String template = bound.getTemplate().strip();
        if (ScriptVariables.containsReference(template)) {
            return template;
        }
        return bound.getLong()
                .filter(PLAUSIBLE_MILLIS)
                .map(millis -> Instant.ofEpochMilli(millis).toString())
                .orElseThrow(() -> bound.createError(template + " is not milliseconds since 1970 of a year from 2000 to"
                        + " 2286; for local times such as 20260131080000, use startTimeString and endTimeString"));
    }

    /** DataWorks' manual specifies microseconds, but its sample has milliseconds, so scripts have either. */
    private static ChronoUnit inferUnit(ScriptNode range, List<Long> bounds) {
        if (bounds.stream().allMatch(PLAUSIBLE_MILLIS)) {
            return ChronoUnit.MILLIS;
        }
        if (bounds.stream().allMatch(micros -> PLAUSIBLE_MILLIS.contains(micros / 1000))) {
            return ChronoUnit.MICROS;
        }
        throw range.createError(
                "begin and end must both be microseconds, or both milliseconds, since 1970, of a year from"
                        + " 2000 to 2286; omit either for no bound, or remove timeRange and set source.timeRange in the result");
    }

    /** DataX always reads milliseconds. An application may number its versions from 0. */
    private static void checkVersion(ScriptNode bound, long version) {
        boolean outOfRange = version < 0 || version > PLAUSIBLE_MILLIS.upperEndpoint();
        bound.rejectIf(
                outOfRange, version + " is not milliseconds since 1970 of a year up to 2286; omit it for no bound");
    }
}
