package io.tablestoresync.api.spec;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.Pattern;
import org.jspecify.annotations.Nullable;

public record Retry(
        @Min(1)
        @Max(100)
        @JsonPropertyDescription(
                "Maximum attempts of a failing task, including the first. Progress resets the count. Default: 3.")
        @Nullable
        Integer attempts,

        @Pattern(NamePatterns.DURATION)
        @JsonPropertyDescription("Delay between attempts, up to 7d. Default: 30s.")
        @Nullable
        String interval) {}
