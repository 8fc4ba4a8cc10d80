package io.tablestoresync.worker.app.selftest;

import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.BINARY;
import static io.tablestoresync.worker.tablestore.codec.PlainBuffer.DOUBLE;

import com.alicloud.openservices.tablestore.model.ColumnValue;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.DoubleStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Values that a copy is most likely to corrupt. */
final class EdgeCaseValues {
    private static final List<String> TEXTS =
            List.of("a", "x,y", "back\\slash\\", "line\nbreak", "tab\t", " lead", "[]", "杭州", "😀");

    private static final List<ColumnValue> VALUES = Stream.of(
                    LongStream.of(0, -1, Long.MIN_VALUE, Long.MAX_VALUE, (1L << 53) + 1)
                            .mapToObj(ColumnValue::fromLong),
                    DoubleStream.of(0.0, -0.0, 0.1, Double.MIN_VALUE, -Double.MAX_VALUE)
                            .mapToObj(ColumnValue::fromDouble),
                    Stream.of(true, false).map(ColumnValue::fromBoolean),
                    TEXTS.stream().map(ColumnValue::fromString),
                    Stream.of(new byte[] {0}, new byte[] {-1, -2, 0, 0x75}).map(ColumnValue::fromBinary))
            .flatMap(values -> values)
            .toList();

    private EdgeCaseValues() {}

    static ColumnValue getValue(int index) {
        return VALUES.get(index % VALUES.size());
    }

    static String getText(int index) {
        return TEXTS.get(index % TEXTS.size());
    }

    static ColumnValue createBinary(int sizeBytes) {
        byte[] value = new byte[sizeBytes];
        new Random(sizeBytes).nextBytes(value);
        return ColumnValue.fromBinary(value);
    }

    /** A lossless encoding of the type and the value. */
    static String encode(ColumnValue value) {
        return value.getType() + ":"
                + switch (value.getType()) {
                    case DOUBLE -> Long.toHexString(Double.doubleToRawLongBits(value.asDouble()));
                    case BINARY -> HexFormat.of().formatHex(value.asBinary());
                    default -> String.valueOf(value.getValue());
                };
    }
}
