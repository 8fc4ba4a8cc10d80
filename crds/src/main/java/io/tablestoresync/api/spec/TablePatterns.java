package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Required;
import io.fabric8.generator.annotation.Size;
import java.util.List;
import org.jspecify.annotations.Nullable;

public record TablePatterns(
        @Required
        @Size(min = 1, max = TablePatterns.MAX_PATTERNS)
        @JsonPropertyDescription("Table name patterns, in which * matches any text and ? one character.")
        List<String> include,

        @Size(max = TablePatterns.MAX_PATTERNS)
        @JsonPropertyDescription("Patterns to exclude, in the same format.")
        @Nullable
        List<String> exclude) {
    public static final int MAX_PATTERNS = 1000;
}
