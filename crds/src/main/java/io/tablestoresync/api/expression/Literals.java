package io.tablestoresync.api.expression;

import static java.util.Objects.requireNonNullElse;

import io.tablestoresync.api.spec.FieldMapping;
import io.tablestoresync.api.spec.FieldType;
import java.math.BigDecimal;
import java.util.Base64;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Parses text as a value of a {@link FieldType}. */
public final class Literals {
    private static final Pattern INTEGER = Pattern.compile("[-+]?[0-9]{1,400}");
    private static final Pattern DECIMAL =
            Pattern.compile("[-+]?([0-9]{1,400}(\\.[0-9]{0,400})?|\\.[0-9]{1,400})([eE][-+]?[0-9]{1,3})?");

    private Literals() {}

    /** Null if {@code field.value} is unset or invalid for {@code field.type}. */
    public static @Nullable Object parseConstant(FieldMapping field) {
        return field.value() == null ? null : parse(field.value(), requireNonNullElse(field.type(), FieldType.STRING));
    }

    /** Null if {@code text} is invalid for {@code type}, or would lose precision. Binary is Base64. */
    public static @Nullable Object parse(String text, FieldType type) {
        try {
            return switch (type) {
                case STRING -> text;
                case INTEGER -> INTEGER.matcher(text).matches() ? Long.valueOf(text) : null;
                case DOUBLE -> DECIMAL.matcher(text).matches() ? parseDecimal(text) : null;
                case BOOLEAN -> text.matches("true|false") ? Boolean.valueOf(text) : null;
                case BINARY -> Base64.getDecoder().decode(text);
            };
        } catch (IllegalArgumentException e) {
            return null;
        }
    }

    /** Accepts an inexact double, such as 0.1, if it matches {@code text} in every significant digit. */
    private static @Nullable Double parseDecimal(String text) {
        double value = Double.parseDouble(text);
        if (!Double.isFinite(value)) {
            return null;
        }
        BigDecimal exact = new BigDecimal(text);
        BigDecimal lastDigit = INTEGER.matcher(text).matches()
                ? BigDecimal.ONE
                : exact.stripTrailingZeros().ulp();
        return new BigDecimal(value).subtract(exact).abs().compareTo(lastDigit) < 0 ? value : null;
    }
}
