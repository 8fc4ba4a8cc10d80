package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.tablestoresync.api.pod.RunRequest;
import io.tablestoresync.api.spec.Mode;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Specs that depend on the scheduled time: windows, parameters and schedules. */
class TimedResolutionTest {

    private static final Instant SLOT = Instant.parse("2026-04-23T11:00:00Z");
    private static final String HOUR = """
            parameters: {start: '$[yyyymmddhh24miss-1/24]', end: $cyctime}, window: {from: '${start}', to: '${end}'}""";

    @Test
    void substitutesParametersInAllSupportedFields() {
        ResolvedJob job = Resolver.resolve(Specs.createJobRequest("""
                mode: Continuous, initialCopy: false, timeZone: Asia/Shanghai,
                parameters: {now: $cyctime, day: $bizdate, n: 7},
                source: {table: 'cpu_${day}', measurement: 'm${n}', timeRange: {from: '${day}', to: '${now}'}},
                target: {table: '${table}_${n}'}, window: {from: '${day}'}, stopAt: '${now}'
                """), SLOT);

        long day = parseMicros("2026-04-21T16:00:00Z");
        assertThat(job.parameters())
                .containsExactly(Map.entry("day", "20260422"), Map.entry("n", "7"), Map.entry("now", "20260423190000"));
        assertThat(job.hasTimeExpressions()).isTrue();
        assertThat(job.copy().target().table()).isEqualTo("cpu_20260422_7");
        assertThat(job.copy().selection())
                .isEqualTo(new Selection("m7", day, TimeParser.toMicros(SLOT), List.of(), List.of()));
        assertThat(job.copy().fromMicros()).isEqualTo(day);
        assertThat(job.settings().stopAtMicros()).isEqualTo(TimeParser.toMicros(SLOT));
    }

    @Test
    void prefersScheduledTimeOfSpec() {
        RunRequest request =
                Specs.createJobRequest("mode: Incremental, timeZone: UTC, scheduledTime: 20200101, " + HOUR);

        assertThat(Resolver.resolve(request, SLOT).copy().toMicros()).isEqualTo(parseMicros("2020-01-01T00:00:00Z"));
    }

    @ParameterizedTest
    @CsvSource({
        "2026-10-25T00:00:00Z, 2026-10-24T23:00:00Z, 2026-10-25T01:00:00Z",
        "2026-10-25T01:00:00Z, 2026-10-25T00:00:00Z, 2026-10-25T01:00:00Z",
        "2026-10-25T02:00:00Z, 2026-10-25T00:00:00Z, 2026-10-25T02:00:00Z"
    })
    void widensWindowInDstOverlap(Instant slot, String from, String to) {
        CopyConfig copy = Resolver.resolve(
                        Specs.createScheduleRequest("timeZone: Europe/Berlin, template: {" + HOUR + "}"), slot)
                .copy();

        assertThat(copy.fromMicros()).isEqualTo(parseMicros(from));
        assertThat(copy.toMicros()).isEqualTo(parseMicros(to));
    }

    @Test
    void widensWindowInDstGap() {
        CopyConfig copy = Resolver.resolve(Specs.createJobRequest("""
                mode: Incremental, timeZone: Europe/Berlin, parameters: {t: 20260329023000}, window: {from: '${t}', to: '${t}'}
                """)).copy();

        assertThat(copy.fromMicros()).isEqualTo(parseMicros("2026-03-29T00:30:00Z"));
        assertThat(copy.toMicros()).isEqualTo(parseMicros("2026-03-29T01:30:00Z"));
    }

    @Test
    void comparesConstantAndTimeDependentBoundsOnlyAtActualTime() {
        RunRequest request = Specs.createJobRequest(
                "mode: Incremental, timeZone: UTC, parameters: {end: $cyctime}, window: {from: 20260401, to: '${end}'}");

        assertThat(Resolver.resolve(request).hasTimeExpressions()).isTrue();
        assertThatThrownBy(() -> Resolver.resolve(request, Instant.parse("2026-03-01T00:00:00Z")))
                .hasMessageStartingWith("spec.window: from must be before to");
    }

    @Test
    void acceptsEmptyWindowInSlot() {
        RunRequest monthToDate = Specs.createScheduleRequest("""
                timeZone: UTC, template: {parameters: {a: '$[yyyymm]01', b: $gmtdate}, window: {from: '${a}', to: '${b}'}}""");

        CopyConfig copy = Resolver.resolve(monthToDate, Instant.parse("2026-03-01T00:00:00Z"))
                .copy();

        assertThat(copy.fromMicros()).isEqualTo(copy.toMicros());
    }

    @Test
    void startsScheduleWithSnapshotOrAtStartAt() {
        String startAt = "startAt: '2026-04-01T00:00:00Z', ";

        assertThat(Resolver.resolve(Specs.createScheduleRequest(startAt)).copy())
                .extracting(CopyConfig::mode, CopyConfig::initialCopy, CopyConfig::fromMicros)
                .containsExactly(Mode.INCREMENTAL, true, null);
        assertThat(Resolver.resolve(Specs.createScheduleRequest(startAt + "template: {initialCopy: false}"))
                        .copy())
                .extracting(CopyConfig::initialCopy, CopyConfig::fromMicros)
                .containsExactly(false, parseMicros("2026-04-01T00:00:00Z"));
    }

    /** Stored offsets are looked up by this hash, so a change would restart every schedule. */
    @Test
    void matchesPinnedHashInEverySlot() {
        RunRequest request = Specs.createScheduleRequest("timeZone: UTC, template: {" + HOUR + "}");

        assertThat(Resolver.resolve(request, SLOT).hash())
                .isEqualTo(Resolver.resolve(request).hash())
                .isEqualTo("v1-365b8ef9860b27444264");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedule: '@daily'                      |                                  | true
            suspend: true                           |                                  | true
            timeZone: Asia/Shanghai                 |                                  | true
                                                    | settleTime: 1s, rerun: 2         | true
            startAt: '2026-04-01T00:00:00Z'         |                                  | false
                                                    | initialCopy: false               | false
                                                    | parameters: {a: b}               | false
                                                    | window: {from: '2026-04-01T00:00:00Z'} | false
            """)
    void changesScheduleHashOnlyWithCopiedData(String fields, String template, boolean same) {
        String edit = fields == null ? "template: {" + template + "}" : fields;

        assertThat(getScheduleHash(edit).equals(getScheduleHash(""))).isEqualTo(same);
    }

    @Test
    void includesZoneInHashWithTimeExpression() {
        String timed = ", template: {parameters: {day: $bizdate}}";

        assertThat(getScheduleHash("timeZone: UTC" + timed))
                .isNotEqualTo(getScheduleHash("timeZone: Asia/Shanghai" + timed));
    }

    @Test
    void excludesStopAtFromHash() {
        assertThat(Resolver.resolve(Specs.createJobRequest("mode: Continuous, stopAt: '2026-04-01T00:00:00Z'"))
                        .hash())
                .isEqualTo(Resolver.resolve(Specs.createJobRequest("mode: Continuous"))
                        .hash());
    }

    @ParameterizedTest
    @CsvSource({"17, 1, has more than 16", "8, 128, the maximum is 768", "1, 129, up to 128 characters"})
    void rejectsParametersAboveSizeLimits(int count, int length, String expectedMessage) {
        String parameters = IntStream.range(0, count)
                .mapToObj(i -> "p" + i + ": " + "x".repeat(length))
                .collect(Collectors.joining(", ", "parameters: {", "}"));

        assertThatThrownBy(() -> Resolver.check(Specs.parseSyncJob(parameters))).hasMessageContaining(expectedMessage);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            schedule: null                             | spec.schedule: is required
            template: null                             | spec.template: is required
            timeZone: '+08:00'                         | spec.timeZone: a CronJob does not accept a UTC offset
            startAt: 20260401                          | spec.startAt: '20260401' has no offset
            template: {timeZone: UTC}                  | spec.template.timeZone:
            template: {suspend: false}                 | spec.template.suspend:
            template: {scheduledTime: 20260401}        | spec.template.scheduledTime:
            template: {mode: Continuous}               | spec.template.mode:
            template: {stopAt: 20260401}               | spec.template.stopAt:
            template: {mode: Full, initialCopy: true}  | spec.template.initialCopy:
            template: {mode: Full, window: {from: 1}}  | spec.template.window:
            template: {window: {to: 1}}                | spec.template.window.from: is required
            template: {workers: 0}                     | spec.template.workers:
            """)
    void reportsInvalidScheduleField(String fields, String message) {
        assertThatThrownBy(() -> Resolver.check(Specs.parseSyncSchedule(fields)))
                .hasMessageStartingWith(message);
    }

    private static String getScheduleHash(String fields) {
        return Resolver.resolve(Specs.createScheduleRequest(fields)).hash();
    }

    private static long parseMicros(String time) {
        return TimeParser.toMicros(Instant.parse(time));
    }
}
