package io.tablestoresync.operator.policy;

import com.google.common.base.Ascii;
import com.google.common.base.Splitter;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The endpoints that may receive credentials and rows. In a pattern, * matches one DNS label or part of one. */
final class EndpointAllowList {
    private final List<Pattern> patterns;

    EndpointAllowList(List<String> patterns) {
        this.patterns = patterns.stream().map(EndpointAllowList::compilePattern).toList();
    }

    boolean isAllowed(String endpoint) {
        String normalized = normalizeEndpoint(endpoint);
        return patterns.stream().anyMatch(pattern -> pattern.matcher(normalized).matches());
    }

    private static Pattern compilePattern(String pattern) {
        return Pattern.compile(Splitter.on('*')
                .splitToStream(normalizeEndpoint(pattern))
                .map(Pattern::quote)
                .collect(Collectors.joining("[a-z0-9-]+")));
    }

    private static String normalizeEndpoint(String endpoint) {
        String lower = Ascii.toLowerCase(endpoint).replaceFirst("/$", "");
        return lower.replaceFirst(lower.startsWith("https:") ? ":443$" : ":80$", "");
    }
}
