package io.tablestoresync.api.resolve;

import java.util.Collection;
import java.util.List;

/** Table name patterns, in which {@code *} matches any text and {@code ?} one character. */
public final class Glob {
    private Glob() {}

    public static boolean matchesAny(List<String> patterns, String name) {
        return patterns.stream().anyMatch(pattern -> matches(pattern, name));
    }

    /** The patterns that match none of {@code names}. */
    public static List<String> findUnmatched(List<String> patterns, Collection<String> names) {
        return patterns.stream()
                .filter(pattern -> names.stream().noneMatch(name -> matches(pattern, name)))
                .toList();
    }

    /** Backtracks only to the last star; a regular expression could take exponential time. */
    private static boolean matches(String pattern, String name) {
        int patternIndex = 0;
        int starIndex = -1;
        int starNameIndex = 0;
        for (int nameIndex = 0; nameIndex < name.length(); ) {
            char expected = patternIndex < pattern.length() ? pattern.charAt(patternIndex) : 0;
            if (expected == '*') {
                starIndex = patternIndex++;
                starNameIndex = nameIndex;
            } else if (expected == '?' || expected == name.charAt(nameIndex)) {
                patternIndex++;
                nameIndex++;
            } else if (starIndex >= 0) {
                patternIndex = starIndex + 1;
                nameIndex = ++starNameIndex;
            } else {
                return false;
            }
        }
        return pattern.substring(patternIndex).chars().allMatch(character -> character == '*');
    }
}
