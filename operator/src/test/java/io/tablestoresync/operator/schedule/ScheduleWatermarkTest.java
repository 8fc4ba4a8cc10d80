package io.tablestoresync.operator.schedule;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ScheduleWatermarkTest {
    private static final Instant START_TIME = Instant.parse("2027-01-01T00:30:00Z");

    private final ScheduleWatermark initial =
            new ScheduleWatermark(null, null, null, null, null).withCopyHash("copy", START_TIME);

    @ParameterizedTest
    @CsvSource({
        "SUCCEEDED, Completed, 2027-01-01T03:00:00Z, 2027-01-01T04:10:00Z",
        "SKIPPED,   NotDue,    2027-01-01T03:00:00Z,",
        "SKIPPED,   TakenOver, 2027-01-01T00:30:00Z,",
        "FAILED,    Timeout,   2027-01-01T00:30:00Z,"
    })
    void coversScheduledTimesUpToRunStart(Phase phase, Reason reason, String covered, String lastSuccess) {
        ObservedRun run = new ObservedRun(
                "job",
                "copy",
                "2027-01-01T03:00:00Z",
                Report.create(phase, reason, "Ended."),
                Instant.parse("2027-01-01T04:10:00Z"));

        assertThat(initial.withRun(run))
                .extracting(ScheduleWatermark::coveredThrough, ScheduleWatermark::lastSuccessTime)
                .containsExactly(covered, lastSuccess);
    }

    @Test
    void resetsOnlyWhenCopyHashChanges() {
        Instant later = START_TIME.plus(Duration.ofDays(1));

        assertThat(initial.withCopyHash("copy", later).coveredThrough()).isEqualTo(START_TIME.toString());
        assertThat(initial.withCopyHash("other", later).coveredThrough()).isEqualTo(later.toString());
    }
}
