package io.tablestoresync.api.status;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CountFormatTest {
    @ParameterizedTest
    @CsvSource({
        "0, 0",
        "999, 999",
        "1000, 1k",
        "1099, 1k",
        "1100, 1.1k",
        "9999, 9.9k",
        "10999, 10k",
        "310500, 310k",
        "999999, 999k",
        "1000000, 1M",
        "8499999, 8.4M",
        "2500000000, 2.5G",
        "9223372036854775807, 9.2E"
    })
    void roundsDown(long count, String expected) {
        assertThat(CountFormat.abbreviate(count)).isEqualTo(expected);
    }
}
