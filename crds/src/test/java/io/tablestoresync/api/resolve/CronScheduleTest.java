package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablestoresync.api.pod.RunRequest.Schedule;
import java.time.Instant;
import java.time.OffsetDateTime;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CronScheduleTest {

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            */20 * * * *        | 2026-01-05T10:20:00Z | 2026-01-05T10:20:00Z | 2026-01-05T10:40:00Z
            7/25 * * * *        | 2026-01-05T10:58:30Z | 2026-01-05T10:57:00Z | 2026-01-05T11:07:00Z
            10-40/30 8,,9 * * ? | 2026-01-05T09:41:00Z | 2026-01-05T09:40:00Z | 2026-01-06T08:10:00Z
            0 0 1 MAR-may *     | 2026-06-01T00:00:00Z | 2026-05-01T00:00:00Z | 2027-03-01T00:00:00Z
            0 0 ? * Tue/2       | 2026-01-07T00:00:00Z | 2026-01-06T00:00:00Z | 2026-01-08T00:00:00Z
            0 0 15 * sun        | 2026-01-12T00:00:00Z | 2026-01-11T00:00:00Z | 2026-01-15T00:00:00Z
            0 0 */7 * sun       | 2026-01-12T00:00:00Z | 2026-01-11T00:00:00Z | 2026-01-15T00:00:00Z
            0 0 */1 * sun       | 2026-01-12T00:00:00Z | 2026-01-11T00:00:00Z | 2026-01-18T00:00:00Z
            0 0 1-31 * sun      | 2026-01-12T00:00:00Z | 2026-01-12T00:00:00Z | 2026-01-13T00:00:00Z
            0 0 29 2 *          | 2026-01-12T00:00:00Z | 2024-02-29T00:00:00Z | 2028-02-29T00:00:00Z
            @hourly             | 2026-01-07T10:30:00Z | 2026-01-07T10:00:00Z | 2026-01-07T11:00:00Z
            @daily              | 2026-01-07T10:30:00Z | 2026-01-07T00:00:00Z | 2026-01-08T00:00:00Z
            @midnight           | 2026-01-07T10:30:00Z | 2026-01-07T00:00:00Z | 2026-01-08T00:00:00Z
            @weekly             | 2026-01-07T10:30:00Z | 2026-01-04T00:00:00Z | 2026-01-11T00:00:00Z
            @monthly            | 2026-01-07T10:30:00Z | 2026-01-01T00:00:00Z | 2026-02-01T00:00:00Z
            @yearly             | 2026-03-07T10:30:00Z | 2026-01-01T00:00:00Z | 2027-01-01T00:00:00Z
            @annually           | 2026-03-07T10:30:00Z | 2026-01-01T00:00:00Z | 2027-01-01T00:00:00Z
            """)
    void findsAdjacentSlotsInUtc(String cron, Instant time, Instant atOrBefore, Instant after) {
        assertThat(parseSchedule(cron, null).findSlotAtOrBefore(time)).contains(atOrBefore);
        assertThat(parseSchedule(cron, null).findSlotAfter(time)).contains(after);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            30 2 * * * | 2026-03-28T02:30+01:00 | 2026-03-30T02:30+02:00
            0 * * * *  | 2026-03-29T01:00+01:00 | 2026-03-29T03:00+02:00
            30 2 * * * | 2026-10-25T02:30+02:00 | 2026-10-25T02:30+01:00
            30 2 * * * | 2026-10-25T02:30+01:00 | 2026-10-26T02:30+01:00
            */30 * * * * | 2026-10-25T02:30+02:00 | 2026-10-25T02:00+01:00
            """)
    void skipsDstGapAndRepeatsDstOverlap(String cron, OffsetDateTime slot, OffsetDateTime next) {
        CronSchedule schedule = parseSchedule(cron, "Europe/Berlin");

        assertThat(schedule.findSlotAfter(slot.toInstant())).contains(next.toInstant());
        assertThat(schedule.findSlotAtOrBefore(next.toInstant().minusNanos(1))).contains(slot.toInstant());
    }

    @Test
    void findsNoSlotForNonexistentDate() {
        assertThat(parseSchedule("0 0 30 2 *", null).findSlotAfter(Instant.EPOCH))
                .isEmpty();
        assertThat(parseSchedule("0 0 30 2 *", null).findSlotAtOrBefore(Instant.EPOCH))
                .isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            * * * *               | neither five fields
            0 0 0 * * *           | neither five fields
            @reboot               | neither five fields
            @every 5m             | @every has no fixed slots
            CRON_TZ=UTC 0 * * * * | set spec.timeZone
            60 * * * *            | minute '60' is not from 0 to 59
            0 0 0 * *             | day of month '0' is not from 1 to 31
            0 0 L * *             | day of month 'L'
            0 0 * * 7             | day of week '7' is not from 0 to 6
            0 0 * * fri-mon       | ends before it starts
            */0 * * * *           | step of 0
            1-2-3 * * * *         | is not of the form
            """)
    void rejectsInvalidExpression(String cron, String expectedMessage) {
        assertThatThrownBy(() -> parseSchedule(cron, null))
                .hasMessageStartingWith("spec.schedule: ")
                .hasMessageContaining(expectedMessage);
    }

    @Test
    void rejectsTooManyPendingSlots() {
        Instant now = Instant.parse("2026-01-01T00:00:00Z");
        CronSchedule years = CronSchedule.of(new Schedule("@hourly", "2021-01-01"), "UTC");
        CronSchedule typo = CronSchedule.of(new Schedule("* * * * *", "0226-01-01"), "UTC");

        assertThat(years.checkPendingSlotCount(now)).isSameAs(years);
        assertThatThrownBy(() -> typo.checkPendingSlotCount(now))
                .hasMessageStartingWith("spec.startAt: more than 50000 slots");
    }

    private static CronSchedule parseSchedule(String cron, String zone) {
        return CronSchedule.of(new Schedule(cron, null), zone);
    }
}
