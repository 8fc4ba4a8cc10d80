package io.tablestoresync.worker.engine.run;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.api.resolve.RunSettings;
import io.tablestoresync.api.spec.ErrorLimit;
import io.tablestoresync.worker.engine.concurrent.TimingConfig;
import java.time.Duration;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

class StallDetectorTest {
    private static final RunSettings DEFAULTS = new RunSettings(
            false,
            false,
            ErrorLimit.NONE,
            1,
            null,
            null,
            null,
            3,
            Duration.ofSeconds(30),
            null,
            null,
            Duration.ofMinutes(5));

    private final StallDetector detector = new StallDetector(DEFAULTS, TimingConfig.DEFAULT, 0);

    @Test
    void failsAfterTwelveMinutesByDefault() {
        long seconds = LongStream.range(1, 3600)
                .filter(second ->
                        detector.check(Duration.ofSeconds(second).toNanos()).isPresent())
                .findFirst()
                .orElseThrow();

        assertThat(seconds).isEqualTo(12 * 60 + 1);
    }

    @Test
    void ignoresTimeWhileProcessIsSuspended() {
        assertThat(detector.check(Duration.ofHours(5).toNanos())).isEmpty();
    }
}
