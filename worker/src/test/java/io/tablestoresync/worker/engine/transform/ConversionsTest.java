package io.tablestoresync.worker.engine.transform;

import static io.tablestoresync.api.spec.FieldType.BOOLEAN;
import static io.tablestoresync.api.spec.FieldType.DOUBLE;
import static io.tablestoresync.api.spec.FieldType.INTEGER;
import static io.tablestoresync.api.spec.FieldType.STRING;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.tablestoresync.api.spec.FieldType;
import java.util.Random;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConversionsTest {
    static Stream<Arguments> cases() {
        return Stream.of(
                arguments(2.9, INTEGER, null),
                arguments(0x1p63, INTEGER, null),
                arguments(-0x1p63, INTEGER, Long.MIN_VALUE),
                arguments(Double.NaN, INTEGER, null),
                arguments((1L << 53) + 1, DOUBLE, null),
                arguments((1L << 53) + 2, DOUBLE, 0x1p53 + 2),
                arguments(Long.MAX_VALUE, DOUBLE, null),
                arguments(2L, BOOLEAN, null),
                arguments(new byte[] {(byte) 0xC0, (byte) 0x80}, STRING, null),
                arguments("007", INTEGER, null),
                arguments("9223372036854775808", INTEGER, null),
                arguments("0.10", DOUBLE, 0.1),
                arguments("0.10000000000000001", DOUBLE, 0.1),
                arguments("0.1000000000000000001", DOUBLE, null),
                arguments("9007199254740993000", DOUBLE, null),
                arguments("1e-400", DOUBLE, null),
                arguments("1e400", DOUBLE, null),
                arguments("NaN", DOUBLE, null),
                arguments("1d", DOUBLE, null),
                arguments(Double.valueOf("2e23"), STRING, "2.0E23"));
    }

    @ParameterizedTest
    @MethodSource("cases")
    void convertsOnlyWithoutLoss(Object value, FieldType to, Object expected) {
        assertThat(Conversions.convert(value, to)).isEqualTo(expected);
    }

    @Test
    void roundTripsDoublesThroughText() {
        new Random(1)
                .longs(5000)
                .mapToDouble(Double::longBitsToDouble)
                .filter(Double::isFinite)
                .forEach(value -> assertThat(Conversions.convert(Conversions.convert(value, STRING), DOUBLE))
                        .isEqualTo(value));
    }
}
