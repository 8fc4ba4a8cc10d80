package io.tablestoresync.worker.app.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.pod.Report;
import io.tablestoresync.api.status.Phase;
import io.tablestoresync.api.status.Reason;
import io.tablestoresync.worker.engine.state.Json;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.api.Test;

class RetentionWarningTest {
    private static final Instant NOW = Instant.parse("2026-01-02T00:00:00Z");

    private final RetentionWarning warning = new RetentionWarning(false);

    @Test
    void warnsOncePerCrossingOfHalfTheRetention() {
        assertThat(warning.check(createReport("Running", 12), NOW)).isEmpty();
        assertThat(warning.check(createReport("Running", 20), NOW).orElseThrow())
                .contains("RetentionLow", "since 2026-01-01T04:00:00Z", "until 2026-01-02T04:00:00Z");
        assertThat(warning.check(Report.create(Phase.PENDING, Reason.TargetBusy, ""), NOW))
                .isEmpty();
        assertThat(warning.check(createReport("Running", 21), NOW)).isEmpty();
        assertThat(warning.check(createReport("Running", 1), NOW)).isEmpty();
        assertThat(warning.check(createReport("Suspended", 13), NOW)).isPresent();
    }

    @Test
    void warnsAfterSuccessOnlyForSchedule() {
        assertThat(warning.check(createReport("Succeeded", 20), NOW)).isEmpty();
        assertThat(warning.check(createReport("Failed", 20), NOW)).isPresent();
        assertThat(new RetentionWarning(true).check(createReport("Succeeded", 20), NOW))
                .isPresent();
    }

    private static Report createReport(String phase, int lagHours) {
        return Json.read("""
                {"phase": "%s", "reason": "CatchingUp", "message": "",
                 "stream": {"readThrough": "%s", "retentionSeconds": 86400}}
                """.formatted(phase, NOW.minus(Duration.ofHours(lagHours))), Report.class);
    }
}
