package io.tablestoresync.worker.engine.transform;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.NumberOutput;
import com.google.common.base.Ascii;
import com.google.common.base.Utf8;
import io.tablestoresync.api.expression.Literals;
import io.tablestoresync.api.spec.FieldType;
import org.jspecify.annotations.Nullable;

/** Lossless type conversions. A value is a Long, Double, Boolean, String or byte array. */
public final class Conversions {
    private Conversions() {}

    public static FieldType getType(Object value) {
        if (value instanceof Double) {
            return FieldType.DOUBLE;
        }
        if (value instanceof Long) {
            return FieldType.INTEGER;
        }
        if (value instanceof String) {
            return FieldType.STRING;
        }
        return value instanceof Boolean ? FieldType.BOOLEAN : FieldType.BINARY;
    }

    /** The name that a spec uses. */
    static String getTypeName(FieldType type) {
        return type.name().charAt(0) + Ascii.toLowerCase(type.name().substring(1));
    }

    /** Null if information would be lost. */
    public static @Nullable Object convert(Object value, FieldType to) {
        if (getType(value) == to) {
            return value;
        }
        if (value instanceof byte[] bytes) {
            return Utf8.isWellFormed(bytes) ? convert(new String(bytes, UTF_8), to) : null;
        }
        return switch (to) {
            case STRING -> formatValue(value);
            case BINARY -> formatValue(value).getBytes(UTF_8);
            case INTEGER, DOUBLE, BOOLEAN ->
                value instanceof String text ? parseValue(text, to) : convertNumber(value, to);
        };
    }

    /** The JDK's formatting of a double differs between versions, and verification may run on another version. */
    private static String formatValue(Object value) {
        return value instanceof Double number ? NumberOutput.toString(number.doubleValue(), true) : value.toString();
    }

    /** "007" is not converted to 7, because the keys "007" and "7" are different rows. */
    private static @Nullable Object parseValue(String text, FieldType to) {
        Object value = Literals.parse(text, to);
        return value instanceof Long && !value.toString().equals(text) ? null : value;
    }

    private static @Nullable Object convertNumber(Object value, FieldType to) {
        long longValue = value instanceof Boolean flag ? (flag ? 1 : 0) : ((Number) value).longValue();
        double doubleValue = value instanceof Double number ? number : (double) longValue;
        // A cast to long saturates at Long.MAX_VALUE.
        if ((double) longValue != doubleValue || (long) doubleValue != longValue || longValue == Long.MAX_VALUE) {
            return null;
        }
        return switch (to) {
            case INTEGER -> (Object) longValue;
            case DOUBLE -> (Object) doubleValue;
            default -> (longValue == 0 || longValue == 1) ? (Object) (longValue == 1) : null;
        };
    }
}
