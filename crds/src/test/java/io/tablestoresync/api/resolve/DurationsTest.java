package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DurationsTest {
    @ParameterizedTest
    @CsvSource({"250ms, PT0.25S", "30s, PT30S", "5m, PT5M", "1h30m, PT1H30M", "7d, P7D", "1m1ms, PT1M0.001S"})
    void sumsComponents(String text, Duration duration) {
        assertThat(Durations.parse("timeout", text)).isEqualTo(duration);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "30", "-1s", "1.5h", "1 h", "1w", "PT1H", "9999999999d"})
    void rejectsInvalidDuration(String text) {
        assertThatThrownBy(() -> Durations.parse("timeout", text))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageStartingWith("timeout: '" + text + "' is not a duration");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0s", "30s", "1h30m", "7d", "1d12h"})
    void roundTripsThroughFormat(String text) {
        assertThat(Durations.format(Durations.parse("timeout", text))).isEqualTo(text);
    }
}
