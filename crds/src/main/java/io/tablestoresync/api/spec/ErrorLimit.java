package io.tablestoresync.api.spec;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonPropertyDescription;
import io.fabric8.generator.annotation.Max;
import io.fabric8.generator.annotation.Min;
import io.fabric8.generator.annotation.ValidationRule;
import org.jspecify.annotations.Nullable;

@ValidationRule(
        value =
                "(has(self.rows) ? 1 : 0) + (has(self.percent) ? 1 : 0) + (has(self.unlimited) && self.unlimited ? 1 : 0) <= 1",
        message = "set one of rows, percent and unlimited")
public record ErrorLimit(
        @Min(0) @JsonPropertyDescription("Maximum number of rejected rows. Default: 0.") @Nullable
        Long rows,

        @Min(0)
        @Max(100)
        @JsonPropertyDescription("Maximum rejected rows as a percentage of rows read, evaluated when the copy ends.")
        @Nullable
        Double percent,

        @JsonPropertyDescription("Accept any number of rejected rows.") @Nullable
        Boolean unlimited) {

    public static final ErrorLimit NONE = new ErrorLimit(0L, null, null);

    /** Whether {@code rejectedCount} fails the run regardless of how many more rows it reads. */
    public boolean isExceededBy(long rejectedCount) {
        return !Boolean.TRUE.equals(unlimited) && percent == null && rejectedCount > requireNonNullElse(rows, 0L);
    }

    /** For a run that has read all its rows. */
    public boolean isExceededBy(long rejectedCount, long readCount) {
        return isExceededBy(rejectedCount) || (percent != null && rejectedCount * 100.0 > percent * (double) readCount);
    }
}
