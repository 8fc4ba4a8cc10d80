package io.tablestoresync.api.expression;

import com.google.re2j.PatternSyntaxException;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Limits the size of regular expressions, which are matched against every row. */
public final class RegexLimits {
    private static final int MAX_CHARACTERS = 1024;
    private static final int MAX_INSTRUCTIONS = 2000;

    /** Matches a repetition count, with the preceding end of a group or quotation. */
    private static final Pattern REPETITION = Pattern.compile("(\\)|\\\\E)?\\{(?:[0-9]+,)?0*([1-9][0-9]*),?}");

    private RegexLimits() {}

    static @Nullable String findError(String regex) {
        try {
            return regex.length() > MAX_CHARACTERS
                            || estimateRepetitions(regex) > MAX_INSTRUCTIONS
                            || com.google.re2j.Pattern.compile(regex).programSize() > MAX_INSTRUCTIONS
                    ? "the regular expression exceeds the limit of %d characters, or of %d instructions with repetitions expanded"
                            .formatted(MAX_CHARACTERS, MAX_INSTRUCTIONS)
                    : null;
        } catch (PatternSyntaxException e) {
            return "the regular expression is invalid: " + e.getDescription();
        }
    }

    /** An upper bound. Nested counts multiply, so compiling first to read the program size could exhaust the heap. */
    public static double estimateRepetitions(String regex) {
        double groupProduct = 1;
        double maxCount = 1;
        for (MatchResult count : REPETITION.matcher(regex).results().toList()) {
            if (count.group(1) != null) {
                groupProduct *= Double.parseDouble(count.group(2));
            } else {
                maxCount = Math.max(maxCount, Double.parseDouble(count.group(2)));
            }
        }
        return groupProduct * maxCount;
    }
}
