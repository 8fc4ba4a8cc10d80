package io.tablestoresync.worker.engine.transform;

import java.text.Normalizer;
import java.util.Collection;
import java.util.Comparator;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Predicate;
import org.apache.commons.text.similarity.LevenshteinDistance;

/** Finds the name that was probably meant. */
public final class NameSuggester {
    private NameSuggester() {}

    /** Ignores case, character width, hyphens and underscores. Longer names allow more edits; a prefix also matches. */
    public static Optional<String> findNearest(String input, Collection<String> names) {
        String normalized = normalizeName(input);
        LevenshteinDistance distance =
                new LevenshteinDistance(normalized.length() < 4 ? 1 : normalized.length() < 12 ? 2 : 3);
        Predicate<String> hasPrefix =
                name -> normalized.length() > 3 && normalizeName(name).startsWith(normalized);
        return names.stream()
                .filter(name -> distance.apply(normalized, normalizeName(name)) >= 0)
                .min(Comparator.comparing(name -> distance.apply(normalized, normalizeName(name))))
                .or(() -> names.stream().filter(hasPrefix).findFirst());
    }

    /** Such as "; did you mean timeZone?", or empty. */
    public static String formatSuggestion(String input, Collection<String> names) {
        return findNearest(input, names)
                .map(name -> "; did you mean " + name + "?")
                .orElse("");
    }

    private static String normalizeName(String name) {
        return Normalizer.normalize(name, Normalizer.Form.NFKC)
                .toLowerCase(Locale.ROOT)
                .replace("_", "")
                .replace("-", "");
    }
}
