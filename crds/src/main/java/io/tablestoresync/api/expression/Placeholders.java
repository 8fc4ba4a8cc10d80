package io.tablestoresync.api.expression;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.cel.common.ast.CelConstant;
import dev.cel.common.ast.CelExpr;
import dev.cel.common.ast.CelMutableExpr;
import dev.cel.common.ast.CelMutableExpr.CelMutableCall;
import dev.cel.common.ast.CelMutableExpr.CelMutableList;
import dev.cel.common.values.CelByteString;
import io.tablestoresync.api.spec.FieldType;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.UnaryOperator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Substitutes {@code ${name}} placeholders in the parsed AST, which prevents code injection through a value.
 *
 * @param typed whether an unquoted placeholder becomes a number or boolean literal if its value parses as one
 */
record Placeholders(Map<String, String> values, boolean typed) {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$\\{(\\w+)}");

    /** Matches a comment, a raw string, a string, or an unquoted placeholder. */
    private static final Pattern TOKEN = Pattern.compile(
            "//[^\\n]*+|[rR](\"{3}|'{3}|[\"']).*?\\1|(\"{3}|'{3}|[\"'])(?:\\\\.|(?!\\2)[^\\\\])*+\\2|\\$\\{(?<name>\\w+)}",
            Pattern.DOTALL);

    private static final Pattern PLACEHOLDER_IDENTIFIER = Pattern.compile("__(\\w+)_");
    private static final Pattern PART_OF_NAME = Pattern.compile("[\\w.}]\\$|}\\w");

    /** Larger than any node id that the parser assigns. */
    private static final long ID_STEP = 1L << 32;

    /** Replaces each unquoted placeholder with an identifier of the same length, which preserves error positions. */
    static String replaceWithIdentifiers(String text) {
        Matcher tokens = TOKEN.matcher(text);
        return tokens.replaceAll(token -> {
            String name = tokens.group("name");
            if (name == null) {
                return Matcher.quoteReplacement(token.group());
            }
            String context = text.substring(Math.max(0, token.start() - 1), Math.min(text.length(), token.end() + 1));
            if (PART_OF_NAME.matcher(context).find()) {
                throw new InvalidExpressionException(
                        text,
                        text.codePointCount(0, token.start()),
                        "%s is a value, not a part of a name; put it in quotes, as in fields[\"%1$s\"]"
                                .formatted(token.group()));
            }
            return "__" + name + "_";
        });
    }

    /** If {@code inRegex}, values are escaped to match literally. */
    void substitute(CelMutableExpr node, boolean inRegex) {
        UnaryOperator<String> quote = inRegex ? com.google.re2j.Pattern::quote : UnaryOperator.identity();
        switch (node.getKind()) {
            case IDENT -> {
                String value = findValue(node);
                if (value != null) {
                    node.setConstant(typed && !inRegex ? toLiteral(value) : CelConstant.ofValue(quote.apply(value)));
                }
            }
            case CONSTANT -> {
                if (node.constant().getKind() == CelConstant.Kind.STRING_VALUE) {
                    node.setConstant(
                            CelConstant.ofValue(substituteText(node.constant().stringValue(), quote)));
                } else if (node.constant().getKind() == CelConstant.Kind.BYTES_VALUE) {
                    String bytes = new String(node.constant().bytesValue().toByteArray(), ISO_8859_1);
                    String substituted = substituteText(bytes, value -> new String(value.getBytes(UTF_8), ISO_8859_1));
                    node.setConstant(CelConstant.ofValue(CelByteString.of(substituted.getBytes(ISO_8859_1))));
                }
            }
            case CALL -> {
                if (AstWalker.isCallTo(node, "_==_", "_!=_")) {
                    compareAsStringOrTyped(node);
                }
            }
            default -> {}
        }
    }

    /**
     * Compares with both the string and the typed literal. Equality accepts any types, so the number 20260101 alone
     * would silently fail to match a String field.
     */
    private void compareAsStringOrTyped(CelMutableExpr comparison) {
        List<CelMutableExpr> operands = comparison.call().args();
        int placeholderIndex = findValue(operands.get(1)) != null ? 1 : 0;
        String value = findValue(operands.get(placeholderIndex));
        if (value == null || toLiteral(value).getKind() == CelConstant.Kind.STRING_VALUE) {
            return;
        }
        long id = operands.get(placeholderIndex).id();
        CelMutableExpr asString = CelMutableExpr.ofConstant(id + ID_STEP, CelConstant.ofValue(value));
        CelMutableExpr asTyped = CelMutableExpr.ofConstant(id + 2 * ID_STEP, toLiteral(value));
        CelMutableExpr candidates = CelMutableExpr.ofList(id, CelMutableList.create(asString, asTyped));
        CelMutableCall inCall = CelMutableCall.create("@in", operands.get(1 - placeholderIndex), candidates);
        CelMutableCall notInCall = CelMutableCall.create("!_", CelMutableExpr.ofCall(id + 3 * ID_STEP, inCall));
        comparison.setCall(AstWalker.isCallTo(comparison, "_==_") ? inCall : notInCall);
    }

    /** Null unless {@code node} is an unquoted placeholder. */
    private @Nullable String findValue(CelMutableExpr node) {
        Matcher identifier = PLACEHOLDER_IDENTIFIER.matcher(
                node.getKind() == CelExpr.ExprKind.Kind.IDENT ? node.ident().name() : "");
        return identifier.matches() ? values.get(identifier.group(1)) : null;
    }

    private String substituteText(String text, UnaryOperator<String> quote) {
        return PLACEHOLDER.matcher(text).replaceAll(placeholder -> {
            String value = values.get(placeholder.group(1));
            return Matcher.quoteReplacement(value == null ? placeholder.group() : quote.apply(value));
        });
    }

    private static CelConstant toLiteral(String value) {
        Object parsed = Stream.of(FieldType.INTEGER, FieldType.DOUBLE, FieldType.BOOLEAN)
                .map(type -> Literals.parse(value, type))
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(value);
        return CelConstant.ofObjectValue(parsed);
    }
}
