package io.tablestoresync.api.expression;

/** An expression that fails to parse or type-check. */
public final class InvalidExpressionException extends RuntimeException {
    /** {@code offset} is in code points, and is negative if the error has no position. */
    InvalidExpressionException(String text, int offset, String problem) {
        super(offset < 0 ? problem : formatPosition(text, offset) + ": " + problem);
    }

    private static String formatPosition(String text, int offset) {
        String before =
                text.substring(0, text.offsetByCodePoints(0, Math.min(offset, text.codePointCount(0, text.length()))));
        int column = before.codePointCount(before.lastIndexOf('\n') + 1, before.length()) + 1;
        return "line %d, column %d"
                .formatted(before.lines().count() + (before.isEmpty() || before.endsWith("\n") ? 1 : 0), column);
    }
}
