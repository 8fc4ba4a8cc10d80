package io.tablestoresync.api.resolve;

import static java.util.Objects.requireNonNullElse;

import com.google.re2j.Matcher;
import com.google.re2j.Pattern;
import com.google.re2j.PatternSyntaxException;
import io.tablestoresync.api.expression.RegexLimits;
import io.tablestoresync.api.spec.Target;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;
import java.util.regex.MatchResult;

/** One item of {@code target.rename}. It uses RE2, which matches in linear time. */
record RenameRule(Pattern from, List<Function<Matcher, String>> to) {
    private static final int MAX_NAME_LENGTH = 255;
    private static final java.util.regex.Pattern GROUP = java.util.regex.Pattern.compile("\\$([0-9])");

    static RenameRule of(String field, Target.Rename rename, ParameterScope scope) {
        String from = SpecAssert.requireSet(field + ".from", rename.from());
        String to = SpecAssert.requireSet(field + ".to", rename.to());
        SpecAssert.require(
                field + ".from", !from.isEmpty() && from.length() <= MAX_NAME_LENGTH, "must be 1 to 255 characters");
        SpecAssert.require(field + ".to", to.length() <= MAX_NAME_LENGTH, "must be up to 255 characters");
        Pattern pattern = compile(field + ".from", scope.substitute(field + ".from", from, Pattern::quote));
        return new RenameRule(pattern, parseReplacement(field + ".to", to, pattern.groupCount(), scope));
    }

    /** Skips an empty match directly after another match, so that {@code .*} is replaced once. */
    String apply(String name) {
        StringBuilder renamed = new StringBuilder();
        int end = -1;
        for (Matcher match = from.matcher(name);
                renamed.length() <= MAX_NAME_LENGTH && match.find();
                end = match.end()) {
            if (match.end() > end) {
                renamed.append(name, Math.max(0, end), match.start());
                for (Function<Matcher, String> part : to) {
                    renamed.append(part.apply(match));
                }
            }
        }
        return renamed.append(name, Math.max(0, end), name.length()).toString();
    }

    static boolean isTooLong(String name) {
        return name.length() > MAX_NAME_LENGTH;
    }

    private static Pattern compile(String field, String expression) {
        boolean bounded = RegexLimits.estimateRepetitions(expression) <= MAX_NAME_LENGTH;
        SpecAssert.require(field, bounded, "has a repetition count above the maximum table name length of 255");
        try {
            return Pattern.compile(expression);
        } catch (PatternSyntaxException e) {
            throw new InvalidSpecException(
                    field, "'%s' is not an RE2 regular expression: %s".formatted(expression, e.getDescription()));
        }
    }

    private static List<Function<Matcher, String>> parseReplacement(
            String field, String template, int groupCount, ParameterScope scope) {
        List<Function<Matcher, String>> parts = new ArrayList<>();
        int end = 0;
        for (MatchResult reference : GROUP.matcher(template).results().toList()) {
            int group = Integer.parseInt(reference.group(1));
            SpecAssert.require(
                    field,
                    group <= groupCount,
                    "from has no group " + group + "; add a capturing group in parentheses");
            parts.add(parseLiteral(field, template.substring(end, reference.start()), scope));
            parts.add(match -> requireNonNullElse(match.group(group), ""));
            end = reference.end();
        }
        parts.add(parseLiteral(field, template.substring(end), scope));
        return parts;
    }

    private static Function<Matcher, String> parseLiteral(String field, String template, ParameterScope scope) {
        String text = scope.substitute(field, template);
        SpecAssert.requireMatch(field, text, "\\w*", "part of a table name: letters, digits and _, or $1 for a group");
        return match -> text;
    }
}
