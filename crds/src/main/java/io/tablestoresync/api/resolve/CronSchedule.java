package io.tablestoresync.api.resolve;

import static java.util.Comparator.naturalOrder;

import io.tablestoresync.api.pod.RunRequest.Schedule;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The slots of a schedule: the times at which its CronJob fires. As in Kubernetes, a local time in a daylight saving
 * gap has no slot, and one in an overlap has two.
 */
public final class CronSchedule {
    /** Covers the longest interval between two leap days, so an expression with no slot in it never fires. */
    private static final int MAX_SEARCH_DAYS = 8 * 366;

    /** Over five years of hourly slots. */
    private static final int MAX_PENDING_SLOTS = 50_000;

    private final CronExpression expression;
    private final ZoneId zone;
    private final @Nullable Instant startAt;

    private CronSchedule(CronExpression expression, ZoneId zone, @Nullable Instant startAt) {
        this.expression = expression;
        this.zone = zone;
        this.startAt = startAt;
    }

    /** Throws {@link InvalidSpecException} for the first error. A null {@code timeZone} means UTC. */
    public static CronSchedule of(Schedule schedule, @Nullable String timeZone) {
        CronExpression expression = CronExpression.parse(SpecAssert.requireSet(CronExpression.FIELD, schedule.cron()));
        ZoneId zone = TimeParser.parseZone("spec.timeZone", timeZone == null ? "UTC" : timeZone);
        boolean isNamedZone = ZoneId.getAvailableZoneIds().contains(zone.getId());
        SpecAssert.require(
                "spec.timeZone",
                isNamedZone,
                "a CronJob does not accept a UTC offset; use a zone such as Asia/Shanghai or UTC");
        Instant startAt = schedule.startAt() == null
                ? null
                : TimeParser.parse("spec.startAt", schedule.startAt(), timeZone == null ? null : zone);
        return new CronSchedule(expression, zone, startAt);
    }

    /** The first slot strictly after {@code time}, ignoring {@code startAt}. */
    public Optional<Instant> findSlotAfter(Instant time) {
        return iterateDays(time, 1)
                .flatMap(day -> getSlotsOn(day).filter(time::isBefore).min(naturalOrder()).stream())
                .findFirst();
    }

    /** The last slot at or before {@code time}, ignoring {@code startAt}. */
    public Optional<Instant> findSlotAtOrBefore(Instant time) {
        return iterateDays(time, -1)
                .flatMap(day -> getSlotsOn(day).filter(slot -> !slot.isAfter(time)).max(naturalOrder()).stream())
                .findFirst();
    }

    /** The inclusive lower bound of the slots to run. */
    public @Nullable Instant getStartAt() {
        return startAt;
    }

    /** Throws {@link InvalidSpecException} if too many slots are pending between {@code startAt} and {@code now}. */
    public CronSchedule checkPendingSlotCount(Instant now) {
        Instant start = startAt;
        if (start == null) {
            return this;
        }
        LocalDate firstDay = LocalDate.ofInstant(start, zone);
        LocalDate today = LocalDate.ofInstant(now, zone);
        long pendingCount = Stream.iterate(firstDay, day -> !day.isAfter(today), day -> day.plusDays(1))
                .flatMap(this::getSlotsOn)
                .filter(slot -> !slot.isBefore(start) && !slot.isAfter(now))
                .limit(MAX_PENDING_SLOTS + 1)
                .count();
        SpecAssert.require(
                "spec.startAt",
                pendingCount <= MAX_PENDING_SLOTS,
                "more than %d slots are pending since this time; set a later startAt, or backfill with one SyncJob"
                        .formatted(MAX_PENDING_SLOTS));
        return this;
    }

    public ZoneId getZone() {
        return zone;
    }

    private Stream<LocalDate> iterateDays(Instant from, int step) {
        return Stream.iterate(LocalDate.ofInstant(from, zone), day -> day.plusDays(step))
                .limit(MAX_SEARCH_DAYS);
    }

    private Stream<Instant> getSlotsOn(LocalDate day) {
        var rules = zone.getRules();
        return expression
                .getTimesOn(day)
                .flatMap(local -> rules.getValidOffsets(local).stream().map(local::toInstant));
    }
}
