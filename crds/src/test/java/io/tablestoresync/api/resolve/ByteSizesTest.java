package io.tablestoresync.api.resolve;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class ByteSizesTest {
    @ParameterizedTest
    @CsvSource({
        "1, 1",
        "500k, 500000",
        "2Ki, 2048",
        "20Mi, 20971520",
        "1.5G, 1500000000",
        "1Ti, 1099511627776",
        "4.1M, 4100000"
    })
    void parsesKubernetesNotation(String text, long bytes) {
        assertThat(ByteSizes.parse("size", text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "0", "0.5", "-1", "20MB", "20m", "Mi", "1e6"})
    void rejectsInvalidSize(String text) {
        assertThatThrownBy(() -> ByteSizes.parse("size", text))
                .isInstanceOf(InvalidSpecException.class)
                .hasMessageStartingWith("size: '" + text + "' is not a size");
    }
}
