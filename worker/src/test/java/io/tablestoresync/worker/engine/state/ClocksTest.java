package io.tablestoresync.worker.engine.state;

import static org.assertj.core.api.Assertions.assertThat;

import io.tablestoresync.worker.engine.connector.SourceTime;
import java.time.Duration;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClocksTest {
    private static final Instant NOW = Instant.parse("2026-01-01T12:00:00Z");

    /** Each bound includes both the stored time and that time plus the skew, unless the skew is below 1 s. */
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            # source skew | earliest offset | latest offset, all in milliseconds
            0             | 0               | 0
            999           | 0               | 0
            -999          | 0               | 0
            1000          | 0               | 1000
            -1000         | -1000           | 0
            600000        | 0               | 600000
            -600000       | -600000         | 0
            """)
    void boundsSourceTimeOfStateTime(long skewMillis, long earliestOffsetMillis, long latestOffsetMillis) {
        Clocks clocks = new Clocks(NOW, SourceTime.from(NOW.plusMillis(skewMillis)));
        Instant stateTime = NOW.minus(Duration.ofHours(1));

        assertThat(clocks.toEarliestSourceTime(stateTime).toInstant())
                .isEqualTo(stateTime.plusMillis(earliestOffsetMillis));
        assertThat(clocks.toLatestSourceTime(stateTime).toInstant())
                .isEqualTo(stateTime.plusMillis(latestOffsetMillis));
    }
}
