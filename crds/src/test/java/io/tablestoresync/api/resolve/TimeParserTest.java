package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.time.Instant;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class TimeParserTest {
    private static final ZoneId SHANGHAI = ZoneId.of("Asia/Shanghai");

    @ParameterizedTest
    @CsvSource({
        "2026-01-31T08:00:00Z, 2026-01-31T08:00:00Z",
        "2026-01-31t08:00:00.000001z, 2026-01-31T08:00:00.000001Z",
        "2026-01-31T08:00:00-05:00, 2026-01-31T13:00:00Z",
        "2026-01-31 08:00:00 +0100, 2026-01-31T07:00:00Z",
        "2026-01-31 08:00:00, 2026-01-31T00:00:00Z",
        "2026-01-31T08:00, 2026-01-31T00:00:00Z",
        "20260131080000, 2026-01-31T00:00:00Z",
        "2026-01-31, 2026-01-30T16:00:00Z",
        "2026/1/31, 2026-01-30T16:00:00Z",
        "20260131, 2026-01-30T16:00:00Z"
    })
    void usesZoneOnlyWithoutOffset(String text, Instant time) {
        assertThat(TimeParser.parse("from", text, SHANGHAI)).isEqualTo(time);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"", "yesterday", "2026-02-30", "20261301", "1769817600", "1769817600000", "2026-01-31 25:00:00"})
    void rejectsInvalidTime(String text) {
        assertThatThrownBy(() -> TimeParser.parse("from", text, SHANGHAI)).hasMessageContaining("is not a time");
    }

    @Test
    void requiresZoneWithoutOffset() {
        assertThatThrownBy(() -> TimeParser.parse("from", "2026-01-31", null))
                .hasMessageContaining("set spec.timeZone");
    }

    @ParameterizedTest
    @ValueSource(strings = {"2026-03-29 02:30:00", "2026-10-25 02:30:00"})
    void rejectsTimeInDstGapOrOverlap(String text) {
        assertThatThrownBy(() -> TimeParser.parse("from", text, ZoneId.of("Europe/Berlin")))
                .hasMessageContaining("add an offset");
    }

    @Test
    void parsesZoneCaseInsensitively() {
        assertThat(TimeParser.parseZone("zone", " asia/shanghai")).isEqualTo(SHANGHAI);
        assertThatThrownBy(() -> TimeParser.parseZone("zone", "Beijing")).hasMessageContaining("is not a time zone");
    }
}
