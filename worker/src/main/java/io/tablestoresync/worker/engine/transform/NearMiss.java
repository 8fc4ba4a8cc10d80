package io.tablestoresync.worker.engine.transform;

import com.google.common.base.CharMatcher;
import java.util.Locale;

/**
 * Detects a probable typo between two column names. A match rejects a spec, so it is stricter than a spelling
 * suggestion: {@code temp_c} and {@code temp_f}, or {@code line1} and {@code line2}, do not match.
 */
final class NearMiss {
    private static final CharMatcher SEPARATOR = CharMatcher.anyOf("_-");
    private static final int MIN_WORD_LENGTH = 4;

    private NearMiss() {}

    /** Whether the names differ only in case and separators, by two swapped letters, or by one letter of a long word. */
    static boolean isNearMiss(String name, String otherName) {
        String first = name.toLowerCase(Locale.ROOT);
        String second = otherName.toLowerCase(Locale.ROOT);
        if (SEPARATOR.removeFrom(first).equals(SEPARATOR.removeFrom(second))) {
            return !name.equals(otherName);
        }
        return first.length() >= second.length() ? differsByOneEdit(first, second) : differsByOneEdit(second, first);
    }

    private static boolean differsByOneEdit(String longer, String shorter) {
        int index = 0;
        while (index < shorter.length() && longer.charAt(index) == shorter.charAt(index)) {
            index++;
        }
        int wordLength = getWordLength(longer, index);
        if (longer.length() != shorter.length()) {
            return wordLength >= MIN_WORD_LENGTH && longer.substring(index + 1).equals(shorter.substring(index));
        }
        if (wordLength == 0 || !Character.isLetter(shorter.charAt(index))) {
            return false;
        }
        if (longer.endsWith(shorter.substring(index + 1))) {
            return wordLength >= MIN_WORD_LENGTH;
        }
        return wordLength > 2
                && longer.charAt(index) == shorter.charAt(index + 1)
                && longer.charAt(index + 1) == shorter.charAt(index)
                && longer.endsWith(shorter.substring(index + 2));
    }

    /** The length of the run of letters that contains {@code index}; 0 if that character is not a letter. */
    private static int getWordLength(String name, int index) {
        int end = index;
        while (end < name.length() && Character.isLetter(name.charAt(end))) {
            end++;
        }
        int start = index;
        while (end > index && start > 0 && Character.isLetter(name.charAt(start - 1))) {
            start--;
        }
        return end - start;
    }
}
