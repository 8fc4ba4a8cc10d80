package io.tablestoresync.worker.app.dataworks;

import static java.time.format.DateTimeFormatter.BASIC_ISO_DATE;
import static java.util.Objects.requireNonNull;

import com.google.common.collect.Range;
import com.google.common.collect.RangeSet;
import com.google.common.collect.TreeRangeSet;
import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.resolve.CopyConfig;
import io.tablestoresync.api.resolve.CronSchedule;
import io.tablestoresync.api.resolve.Resolver;
import io.tablestoresync.api.spec.TimeRange;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Translates a stream reader's window, which has one of three forms. */
final class WindowTranslator {
    /** Covers more than a day at five-minute intervals. */
    private static final int SAMPLED_SLOT_COUNT = 300;

    private static final Instant SAMPLE_START = Instant.parse("2026-01-01T00:00:00Z");
    private static final Map<String, String> BUILT_IN = Map.of("$bizdate", "${yyyymmdd}", "$gmtdate", "$[yyyymmdd]");

    private WindowTranslator() {}

    static TimeRange readWindow(ScriptNode reader, ScriptVariables variables, boolean hasTimeZone) {
        boolean millis = hasAny(reader, "startTimestampMillis", "endTimestampMillis");
        boolean strings = hasAny(reader, "startTimeString", "endTimeString");
        boolean date = hasAny(reader, "date");
        if (Stream.of(millis, strings, date).filter(form -> form).count() != 1) {
            throw reader.createError("requires exactly one window: date, or startTimeString and endTimeString,"
                    + " or startTimestampMillis and endTimestampMillis");
        }
        if (millis) {
            return new TimeRange(
                    EpochTimes.parseWindowBound(reader.getRequired("startTimestampMillis")),
                    EpochTimes.parseWindowBound(reader.getRequired("endTimestampMillis")));
        }
        ScriptNode start = reader.getRequired(date ? "date" : "startTimeString");
        String from = start.getTemplate().strip();
        start.rejectIf(!hasTimeZone, "has no time zone. " + Importer.TIME_ZONE_HINT);
        String to = date
                ? getNextDay(from, start, variables)
                : reader.getRequired("endTimeString").getTemplate().strip();
        return new TimeRange(from, to);
    }

    /** Returns whether the union of the schedule's windows, in any order, has a gap. */
    static boolean hasGaps(RunRequest schedule) {
        CronSchedule slots = CronSchedule.of(
                requireNonNull(schedule.schedule()), schedule.spec().timeZone());
        RangeSet<Long> covered = TreeRangeSet.create();
        Optional<Instant> slot = slots.findSlotAfter(SAMPLE_START);
        for (int count = 0; count < SAMPLED_SLOT_COUNT && slot.isPresent(); count++) {
            CopyConfig copy = Resolver.resolve(schedule, slot.get()).copy();
            if (copy.fromMicros() != null && copy.toMicros() != null && copy.fromMicros() < copy.toMicros()) {
                covered.add(Range.closedOpen(copy.fromMicros(), copy.toMicros()));
            }
            slot = slots.findSlotAfter(slot.get());
        }
        return covered.asRanges().size() > 1;
    }

    private static boolean hasAny(ScriptNode reader, String... names) {
        return Stream.of(names).map(reader::get).filter(ScriptNode::isSet).count() > 0;
    }

    private static String getNextDay(String day, ScriptNode date, ScriptVariables variables) {
        if (!ScriptVariables.containsReference(day)) {
            try {
                return LocalDate.parse(day, BASIC_ISO_DATE).plusDays(1).format(BASIC_ISO_DATE);
            } catch (DateTimeException e) {
                throw date.createError("must be a date like 20260131");
            }
        }
        String name = day.replaceFirst("^\\$\\{(\\w+)}$", "$1");
        String definition = variables.getTimeExpressions().getOrDefault(name, "");
        String expression = BUILT_IN.getOrDefault(definition, definition);
        if (!expression.matches("\\$[{\\[]yyyy-?mm-?dd[-+*/0-9]*[}\\]]")) {
            throw date.createError("must be one parameter for a day, such as $bizdate or ${yyyymmdd-1}");
        }
        int last = expression.length() - 1;
        return variables.defineParameter(
                name + "End", expression.substring(0, last) + "+1" + expression.substring(last));
    }
}
